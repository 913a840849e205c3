package app_test

import (
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/review"
	"judge/internal/value/marking"
)

func init() { moreUseCases = append(moreUseCases, (*twoCourses).reviewUseCases) }

const markedProblem = ofProblem + "-marked"

// markedWork is a submission by the first course's student, with a mark and a comment that are not released, and a comment
// that is, to which the student has replied.
type markedWork struct {
	task                 store.RubricKey
	submission, revision string
	thread, draftComment int64
}

func (c *twoCourses) addFirstMarking(t *testing.T) {
	ctx, instructor, w := apptest.Agreeing(t), c.instructor.Actor, &c.marked
	c.addProblem(t, store.FirstCourse, markedProblem, ofHidden, true)
	w.task = store.RubricKey{ProblemID: markedProblem, AssignmentID: apptest.Must(c.Courses.SaveAssignment(ctx, instructor, c.homework(ofCourse+"-marked", markedProblem)))}
	w.submission = c.submitWrong(t, c.student, markedProblem, ofStudent, ofStaff)
	w.thread, _, _ = c.Reviews.Comment(ctx, instructor, w.submission, review.NewComment{Text: ofStudent})
	check(t, c.Reviews.ReleaseComments(ctx, instructor, w.submission))
	check(t, c.Reviews.Reply(ctx, c.student.Actor, w.submission, w.thread, ofStudent))
	check(t, c.Reviews.SaveRubric(ctx, instructor, w.rubric(5)))
	_, _, err := c.Reviews.Comment(ctx, c.assistant.Actor, w.submission, review.NewComment{Text: ofStaff})
	check(t, err)
	apptest.Must(c.Reviews.SaveMark(ctx, instructor, w.submission, review.Choices{Note: ofStaff, ItemIDs: []int64{1}}))
	f := apptest.Must(c.Reviews.Feedback(ctx, instructor, w.submission))
	w.revision, w.draftComment = f.Mark.Revision, f.Threads[1].Newest().ID
}

func (w markedWork) rubric(points float64) store.Rubric {
	return store.Rubric{RubricKey: w.task, AssistantsMark: true, TakesRegrades: true, Rubric: marking.Rubric{Points: points, Items: []marking.RubricItem{{Title: ofStaff, Points: 2}}}}
}

func (c *twoCourses) reviewUseCases() []useCase {
	w := c.marked
	of := func(name string, allowed audience, call func(request) (any, error)) useCase {
		return useCase{name: "Reviews." + name, allowed: allowed, about: firstCourse, call: call}
	}
	return []useCase{
		of("Rubric", instructors, func(r request) (any, error) { return r.Reviews.Rubric(r.ctx, r.actor, w.task) }),
		of("SaveRubric", instructors, func(r request) (any, error) { return nil, r.Reviews.SaveRubric(r.ctx, r.actor, w.rubric(7)) }),
		of("DeleteRubric", instructors, func(r request) (any, error) { return nil, r.Reviews.DeleteRubric(r.ctx, r.actor, w.task) }),
		of("Release", instructors, func(r request) (any, error) { return nil, r.Reviews.Release(r.ctx, r.actor, w.task, true) }),
		of("Split", instructors, func(r request) (any, error) {
			return nil, r.Reviews.Split(r.ctx, r.actor, w.task, review.Split{MarkerIDs: []string{c.assistant.ID}})
		}),
		of("Sheet", staff, func(r request) (any, error) {
			return r.Reviews.Sheet(r.ctx, r.actor, w.task, review.Filter{Similar: true})
		}),
		of("Table", staff, func(r request) (any, error) { return r.Reviews.Table(r.ctx, r.actor, w.task, message.English) }),
		of("Desk", staff, func(r request) (any, error) { return r.Reviews.Desk(r.ctx, r.actor, w.submission, review.Filter{}) }),
		of("Next", staff, func(r request) (any, error) {
			_ = r.Reviews.DeleteMark(r.ctx, r.actor, w.submission, w.revision)
			return r.Reviews.Next(r.ctx, r.actor, w.task, "", review.Filter{})
		}),
		of("SaveMark", staff, func(r request) (any, error) {
			return r.Reviews.SaveMark(r.ctx, r.actor, w.submission, review.Choices{Revision: w.revision})
		}),
		of("DeleteMark", staff, func(r request) (any, error) {
			return nil, r.Reviews.DeleteMark(r.ctx, r.actor, w.submission, w.revision)
		}),
		of("Comment", staff, func(r request) (any, error) {
			id, _, err := r.Reviews.Comment(r.ctx, r.actor, w.submission, review.NewComment{Text: "More", ToGroup: true})
			return id, err
		}),
		of("ChangeComment", staff, func(r request) (any, error) {
			return r.Reviews.ChangeComment(r.ctx, r.actor, w.submission, review.CommentChange{CommentID: w.draftComment, Text: "Other", Everywhere: true})
		}),
		of("ReleaseComments", instructors, func(r request) (any, error) { return nil, r.Reviews.ReleaseComments(r.ctx, r.actor, w.submission) }),
		of("Close", staff, func(r request) (any, error) { return nil, r.Reviews.Close(r.ctx, r.actor, w.submission, w.thread) }),
		of("Reply", theStudent|staff, func(r request) (any, error) {
			return nil, r.Reviews.Reply(r.ctx, r.actor, w.submission, w.thread, "Yes")
		}),
		of("Feedback", theStudent|staff, func(r request) (any, error) { return r.Reviews.Feedback(r.ctx, r.actor, w.submission) }),
		of("Read", theStudent|staff, func(r request) (any, error) { return r.Reviews.Read(r.ctx, r.actor, w.submission) }),
		of("AskRegrade", theStudent, func(r request) (any, error) {
			if r.actor.ID == c.student.ID {
				check(r.t, r.Reviews.Release(r.ctx, c.instructor.Actor, w.task, true))
			}
			return r.Reviews.AskRegrade(r.ctx, r.actor, w.submission, "Why?")
		}),
		{name: "Reviews.Unread", allowed: members, about: ownCourse, call: func(r request) (any, error) { return r.Reviews.Unread(r.ctx, r.actor) }},
		{name: "Reviews.Tasks", allowed: staff, about: ownCourse, call: func(r request) (any, error) { return r.Reviews.Tasks(r.ctx, r.actor) }},
		{name: "Reviews.Requests", allowed: staff, about: ownCourse, call: func(r request) (any, error) { return r.Reviews.Requests(r.ctx, r.actor, false) }},
		{name: "Reviews.Load", allowed: everyone, about: ownCourse, call: func(r request) (any, error) {
			load, err := r.Reviews.Load(r.ctx, r.actor)
			return map[bool]string{true: ofStaff}[load != store.MarkingLoad{}], err
		}},
	}
}
