package similarity

import (
	"cmp"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// A mistake of two students is rare if at most one in rareShare of the others has made it, and at most rareOthers of them.
// Among fewer than fewestStudents nothing is rare.
const rareShare, rareOthers, fewestStudents = 20, 8, 8

// SharedMistake is a rare way in which both students of a pair have been wrong, in any of their attempts.
type SharedMistake struct {
	// SameOutputs means that their programs failed alike on all the inputs that wrong programs are run on. Otherwise they
	// only got the same diagnosis.
	SameOutputs bool
	// Title is that of the diagnosis, if both have the same one.
	Title message.Message
	// Sharers counts the two and any others who have made it, out of the Students who have submitted in their courses.
	Sharers, Students int
	// A and B are the ids of the first such submission of the pair's A and B.
	A, B string
}

// classBehaviours is how the students of one class have been wrong.
type classBehaviours struct {
	students  int
	byStudent map[string][]store.WrongBehaviour
	// makers has the ids of the students with each symptom.
	makers map[symptom]map[string]bool
}

// symptom has either a fingerprint or a diagnosis.
type symptom struct{ fingerprint, diagnosis string }

// symptomsOf gives the more telling first.
func symptomsOf(b store.WrongBehaviour) []symptom {
	return slices.DeleteFunc([]symptom{{fingerprint: b.Fingerprint}, {diagnosis: b.Diagnosis}}, func(s symptom) bool { return s == symptom{} })
}

// behaviours reads each class once, when it is first needed.
type behaviours struct {
	q        store.Queries
	manifest problem.Manifest
	classes  map[store.CourseProblem]classBehaviours
}

func newBehaviours(q store.Queries, manifest problem.Manifest) behaviours {
	return behaviours{q, manifest, map[store.CourseProblem]classBehaviours{}}
}

func (all behaviours) of(class store.CourseProblem) (classBehaviours, error) {
	if known, read := all.classes[class]; read {
		return known, nil
	}
	q := all.q.In(class.CourseID)
	students, studentsErr := q.CountSubmitters(class.ProblemID)
	wrong, err := q.WrongBehaviours(class.ProblemID)
	c := classBehaviours{students, map[string][]store.WrongBehaviour{}, map[symptom]map[string]bool{}}
	for _, b := range wrong {
		c.byStudent[b.UserID] = append(c.byStudent[b.UserID], b)
		for _, s := range symptomsOf(b) {
			if c.makers[s] == nil {
				c.makers[s] = map[string]bool{}
			}
			c.makers[s][b.UserID] = true
		}
	}
	all.classes[class] = c
	return c, cmp.Or(studentsErr, err)
}

// sharedBy gives the rarest first, and none for a pair with a Closed side.
func (all behaviours) sharedBy(p Pair) (shared []SharedMistake, err error) {
	if p.B.Closed {
		return nil, nil
	}
	classA, errA := all.of(p.A.CourseProblem)
	classB, errB := all.of(p.B.CourseProblem)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	// told has what is listed already. A fingerprint also tells of the diagnosis that goes with it.
	told, ofB := map[symptom]bool{}, classB.byStudent[p.B.Student.ID]
	for _, a := range classA.byStudent[p.A.Student.ID] {
		for _, s := range symptomsOf(a) {
			at := slices.IndexFunc(ofB, func(b store.WrongBehaviour) bool { return slices.Contains(symptomsOf(b), s) })
			if at < 0 || told[s] {
				continue
			}
			m := SharedMistake{SameOutputs: s.fingerprint != "", Sharers: len(classA.makers[s]), Students: classA.students, A: a.SubmissionID, B: ofB[at].SubmissionID}
			if p.A.CourseProblem != p.B.CourseProblem {
				m.Sharers, m.Students = m.Sharers+len(classB.makers[s]), m.Students+classB.students
			}
			if m.Title = all.sharedTitle(a, ofB[at]); !m.rare() || !m.SameOutputs && m.Title.IsZero() {
				continue
			}
			if telling, err := all.telling(a); err != nil {
				return nil, err
			} else if telling {
				told[s], told[symptom{diagnosis: a.Diagnosis}], shared = true, true, append(shared, m)
			}
		}
	}
	slices.SortStableFunc(shared, func(a, b SharedMistake) int { return a.Sharers - b.Sharers })
	return shared, nil
}

func (m SharedMistake) rare() bool {
	others := m.Sharers - 2
	return m.Students >= fewestStudents && others <= rareOthers && others*rareShare <= m.Students-2
}

// sharedTitle is zero too for a named mistake that the problem no longer has.
func (all behaviours) sharedTitle(a, b store.WrongBehaviour) (title message.Message) {
	if diagnosis, current := report.DiagnosisWithKey(a.Diagnosis, all.manifest); current && a.Diagnosis != "" && a.Diagnosis == b.Diagnosis {
		return diagnosis.Title()
	}
	return title
}

// telling is false for a program that crashes, or prints the same thing or nothing, on every input. Unrelated ones do that.
func (all behaviours) telling(b store.WrongBehaviour) (bool, error) {
	findings, err := all.q.Findings(b.GradingID)
	if found, err := store.Found(err); !found || findings.Explanation == nil {
		return false, err
	}
	behaviour := findings.Explanation.Behaviour
	return behaviour == nil || behaviour.Trait != report.Blank && behaviour.Trait != report.Constant, nil
}
