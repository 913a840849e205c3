package app_test

import (
	"context"
	"errors"

	"judge/internal/app/apptest"
	"judge/internal/core/store"
)

func init() { moreUseCases = append(moreUseCases, (*twoCourses).examUseCases) }

// addExam gives the first course an exam that is open. Only the administrator has tried it, and has finished.
func (c *twoCourses) addExam(id string) {
	exam := c.homework(ofCourse)
	exam.ID, exam.Closes, exam.Exam = id, exam.Due, &store.Exam{AccessCode: ofStaff}
	apptest.Must(id, c.db.Write(context.Background(), func(q store.Queries) error {
		return errors.Join(q.In(store.FirstCourse).SaveAssignment(exam),
			q.SaveSitting(store.Sitting{AssignmentID: id, UserID: c.administrator.ID, Started: exam.Opens, Finished: c.Now()}))
	}))
}

func (c *twoCourses) examUseCases() []useCase {
	const exam, candidates = "exam", theStudent | otherStudents | previewers
	// The test that only lists the use cases has no judge.
	if c.Judge != nil {
		c.addExam(exam)
	}
	start := func(r request) error { return r.Exams.Start(r.ctx, r.actor, exam, ofStaff) }
	return []useCase{
		{name: "Exams.List", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return r.Exams.List(r.ctx, r.actor)
		}},
		{name: "Exams.Find", allowed: members, about: firstCourse, call: func(r request) (any, error) {
			return r.Exams.Find(r.ctx, r.actor, exam)
		}},
		{name: "Exams.Start", allowed: candidates, about: firstCourse, call: func(r request) (any, error) {
			return nil, start(r)
		}},
		{name: "Exams.Running", allowed: everyone, about: ownCourse, call: func(r request) (any, error) {
			_ = start(r)
			return r.Exams.Running(r.ctx, r.actor)
		}},
		{name: "Exams.Finish", allowed: candidates, about: firstCourse, call: func(r request) (any, error) {
			_ = start(r)
			return nil, r.Exams.Finish(r.ctx, r.actor, exam)
		}},
		{name: "Exams.Room", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Exams.Room(r.ctx, r.actor, exam)
		}},
		{name: "Exams.SetExtraTime", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Exams.SetExtraTime(r.ctx, r.actor, exam, c.student.ID, 15)
		}},
		{name: "Exams.Resume", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Exams.Resume(r.ctx, r.actor, exam, c.administrator.ID)
		}},
		{name: "Exams.Reset", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Exams.Reset(r.ctx, r.actor, exam, c.administrator.ID)
		}},
	}
}
