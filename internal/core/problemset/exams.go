package problemset

import (
	"cmp"
	"maps"
	"slices"
	"time"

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
	clock, sitting := s.clockOver(exam, s.extendedDeadlines(exam, userID)), s.sittings[sittingID{exam.ID, userID}]
	clock.Extra, clock.Started, clock.Finished = time.Duration(exam.ExtraMinutes[userID])*time.Minute, sitting.Started, sitting.Finished
	return clock
}

func (s Syllabus) clockOver(exam *store.Assignment, window marking.DeadlinePolicy) marking.ExamClock {
	return marking.ExamClock{Opens: window.Opens, Due: window.Due, Duration: time.Duration(exam.Exam.Minutes) * time.Minute, Outages: s.outages}
}

// EndsForAll is when an exam's last window ends, counting sections, extensions and extra time.
func (s Syllabus) EndsForAll(exam *store.Assignment) time.Time {
	ends := []time.Time{s.clockOver(exam, exam.DeadlinePolicy).WindowEnds()}
	for sectionID := range exam.SectionDates {
		ends = append(ends, s.clockOver(exam, s.sectionDeadlines(exam, sectionID)).WindowEnds())
	}
	for _, userID := range slices.AppendSeq(slices.Collect(maps.Keys(exam.Extensions)), maps.Keys(exam.ExtraMinutes)) {
		ends = append(ends, s.Clock(exam, userID).WindowEnds())
	}
	return slices.MaxFunc(ends, time.Time.Compare)
}
