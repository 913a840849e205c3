package contest

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/standings"
)

// Problem is a column of a scoreboard.
type Problem struct {
	// Label is its letter. ID is empty if the problem is hidden from the reader.
	Label, ID string
	Title     message.Message
	Points    float64

	hidden bool
}

// Row is a student's line of a scoreboard.
type Row struct {
	standings.Row
	// UserName is only on the board that staff see.
	Name, UserName string
}

// Scoreboard is an exam's ranking as one actor may see it. Its Rows and Problems are shared, and must not be changed.
type Scoreboard struct {
	// Exam is ForEveryone.
	Exam     store.Assignment
	Problems []Problem
	Rows     []Row
	// Own is the actor's row, with the results that the freeze hides from others, and OwnIndex its place among Rows.
	// It is nil if they have not taken part.
	Own      *Row
	OwnIndex int
	// Public means that this is the board that students see.
	Public bool
	// Held means that the exam has a freeze whose results students may not see yet, and Frozen that it has also begun.
	Held, Frozen bool
	// Ended means that everyone's time is up, and Waiting that some attempt shows as having no verdict.
	Ended, Waiting bool
	// Edition is equal for scoreboards with the same Rows.
	Edition Edition
}

// Edition names the rows of a Scoreboard, so that a caller can keep what it has made of them.
type Edition struct {
	tally int64
	to    audience
}

// ScoreboardFilter is for staff. A student always gets the public board of the whole class.
type ScoreboardFilter struct {
	// SectionID, unless empty, is the only section to rank.
	SectionID string
	// Public asks for the board that students see.
	Public bool
}

// findScoreboard is find for an exam that has one.
func (svc *Service) findScoreboard(q store.CourseQueries, actor access.Actor, examID string) (problemset.Syllabus, store.Assignment, error) {
	syllabus, exam, err := svc.find(q, actor, examID)
	if err == nil && (exam.Exam == nil || exam.Exam.Ranking == store.NoScoreboard) {
		err = store.ErrNotFound
	}
	return syllabus, exam, err
}

// Scoreboard gives an exam's. Its results may be up to SharedFor old, but who may see what is decided anew.
func (svc *Service) Scoreboard(ctx context.Context, actor access.Actor, examID string, filter ScoreboardFilter) (Scoreboard, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return Scoreboard{}, err
	}
	if !actor.SeesAll() {
		filter = ScoreboardFilter{Public: true}
	}
	q := svc.db.ReadAs(ctx, actor)
	syllabus, exam, err := svc.findScoreboard(q, actor, examID)
	if err != nil {
		return Scoreboard{}, err
	}
	t, err := svc.sharedTally(q, exam)
	if err != nil {
		return Scoreboard{}, err
	}
	ends := syllabus.EndsForAll(&exam)
	// The tally's time decides, so that the last board of an exam has its last submissions.
	board := Scoreboard{Exam: exam.ForEveryone(), Public: filter.Public, Ended: !t.at.Before(ends)}
	// A revealed exam that someone is given time to sit again is frozen again meanwhile.
	board.Held = exam.Exam.FreezeMinutes > 0 && (!exam.Exam.Revealed || svc.db.Now().Before(ends))
	board.Frozen = board.Held && t.freezeBegun
	to := audience{sectionID: filter.SectionID, frozen: board.Held && filter.Public, staff: !filter.Public}
	shown := t.tableFor(to)
	board.Problems, board.Rows, board.Waiting, board.Edition = shown.problems, shown.rows, shown.waiting, Edition{t.number, to}
	if own := slices.IndexFunc(t.students, func(u store.User) bool { return u.ID == actor.ID }); own >= 0 && !actor.SeesAll() {
		board.OwnIndex = slices.IndexFunc(board.Rows, func(r Row) bool { return r.Contestant == own })
		board.Own = &Row{Row: board.Rows[board.OwnIndex].Thawed(t.contestants[own], t.rules), Name: actor.DisplayName()}
	}
	return board, nil
}

func (t *tally) tableFor(to audience) table {
	switch to {
	case audience{}:
		return t.whole
	case audience{frozen: true}:
		return t.frozen
	default:
		return t.rank(to)
	}
}

// Reveal shows students what the freeze held back, once everyone's time is up. With false, it holds that back again.
func (svc *Service) Reveal(ctx context.Context, actor access.Actor, examID string, revealed bool) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		syllabus, exam, err := svc.findScoreboard(q, actor, examID)
		if err != nil || exam.Exam.Revealed == revealed {
			return entry, err
		}
		switch ends := syllabus.EndsForAll(&exam); {
		case !revealed:
			entry = message.New("log.scoreboard-frozen", "Title", exam.Title)
		case svc.db.Now().Before(ends):
			return entry, message.New("scoreboard.not-ended", "Time", ends.In(syllabus.Zone).Format(problemset.ClockLayout))
		default:
			entry = message.New("log.scoreboard-revealed", "Title", exam.Title)
		}
		return entry, q.SetRevealed(exam.ID, revealed)
	})
}
