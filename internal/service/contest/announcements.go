package contest

import (
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

const (
	// MaxAnnouncementLength is in characters.
	MaxAnnouncementLength = 1000
	// MaxAnnouncements is for one assignment.
	MaxAnnouncements = 200
	// shownAtOnce is how many of an assignment's announcements a Bulletin has.
	shownAtOnce = 5
)

// Announcements are those of one assignment that the actor may read, newest first.
type Announcements struct {
	// Assignment is ForEveryone.
	Assignment store.Assignment
	List       []store.Announcement
}

// find gives an assignment whose problems the actor may see. Its announcements and its scoreboard both tell of them.
func (svc *Service) find(q store.CourseQueries, actor access.Actor, assignmentID string) (problemset.Syllabus, store.Assignment, error) {
	syllabus, err := problemset.ReadSyllabus(q, actor.ID)
	if err != nil {
		return syllabus, store.Assignment{}, err
	}
	a, err := syllabus.Find(assignmentID)
	if err == nil && !syllabus.ShowsProblemsOf(actor, a, svc.db.Now()) {
		return syllabus, store.Assignment{}, store.ErrNotFound
	}
	return syllabus, a, err
}

// Announcements gives staff all of an assignment's, and a student those for everyone and for their section.
func (svc *Service) Announcements(ctx context.Context, actor access.Actor, assignmentID string) (all Announcements, err error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return all, err
	}
	q := svc.db.ReadAs(ctx, actor)
	_, a, err := svc.find(q, actor, assignmentID)
	if err != nil {
		return all, err
	}
	if all.Assignment = a.ForEveryone(); actor.SeesAll() {
		all.List, err = q.Announcements(a.ID)
	} else {
		all.List, err = q.AnnouncementsTo(actor.SectionID, a.ID, MaxAnnouncements)
	}
	return all, err
}

// Announce posts a text to one section, named by its id or its name, or with neither to everyone. Assistants may too,
// since they proctor.
func (svc *Service) Announce(ctx context.Context, actor access.Actor, assignmentID, section, text string) (id int64, err error) {
	if err := actor.MustSeeAll(); err != nil {
		return 0, err
	}
	err = svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		_, a, err := svc.find(q, actor, assignmentID)
		if err != nil {
			return err
		}
		n := store.Announcement{AssignmentID: a.ID, AuthorID: actor.ID, At: svc.db.Now()}
		if n.Text, err = shorttext.Lines(text, "announcement", MaxAnnouncementLength); err != nil {
			return err
		} else if n.Text == "" {
			return message.New("announce.empty")
		}
		to, err := sectionCalled(q, section)
		if err != nil {
			return err
		}
		if earlier, err := q.Announcements(a.ID); err != nil {
			return err
		} else if len(earlier) >= MaxAnnouncements {
			return message.New("announce.too-many", "Limit", MaxAnnouncements)
		}
		n.SectionID = to.ID
		if id, err = q.AddAnnouncement(n); err != nil {
			return err
		}
		if to.ID != "" {
			return svc.db.Log(q, actor, message.New("log.announced-to-section", "Title", a.Title, "Section", to.Name, "Text", n.Text))
		}
		return svc.db.Log(q, actor, message.New("log.announced", "Title", a.Title, "Text", n.Text))
	})
	return id, err
}

// sectionCalled gives the zero Section for an empty name.
func sectionCalled(q store.CourseQueries, idOrName string) (store.Section, error) {
	sections, err := q.Sections()
	if err != nil || idOrName == "" {
		return store.Section{}, err
	}
	if at := slices.IndexFunc(sections, func(s store.Section) bool { return s.IsCalled(idOrName) }); at >= 0 {
		return sections[at], nil
	}
	return store.Section{}, message.New("announce.no-section")
}

// Withdraw takes an announcement back. The log keeps its text.
func (svc *Service) Withdraw(ctx context.Context, actor access.Actor, assignmentID string, id int64) error {
	if err := actor.MustSeeAll(); err != nil {
		return err
	}
	return svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) error {
		_, a, err := svc.find(q, actor, assignmentID)
		if err != nil {
			return err
		}
		all, err := q.Announcements(a.ID)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(all, func(n store.Announcement) bool { return n.ID == id })
		if at < 0 {
			return message.New("announce.gone")
		}
		if err := q.DeleteAnnouncement(id); err != nil {
			return err
		}
		return svc.db.Log(q, actor, message.New("log.announcement-withdrawn", "Title", a.Title, "Text", all[at].Text))
	})
}

// Place says what a page is about, which decides whose announcements it shows outside an exam.
type Place struct {
	// Start is the start page, which shows those of every open assignment.
	Start bool
	// ProblemID is for a problem's pages, which show those of its open assignments.
	ProblemID string
}

// Bulletin is what a student's page shows above its own content.
type Bulletin struct {
	// Latest has the newest few of each assignment that has any.
	Latest []Announcements
	// Live means that the student sits an exam or could start one, so the page should keep asking.
	Live bool
	// Ends is when the time is up in the exam that they sit, and zero if there is none.
	Now, Ends time.Time
}

// Bulletin gives the announcements of the exam that a student sits, wherever they are, and otherwise those of the place.
// It is empty for staff.
func (svc *Service) Bulletin(ctx context.Context, actor access.Actor, place Place) (Bulletin, error) {
	if err := actor.MustBeSignedIn(); err != nil {
		return Bulletin{}, err
	}
	q, b := svc.db.ReadAs(ctx, actor), Bulletin{Now: svc.db.Now()}
	if actor.SeesAll() {
		return b, nil
	}
	// Every page asks, so a course with nothing to tell is spared reading its syllabus.
	if has, err := q.HasExamsOrAnnouncements(); err != nil || !has {
		return b, err
	}
	syllabus, err := problemset.ReadSyllabus(q, actor.ID)
	if err != nil {
		return b, err
	}
	running := syllabus.RunningExam(actor, b.Now)
	if running != nil {
		b.Live, b.Ends = true, syllabus.Clock(running, actor.ID).Ends()
	}
	for _, a := range syllabus.Assignments {
		deadlines := syllabus.DeadlinesFor(&a, actor.ID)
		open := !b.Now.Before(deadlines.Opens) && !deadlines.Closed(b.Now)
		b.Live = b.Live || open && a.Exam != nil
		if wanted := running != nil || open && (place.Start || a.Has(place.ProblemID)); !wanted || !syllabus.ShowsProblemsOf(actor, a, b.Now) {
			continue
		}
		list, err := q.AnnouncementsTo(actor.SectionID, a.ID, shownAtOnce)
		if err != nil {
			return b, err
		}
		if len(list) > 0 {
			b.Latest = append(b.Latest, Announcements{a.ForEveryone(), list})
		}
	}
	return b, nil
}
