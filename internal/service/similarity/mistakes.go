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
			m := all.mistakeOf(s, p.A.CourseProblem, p.B.CourseProblem)
			if told[s] || !m.rare() {
				continue
			}
			b, found, err := all.tellingMatch(a, ofB, s)
			if err != nil {
				return nil, err
			}
			if m.A, m.B, m.Title = a.SubmissionID, b.SubmissionID, all.sharedTitle(a, b); found && (m.SameOutputs || !m.Title.IsZero()) {
				told[s], told[symptom{diagnosis: a.Diagnosis}], shared = true, true, append(shared, m)
			}
		}
	}
	slices.SortStableFunc(shared, func(a, b SharedMistake) int { return a.Sharers - b.Sharers })
	return shared, nil
}

// mistakeOf counts a symptom in one class or in two, which have been read.
func (all behaviours) mistakeOf(s symptom, a, b store.CourseProblem) SharedMistake {
	m := SharedMistake{SameOutputs: s.fingerprint != ""}
	for _, class := range slices.Compact([]store.CourseProblem{a, b}) {
		m.Sharers, m.Students = m.Sharers+len(all.classes[class].makers[s]), m.Students+all.classes[class].students
	}
	return m
}

// tellingMatch finds the first of another student's behaviours that has a symptom of a's, if both are telling.
func (all behaviours) tellingMatch(a store.WrongBehaviour, others []store.WrongBehaviour, s symptom) (match store.WrongBehaviour, found bool, err error) {
	for _, b := range others {
		if !slices.Contains(symptomsOf(b), s) {
			continue
		}
		if telling, err := all.telling(b); err != nil {
			return match, false, err
		} else if telling {
			found, err = all.telling(a)
			return b, found, err
		}
	}
	return match, false, nil
}

func (m SharedMistake) rare() bool {
	others := m.Sharers - 2
	return m.Students >= fewestStudents && others <= rareOthers && others*rareShare <= m.Students-2
}

// sharedTitle is zero too for a named mistake that the problem no longer has.
func (all behaviours) sharedTitle(a, b store.WrongBehaviour) message.Message {
	if a.Diagnosis != b.Diagnosis {
		return message.Message{}
	}
	return report.TitleOfKey(a.Diagnosis, all.manifest)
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
