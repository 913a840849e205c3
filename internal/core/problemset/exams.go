package problemset

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

type sittingID struct{ assignmentID, userID string }

// readExams reads what the exams' clocks need, if the course has any exam.
func (s *Syllabus) readExams(q store.CourseQueries, userID string) error {
	var openings []time.Time
	for _, a := range s.Assignments {
		if a.Exam != nil {
			openings = append(openings, FirstOpening(a))
		}
	}
	if len(openings) == 0 {
		return nil
	}
	sittings, sittingsErr := q.Sittings(userID)
	s.sittings = make(map[sittingID]store.Sitting, len(sittings))
	for _, sitting := range sittings {
		s.sittings[sittingID{sitting.AssignmentID, sitting.UserID}] = sitting
	}
	var err error
	s.outages, err = q.Outages(slices.MinFunc(openings, time.Time.Compare))
	return cmp.Or(sittingsErr, err)
}

// Clock is a user's own in an exam.
func (s Syllabus) Clock(exam *store.Assignment, userID string) marking.ExamClock {
	clock, sitting := s.clockOver(exam, s.extendedDeadlines(exam, userID)), s.sitting(exam, userID)
	clock.Extra = time.Duration(exam.ExtraMinutes[userID]) * time.Minute
	clock.FirstStarted, clock.Started, clock.Finished = sitting.FirstStarted, sitting.Started, sitting.Finished
	// An extension is a later chance to start, and gives no more time than the others had.
	if usual := s.usualDeadlines(exam, userID); clock.Duration == 0 && clock.Due.After(usual.Due) {
		clock.Duration = usual.Due.Sub(usual.Opens)
	}
	return clock
}

// sitting is zero if the exam has been moved to after the user's start, so that they start again when it opens.
func (s Syllabus) sitting(exam *store.Assignment, userID string) store.Sitting {
	sitting := s.sittings[sittingID{exam.ID, userID}]
	if exam.Exam == nil || cmp.Or(sitting.Started, sitting.FirstStarted).Before(exam.DeadlinesOf(sitting.SectionID).Opens) {
		return store.Sitting{}
	}
	return sitting
}

// usualDeadlines are those of the user's section. An exam that they have started keeps the section that they were in then.
func (s Syllabus) usualDeadlines(a *store.Assignment, userID string) marking.DeadlinePolicy {
	if sitting := s.sitting(a, userID); !sitting.Started.IsZero() {
		return a.DeadlinesOf(sitting.SectionID)
	}
	return a.DeadlinesOf(s.sections[userID])
}

// Sitting is a user's, to be changed and saved. A first start is kept even if the exam has been moved since.
func (s Syllabus) Sitting(exam *store.Assignment, userID string) store.Sitting {
	sitting := s.sitting(exam, userID)
	sitting.AssignmentID, sitting.UserID, sitting.FirstStarted = exam.ID, userID, s.sittings[sittingID{exam.ID, userID}].FirstStarted
	return sitting
}

func (s Syllabus) clockOver(exam *store.Assignment, window marking.DeadlinePolicy) marking.ExamClock {
	return marking.ExamClock{Opens: window.Opens, Due: window.Due, Duration: time.Duration(exam.Exam.Minutes) * time.Minute, Outages: s.outages}
}

// EndsForAll is when every section's window has ended, and the time of everyone with an extension or extra time.
// Finishing early does not count, since it can be undone.
func (s Syllabus) EndsForAll(exam *store.Assignment) time.Time {
	ends := []time.Time{s.clockOver(exam, exam.DeadlinePolicy).WindowEnds()}
	for sectionID := range exam.SectionDates {
		ends = append(ends, s.clockOver(exam, exam.DeadlinesOf(sectionID)).WindowEnds())
	}
	for _, userID := range slices.AppendSeq(slices.Collect(maps.Keys(exam.Extensions)), maps.Keys(exam.ExtraMinutes)) {
		ends = append(ends, s.Clock(exam, userID).Deadlines().Due)
	}
	return slices.MaxFunc(ends, time.Time.Compare)
}

func (s Syllabus) hasStarted(exam store.Assignment, userID string) bool {
	return !s.sitting(&exam, userID).Started.IsZero()
}

// RunningExam gives the exam that the actor is sitting, or nil. Staff sit none, except in the students' view.
func (s Syllabus) RunningExam(actor access.Actor, now time.Time) *store.Assignment {
	for i := range s.Assignments {
		if a := &s.Assignments[i]; a.Exam != nil && !actor.SeesAll() && s.hasStarted(*a, actor.ID) && s.Shows(actor, *a, now) && s.Clock(a, actor.ID).Running(now) {
			return a
		}
	}
	return nil
}

// RunningExamOf is RunningExam for a student who is known only by their id.
func (s Syllabus) RunningExamOf(userID string, now time.Time) *store.Assignment {
	return s.RunningExam(access.Actor{User: store.User{Account: store.Account{ID: userID}}}, now)
}

// CurrentSitting is the actor's in the exam that they are sitting, and otherwise zero. Of their own work, only what they
// have sent to that exam is then open.
func (s Syllabus) CurrentSitting(actor access.Actor, now time.Time) store.Sitting {
	if exam := s.RunningExam(actor, now); exam != nil {
		return s.sitting(exam, actor.ID)
	}
	return store.Sitting{}
}

// hold is the time for which an exam keeps a student's feedback on a problem to verdicts.
type hold struct{ since, until time.Time }

// holdOn is zero unless the actor has ever started an exam with the problem that holds its feedback. The hold is on the
// problem, since another assignment with it would otherwise give the same explanations.
func (s Syllabus) holdOn(actor access.Actor, problemID string, now time.Time) (h hold) {
	for _, a := range s.WithProblem(problemID) {
		started := s.sittings[sittingID{a.ID, actor.ID}].FirstStarted
		if actor.SeesAll() || a.Exam == nil || !a.Exam.HoldsFeedback || started.IsZero() {
			continue
		}
		if ends := s.EndsForAll(&a); now.Before(ends) {
			h.since = slices.MinFunc([]time.Time{cmp.Or(h.since, started), started}, time.Time.Compare)
			h.until = slices.MaxFunc([]time.Time{h.until, ends}, time.Time.Compare)
		}
	}
	return h
}
