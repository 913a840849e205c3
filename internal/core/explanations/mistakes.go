package explanations

import (
	"errors"
	"slices"
	"strings"
	"time"

	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Comparable reports whether a program with the verdict is compared with named mistakes, and grouped with others.
func Comparable(verdict problem.Verdict) bool {
	return verdict == problem.WrongAnswer || verdict == problem.RuntimeError
}

// MistakeChange is how the named mistakes of a problem's new version differ from those of the one before.
type MistakeChange struct {
	Before, After problem.Manifest
	// Model, unless nil, is the failure of the submission that the one new mistake was made from.
	Model *Failure
}

// lacking lists the named examples of a that b does not have, under the same id and with the same files.
func lacking(a, b problem.Manifest) []problem.Example {
	return slices.DeleteFunc(a.NamedExamples(), func(e problem.Example) bool {
		other, found := b.MistakeWithID(e.Mistake.ID)
		return found && other.ProgramKey() == e.ProgramKey()
	})
}

// SameMistakes reports whether two versions name the same solutions under the same ids, in whatever words.
func SameMistakes(a, b problem.Manifest) bool { return len(lacking(a, b))+len(lacking(b, a)) == 0 }

// Rematch brings a problem's explanations up to date with its named mistakes, in every running course. An explanation stays
// while it is searched for again, apart from a diagnosis that is no longer true. A new name or hint needs no work, since
// those are read from the current version.
func Rematch(q store.Queries, problemID string, change MistakeChange, now time.Time) error {
	if SameMistakes(change.Before, change.After) {
		return nil
	}
	// A search gets the mistakes of the moment at which it starts.
	if err := q.RestartExplaining(problemID); err != nil {
		return err
	}
	courses, err := q.RunningCoursesWithProblem(problemID)
	for i := 0; i < len(courses) && err == nil; i++ {
		err = change.rematchInCourse(q.In(courses[i]), problemID, now)
	}
	return err
}

func (c MistakeChange) rematchInCourse(q store.CourseQueries, problemID string, now time.Time) error {
	h, historyErr := ReadHistory(q, problemID)
	submissions, err := q.Submissions(store.SubmissionFilter{ProblemID: problemID})
	if err = errors.Join(historyErr, err); err != nil {
		return err
	}
	added := lacking(c.After, c.Before)
	for _, s := range slices.DeleteFunc(submissions, func(s store.Submission) bool { return !Comparable(s.Grading.Verdict) }) {
		found, err := h.FailureOf(s.Grading)
		if err != nil {
			return err
		}
		changed, again := c.update(found, added)
		if changed {
			err = q.SaveExplanation(s.Grading.ID, found.Explanation)
		}
		if err == nil && again && !found.Explaining {
			// There may be thousands, so they wait behind new submissions' explanations and behind rejudges.
			err = h.ExplainAgain(s, store.Auditing, now)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// update makes the changes to an explanation that need no run, and says whether the program must be run again.
func (c MistakeChange) update(f Failure, added []problem.Example) (changed, again bool) {
	switch e := f.Explanation; {
	case e == nil:
		return false, len(added) > 0
	case !e.Reword(c.After):
		return true, true
	case len(added) == 0:
		return false, e.Behaviour != nil && e.Behaviour.Trait == report.Ambiguous
	case c.Model == nil:
		return false, true
	case (e.Diagnosis == nil || !e.Diagnosis.Named()) && failsAlike(f, *c.Model):
		e.Diagnosis = report.NamedDiagnosis(added[0])
		return true, false
	default:
		return false, !e.Behaviour.Excludes(c.Model.Explanation.Behaviour)
	}
}

// failsAlike reports whether two programs are in one group and have one counterexample, or else one failed test, so
// that what is true of the one is true of all that the other's student is shown.
func failsAlike(member, model Failure) bool {
	a, b := member.Explanation, model.Explanation
	if a.Behaviour == nil || b.Behaviour == nil || a.Behaviour.Fingerprint != b.Behaviour.Fingerprint {
		return false
	}
	x, y := a.Counterexample, b.Counterexample
	if x == nil || y == nil {
		return x == nil && member.test.Key() == model.test.Key()
	}
	return x.Input == y.Input && x.InputHash == y.InputHash && x.Verdict == y.Verdict &&
		slices.Equal(strings.Fields(x.Evidence.Got.Text), strings.Fields(y.Evidence.Got.Text))
}
