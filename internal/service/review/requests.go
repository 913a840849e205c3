package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// AskRegrade puts a student's request on the list that staff work through. A submission has one thread for those, so a
// second request is a reply to the first. It returns the thread's id.
func (svc *Service) AskRegrade(ctx context.Context, actor access.Actor, submissionID, text string) (threadID int64, err error) {
	err = svc.withFeedback(ctx, actor, submissionID, func(q store.CourseQueries, f Feedback) (err error) {
		if err := actor.Require(!actor.SeesAll()); err != nil {
			return err
		}
		t := cmp.Or(f.Regrade(), &store.Thread{SubmissionID: submissionID, UserID: actor.ID, Regrade: true, Released: true})
		threadID, err = svc.replyAsStudent(q, actor, f, *t, text)
		return err
	})
	return threadID, err
}

// MayReply reports whether the actor may add to a thread. A request for a regrade is for those who may mark to answer.
func (f Feedback) MayReply(actor access.Actor, t store.Thread) bool {
	switch {
	case !t.Regrade:
		return true
	case actor.SeesAll():
		return f.MayDecide(actor)
	default:
		// They may still add to a request that waits, after new ones have been stopped.
		return f.TakesRegrades || !t.WaitingSince.IsZero()
	}
}

// replyAsStudent always leaves room in the thread for an answer.
func (svc *Service) replyAsStudent(q store.CourseQueries, actor access.Actor, f Feedback, t store.Thread, text string) (int64, error) {
	if !f.MayReply(actor, t) {
		return 0, message.New("regrade.closed")
	}
	if len(t.Comments) >= MaxCommentsPerThread-1 {
		return 0, message.New("comment.thread-full", "Limit", MaxCommentsPerThread-1)
	}
	t.WaitingSince = cmp.Or(t.WaitingSince, svc.db.Now())
	return svc.addComment(q, actor, t, text)
}

// Reply adds to a thread. A student's reply puts it on the list that staff work through, and one by staff takes it off.
func (svc *Service) Reply(ctx context.Context, actor access.Actor, submissionID string, threadID int64, text string) error {
	return svc.withFeedback(ctx, actor, submissionID, func(q store.CourseQueries, f Feedback) error {
		t, err := f.thread(threadID)
		switch {
		case err != nil:
			return err
		case !actor.SeesAll():
			_, err = svc.replyAsStudent(q, actor, f, t, text)
			return err
		case !f.MayReply(actor, t):
			return access.ErrForbidden
		case len(t.Comments) >= MaxCommentsPerThread:
			return message.New("comment.thread-full", "Limit", MaxCommentsPerThread)
		}
		t.WaitingSince, t.Unread = time.Time{}, true
		if _, err = svc.addComment(q, actor, t, text); err != nil || !t.Regrade {
			return err
		}
		return svc.db.Log(q, actor, message.New("log.regrade-answered", "Problem", f.Submission.ProblemID, "Name", f.Submission.UserName))
	})
}

// Close takes a reply that needs no answer, such as a word of thanks, off the list. A request for a regrade must have had one.
func (svc *Service) Close(ctx context.Context, actor access.Actor, submissionID string, threadID int64) error {
	return svc.asStaff(ctx, actor, submissionID, func(q store.CourseQueries, f Feedback) error {
		t, err := f.thread(threadID)
		if err = cmp.Or(err, actor.Require(f.MayReply(actor, t))); err != nil {
			return err
		}
		if !t.HasStaffComment() {
			return message.New("regrade.needs-answer")
		}
		t.WaitingSince = time.Time{}
		if _, err = q.SaveThread(t); err != nil || !t.Regrade {
			return err
		}
		return svc.db.Log(q, actor, message.New("log.regrade-closed", "Problem", f.Submission.ProblemID, "Name", f.Submission.UserName))
	})
}

// maxAnswered is how many of the requests that have been dealt with are listed. The log has them all.
const maxAnswered = 200

// Request is a thread that waits for staff, or did.
type Request struct {
	// Task has only a ProblemTitle for practice.
	Task         Task
	ThreadID     int64
	SubmissionID string
	Regrade      bool
	Since        time.Time
	Student      message.Message
	// Text is the first of what waits, and otherwise of the thread. Since is when it was written.
	Text string
	// MarkerID is whose it is to answer: for a regrade, who gave the mark, and otherwise who began the thread. It is empty
	// if there is no such person, or they may no longer answer.
	MarkerID, MarkerName string
}

// Requests lists what students have asked and staff have yet to answer, the longest waiting first. With answered, it lists
// the latest requests for a regrade that have been dealt with instead.
func (svc *Service) Requests(ctx context.Context, actor access.Actor, answered bool) (requests []Request, err error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	read := q.WaitingThreads
	if answered {
		read = func() ([]store.Thread, error) { return q.AnsweredRegrades(maxAnswered) }
	}
	threads, err := read()
	tasks := map[store.RubricKey]Task{}
	for i := 0; i < len(threads) && err == nil; i++ {
		var request Request
		request, err = readRequest(q, threads[i], tasks)
		requests = append(requests, request)
	}
	return requests, err
}

// readRequest adds the task to those that are known.
func readRequest(q store.CourseQueries, t store.Thread, known map[store.RubricKey]Task) (r Request, err error) {
	s, err := q.Submission(t.SubmissionID)
	key := s.MarkKey()
	task, read := known[key.RubricKey()]
	if task.ProblemID, task.ProblemTitle = s.ProblemID, s.ProblemTitle; err == nil && !read && s.AssignmentID != store.Practice {
		task, err = readTask(q, key.RubricKey(), s.UserID)
		known[key.RubricKey()] = task
	}
	asked := t.Comments[max(0, slices.IndexFunc(t.Comments, func(c store.Comment) bool { return c.AuthorID == t.UserID && !c.At.Before(t.WaitingSince) }))]
	r = Request{Task: task, ThreadID: t.ID, SubmissionID: s.ID, Regrade: t.Regrade, Since: asked.At, Text: asked.Text}
	r.Student = task.nameOf(store.Account{ID: s.UserID, Name: s.UserName, FullName: s.FullName})
	if err != nil {
		return r, err
	}
	marker, err := answererOf(q, task, t)
	r.MarkerID, r.MarkerName = marker.ID, marker.DisplayName()
	return r, err
}

// answererOf is zero if a thread is nobody's, as when its marker has left the staff.
func answererOf(q store.CourseQueries, task Task, t store.Thread) (store.User, error) {
	id := t.Comments[0].AuthorID
	if t.Regrade && task.Rubric != nil {
		marks, err := q.ManualMarks(task.For(t.UserID))
		if err != nil || len(marks) == 0 {
			return store.User{}, err
		}
		id = marks[0].MarkerID
	}
	user, err := q.User(id)
	if id == t.UserID || !user.Active || user.Role == store.Student || t.Regrade && !task.MayMark(user) {
		return store.User{}, err
	}
	return user, err
}

// Load is zero for a student.
func (svc *Service) Load(ctx context.Context, actor access.Actor) (store.MarkingLoad, error) {
	if !actor.SeesAll() {
		return store.MarkingLoad{}, nil
	}
	return svc.db.ReadAs(ctx, actor).MarkingLoad()
}
