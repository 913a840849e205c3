package lti

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
	"judge/internal/value/marking"
)

// Status is how a course stands with its learning system.
type Status struct {
	// Platform is its name, and empty for a course that has none.
	Platform string
	// Available means that some platform is registered, and Administers that the actor may register one.
	Available, Administers bool
	// Title is that of the platform's course.
	Title string
	// HasRoster and MayAddColumns say what the platform offers.
	HasRoster, MayAddColumns bool
	SyncedAt                 time.Time
	SyncFailure              message.Message
	Assignments              []AssignmentStatus
	// Unlisted are the active students whom the platform does not list, such as those with a second account.
	Unlisted []store.Account
	// Behind means that something has changed which may yet add to the Missing.
	Behind bool
	// Missing are the grades that have not arrived, by cause.
	Missing []Missing
}

// AssignmentStatus counts an assignment's columns in the platform, and the grades in them.
type AssignmentStatus struct {
	marking.AssignmentSummary
	Columns, Arrived, Missing int
}

// Missing is the grades that one cause has kept from arriving.
type Missing struct {
	Cause message.Message
	// Failed is false for those that are only waiting for their turn. NextTry is zero if trying would not help.
	Failed  bool
	NextTry time.Time
	Grades  []MissingGrade
}

// MissingGrade has nil Points if a grade is to be taken back.
type MissingGrade struct {
	Student    store.Account
	Assignment string
	Points     *float64
}

// Status is for staff.
func (svc *Service) Status(ctx context.Context, actor access.Actor) (Status, error) {
	if err := actor.MustSeeAll(); err != nil {
		return Status{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	platforms, platformsErr := q.Platforms()
	s := Status{Available: len(platforms) > 0, Administers: svc.mustAdminister(ctx, actor) == nil}
	c, err := q.Connection()
	if connected, err := store.Found(err); !connected || platformsErr != nil {
		return s, cmp.Or(platformsErr, err)
	}
	platform, platformErr := q.Platform(c.PlatformID)
	s.Platform, s.Title, s.SyncedAt, s.SyncFailure = platform.Name, c.Title, c.SyncedAt, c.Failure
	s.HasRoster, s.MayAddColumns = c.MembersURL != "", c.LineItemsURL != "" && protocol.MayAddLineItems(c.Scopes)
	revision, revisionErr := q.GradesRevision()
	course, courseErr := q.Course()
	served := course.EndedAt.IsZero() || svc.db.Now().Sub(course.EndedAt) < afterEnd
	s.Behind = served && !svc.courierOf(c.CourseID).caughtUp(revision)
	summaries, summariesErr := svc.gradebook.Assignments(q, svc.db.Now())
	items, itemsErr := q.LineItems()
	arrived, err := q.CountDeliveredScores()
	s.Assignments = make([]AssignmentStatus, len(summaries))
	ofItem := map[int64]*AssignmentStatus{}
	for i, summary := range summaries {
		a := &s.Assignments[i]
		a.AssignmentSummary = summary
		for _, item := range items {
			if item.AssignmentID == a.ID {
				a.Columns, a.Arrived, ofItem[item.ID] = a.Columns+1, a.Arrived+arrived[item.ID], a
			}
		}
	}
	return s, cmp.Or(platformErr, revisionErr, courseErr, summariesErr, itemsErr, err, s.addMissing(q, c.Pause, ofItem))
}

func (s *Status) addMissing(q store.CourseQueries, pause store.Pause, ofItem map[int64]*AssignmentStatus) error {
	scores, scoresErr := q.UndeliveredScores()
	students, studentsErr := q.ActiveStudents()
	members, err := q.ActiveMembers()
	listed, ofStudent := map[string]bool{}, map[string][]store.Score{}
	for _, m := range members {
		listed[m.UserID] = true
	}
	for _, score := range scores {
		ofStudent[score.UserID] = append(ofStudent[score.UserID], score)
	}
	students = slices.DeleteFunc(students, func(u store.User) bool { return listed[u.ID] && ofStudent[u.ID] == nil })
	store.SortByName(students, func(u store.User) store.Account { return u.Account })
	places := map[string]int{}
	for _, student := range students {
		if !listed[student.ID] {
			s.Unlisted = append(s.Unlisted, student.Account)
		}
		for _, score := range ofStudent[student.ID] {
			// The line item may be newer than the list of them.
			a := ofItem[score.LineItemID]
			if a == nil {
				continue
			}
			why := s.whyMissing(score, pause, listed[student.ID])
			cause := why.Cause.Error()
			if _, seen := places[cause]; !seen {
				places[cause], s.Missing = len(s.Missing), append(s.Missing, why)
			}
			group := &s.Missing[places[cause]]
			group.Grades, group.NextTry = append(group.Grades, MissingGrade{student.Account, a.Title, score.Points}), earliest(group.NextTry, why.NextTry)
			a.Missing++
		}
	}
	slices.SortStableFunc(s.Missing, func(a, b Missing) int { return len(b.Grades) - len(a.Grades) })
	return cmp.Or(scoresErr, studentsErr, err)
}

func (s *Status) whyMissing(score store.Score, pause store.Pause, listed bool) Missing {
	next := slices.MaxFunc([]time.Time{score.DueAt, pause.Until}, time.Time.Compare)
	switch {
	case !listed:
		return Missing{Cause: message.New("lms.not-listed", "Platform", s.Platform), Failed: true}
	case !pause.Cause.IsZero():
		return Missing{Cause: pause.Cause, Failed: true, NextTry: next}
	case !score.Failure.IsZero():
		return Missing{Cause: score.Failure, Failed: true, NextTry: next}
	}
	return Missing{Cause: message.New("lms.on-the-way")}
}
