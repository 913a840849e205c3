package app_test

import (
	"context"
	"errors"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/service/contest"
	"judge/internal/value/marking"
)

func init() { moreUseCases = append(moreUseCases, (*twoCourses).contestUseCases) }

// addContest gives the first course an exam that is long over, and announcements. It returns the id of one of those.
func (c *twoCourses) addContest(examID string) (announcementID int64) {
	exam := store.Assignment{ID: examID, Title: ofCourse, Exam: &store.Exam{AccessCode: ofStaff, Ranking: store.ByICPC, FreezeMinutes: 10},
		DeadlinePolicy: marking.DeadlinePolicy{Opens: time.Unix(60, 0), Due: time.Unix(3600, 0), Closes: time.Unix(3600, 0)}}
	err := c.db.Write(context.Background(), func(all store.Queries) error {
		q, section := all.In(store.FirstCourse), store.Section{ID: examID, Name: ofStaff + "-empty"}
		err := errors.Join(q.SaveAssignment(exam), q.SaveSection(section), q.SaveSitting(store.Sitting{AssignmentID: examID, UserID: c.classmate.ID, Started: exam.Opens}))
		apptest.Must(q.AddAnnouncement(store.Announcement{AssignmentID: c.assignment, SectionID: section.ID, AuthorID: c.instructor.ID, At: c.Now(), Text: ofStaff}))
		announcementID = apptest.Must(q.AddAnnouncement(store.Announcement{AssignmentID: c.assignment, AuthorID: c.instructor.ID, At: c.Now(), Text: ofCourse}))
		return err
	})
	return apptest.Must(announcementID, err)
}

func (c *twoCourses) contestUseCases() []useCase {
	const exam = "contest"
	var announcement int64
	// The test that only lists the use cases has no judge.
	if c.Judge != nil {
		announcement = c.addContest(exam)
	}
	return []useCase{
		{name: "Contests.Scoreboard", allowed: members, about: firstCourse, call: func(r request) (any, error) {
			return r.Contests.Scoreboard(r.ctx, r.actor, exam, contest.ScoreboardFilter{})
		}},
		{name: "Contests.Reveal", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Contests.Reveal(r.ctx, r.actor, exam, true)
		}},
		{name: "Contests.Announcements", allowed: members, about: firstCourse, call: func(r request) (any, error) {
			return r.Contests.Announcements(r.ctx, r.actor, c.assignment)
		}},
		{name: "Contests.Bulletin", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return r.Contests.Bulletin(r.ctx, r.actor, contest.Place{Start: true})
		}},
		{name: "Contests.Announce", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Contests.Announce(r.ctx, r.actor, c.assignment, "", "Hello")
		}},
		{name: "Contests.Withdraw", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Contests.Withdraw(r.ctx, r.actor, c.assignment, announcement)
		}},
	}
}
