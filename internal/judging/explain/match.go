package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"judge/internal/base/resemblance"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	// ownTrials is how many of the failures that the search found are compared, and how many of the passes.
	ownTrials = 10
	// tellingTests is on how many of the tests that a solution fails, beyond the panel's, the program must fail too.
	tellingTests = 3
	// minPlainFailures is how many tests must agree if they are the only evidence, and their outputs could be anyone's.
	minPlainFailures = 2
	// fewAnswers is the most different answers that a problem has if a wrong output says only that it is wrong.
	fewAnswers = 3
)

var namedStandard = resemblance.Standard{MinMatches: 1, Strict: true}

// matcher compares one wrong program with the problem's named mistakes.
//
// The trials are of three kinds. The panel is the same for every program. The program's own failures show whether it has
// a mistake that a solution lacks, and the tests that a solution fails show the reverse.
type matcher struct {
	*observer
	student *subject
	panel   panel
	// trials start with the failure that the student sees, if any, and the failed test. behaviour is the program's on them.
	trials    []trial
	behaviour resemblance.Behaviour
	// decisive is how many of the first trials a solution must have the very same outcome on.
	decisive int
	// constant means that the program printed the same on all of the first trials.
	constant bool
}

// matches reports whether the failure is to be compared with other programs' failures.
func (e *explainer) matches() bool {
	matching := e.task.Suite().Matching
	return matching.Key != "" && (e.forClass || len(matching.Mistakes) > 0) &&
		(e.verdict == problem.WrongAnswer || e.verdict == problem.RuntimeError)
}

// matchMistakes gives the explanation the named mistake that the program behaves like, and the program's behaviour.
// It gives neither if the evidence is thin, or the budget ends first.
func (e *explainer) matchMistakes(ctx context.Context) error {
	// Staff have no need to group a program whose mistake the problem itself has recognised.
	recognised := e.found.Diagnosis != nil
	if !e.matches() || e.varies || recognised && len(e.task.Suite().Matching.Mistakes) == 0 {
		return nil
	}
	m := &matcher{observer: &observer{explained: e.budgetedRunner}}
	defer m.close()
	if err := m.observeStudent(ctx, e.shown, e.testNumber); err != nil || !m.convincing() {
		return unlessGivenUp(err)
	}
	summary := m.summary()
	if e.forClass && !recognised {
		e.found.Behaviour = summary
	}
	if m.constant = summary.Trait == report.Constant; summary.Trait == report.Blank {
		return nil
	}
	mistake, finding, err := m.closest(ctx, e.task.Suite().Matching.Mistakes)
	switch finding {
	case resemblance.Found:
		named := report.NamedDiagnosis(mistake.Example)
		if recognised {
			named.Picture = e.found.Diagnosis.Picture
		}
		e.found.Diagnosis = named
	case resemblance.Ambiguous:
		summary.Trait = report.Ambiguous
	}
	return unlessGivenUp(err)
}

func unlessGivenUp(err error) error {
	if errors.Is(err, errUnusable) {
		return nil
	}
	return unlessSpent(err)
}

func (m *matcher) add(trials ...trial) {
	for _, t := range trials {
		if !slices.ContainsFunc(m.trials, func(other trial) bool { return other.key == t.key }) {
			m.trials = append(m.trials, t)
		}
	}
}

// observeStudent chooses the first trials, and runs the program on them.
func (m *matcher) observeStudent(ctx context.Context, shown runResult, testNumber int) (err error) {
	if m.student, err = m.studentSubject(); err != nil {
		return err
	}
	if m.panel, err = m.explained.panel(ctx); err != nil {
		return err
	}
	failed, err := testTrial(ctx, m.explained.task, testNumber)
	if err != nil {
		return err
	}
	// A shown run on the failed test itself is that of a sample.
	if isWrong(shown) && string(shown.input) != string(failed.input) {
		counterexample := freshTrial(shown.input, shown.answer)
		counterexample.shown = true
		m.add(counterexample)
		m.student.seen.Add(counterexample.outcomeKey(), m.outcomeOf(shown.Outcome))
		m.decisive++
	}
	if m.add(failed); m.explained.task.Suite().Tests[testNumber-1].Sample || m.decisive == 0 {
		m.decisive++
	}
	m.add(m.ownTrials()...)
	m.add(m.panel...)
	if m.behaviour, err = m.observe(ctx, m.student, m.trials); err != nil {
		return err
	}
	// A program whose result varies behaves like no other.
	again, err := m.run(grade.Afresh(ctx), m.student, m.trials[0])
	if err == nil && (again != m.behaviour[0] || !again.Wrong()) {
		err = errUnusable
	}
	return err
}

// ownTrials are the search's first and last failures, and its last passes. The last runs are those of shrinking, so they
// lie on both sides of the line between what the program gets right and wrong.
func (m *matcher) ownTrials() (trials []trial) {
	small := func(verdict func(runResult) bool) []runResult {
		return m.explained.failures(func(t runResult) bool { return verdict(t) && len(t.input) <= panelInputBytes })
	}
	failures, passes := small(isWrong), small(hasVerdict(problem.Accepted))
	if len(failures) > ownTrials {
		failures = slices.Delete(failures, ownTrials/2, len(failures)-ownTrials/2)
	}
	for _, t := range slices.Concat(failures, passes[max(0, len(passes)-ownTrials):]) {
		trials = append(trials, freshTrial(t.input, t.answer))
	}
	return trials
}

// distinctive reports whether a failure is unlikely to be shared by chance. A crash, no output, or the other one of yes
// and no, is what many different mistakes give.
func (m *matcher) distinctive(outcome resemblance.Outcome) bool {
	if !outcome.Wrong() || isCrash(outcome) || outcome == silence {
		return false
	}
	answers := map[resemblance.Outcome]bool{}
	for _, t := range m.trials {
		answers[printed(t.answer, m.explained.task.Suite().Matching.Comparison)] = true
	}
	return len(answers) > fewAnswers || !answers[outcome]
}

// convincing reports whether another program that behaved the same would be likely to have the same mistake.
func (m *matcher) convincing() bool {
	plain := map[string]bool{}
	for i, t := range m.trials {
		switch outcome := m.behaviour[i]; {
		case !outcome.Wrong():
		case isCrash(outcome) && !t.small():
			// Large inputs crash a short array and a deep recursion alike.
		case t.test == 0, m.distinctive(outcome):
			return true
		default:
			plain[t.key] = true
		}
	}
	return len(plain) >= minPlainFailures
}

func (m *matcher) outcomeOn(t trial) resemblance.Outcome {
	return m.behaviour[slices.IndexFunc(m.trials, func(other trial) bool { return other.key == t.key })]
}

// summary rests on the panel alone, which is all that programs have in common. Those that pass the whole panel are told
// apart by their first trials: a failed test and its output, or the counterexample that it shrank to.
func (m *matcher) summary() *report.Behaviour {
	var inputs, failures, outcomes []byte
	var onPanel resemblance.Behaviour
	for _, t := range m.panel {
		outcome := m.outcomeOn(t)
		onPanel = append(onPanel, outcome)
		inputs, failures = fmt.Appendln(inputs, t.key), fmt.Appendln(failures, outcome.Wrong())
		outcomes = fmt.Appendln(outcomes, t.key, outcome)
	}
	if onPanel.Failures() == 0 {
		failed := slices.IndexFunc(m.trials, func(t trial) bool { return t.test != 0 })
		if outcomes = fmt.Appendln(outcomes, m.trials[failed].key, m.behaviour[failed]); !m.distinctive(m.behaviour[failed]) {
			outcomes = fmt.Appendln(outcomes, m.trials[0].key, m.behaviour[0])
		}
	}
	return &report.Behaviour{Inputs: digest(inputs), Failures: digest(failures), Fingerprint: digest(outcomes), Trait: m.trait()}
}

func (m *matcher) trait() report.Trait {
	blank, results := true, map[resemblance.Outcome]bool{}
	for i, outcome := range m.behaviour {
		if outcome == resemblance.Right {
			outcome = printed(m.trials[i].answer, m.explained.task.Suite().Matching.Comparison)
		}
		if outcome != resemblance.Unknown {
			blank, results[outcome] = blank && (outcome == silence || isCrash(outcome)), true
		}
	}
	switch {
	case blank:
		return report.Blank
	case len(results) == 1:
		return report.Constant
	default:
		return ""
	}
}

// closest finds the one mistake whose solution the program behaves like.
func (m *matcher) closest(ctx context.Context, mistakes []problem.KnownMistake) (none problem.KnownMistake, _ resemblance.Finding, _ error) {
	suspects, err := m.suspects(ctx, mistakes)
	if err != nil || len(suspects) == 0 {
		return none, resemblance.NoneFits, err
	}
	for _, suspect := range suspects {
		if err := m.addTellingTests(ctx, suspect); err != nil {
			return none, resemblance.NoneFits, err
		}
	}
	behaviours := make([]resemblance.Behaviour, 1+len(suspects))
	for i, s := range append([]*subject{m.student}, suspects...) {
		if behaviours[i], err = m.observe(ctx, s, m.trials); err != nil {
			return none, resemblance.NoneFits, err
		}
	}
	var modelled []resemblance.Mistake
	for _, behaviour := range behaviours[1:] {
		modelled = append(modelled, resemblance.Mistake{behaviour})
	}
	fit, finding := namedStandard.Closest(behaviours[0], modelled)
	return suspects[fit.Mistake].mistake, finding, nil
}

// suspects are the solutions that the trials so far do not rule out.
func (m *matcher) suspects(ctx context.Context, mistakes []problem.KnownMistake) (suspects []*subject, err error) {
	for _, mistake := range mistakes {
		solution, err := m.solution(ctx, mistake)
		if err != nil {
			return nil, err
		}
		switch possible, err := m.couldBe(ctx, solution); {
		case errors.Is(err, errUnusable):
		case err != nil:
			return nil, err
		case possible:
			suspects = append(suspects, solution)
		}
	}
	return suspects, nil
}

// couldBe stops at the first difference, which for most solutions is on the first trial. The decisive trials make sure
// that the hint is true of what the student is shown.
func (m *matcher) couldBe(ctx context.Context, solution *subject) (bool, error) {
	got, err := m.observe(ctx, solution, m.trials[:m.decisive])
	if err != nil || !slices.Equal(got, m.behaviour[:m.decisive]) {
		return false, err
	}
	for from := m.decisive; from < len(m.trials); from += m.round() {
		to := min(from+m.round(), len(m.trials))
		if got, err = m.observe(ctx, solution, m.trials[from:to]); err != nil || !got.FailsWith(m.behaviour[from:to]) {
			return false, err
		}
	}
	return true, nil
}

// addTellingTests adds some of the other tests that a solution fails. For a constant program it adds them all, since one
// right answer that differs tells the two apart. Looking may take half of the budget, and ends when the solution passes a
// limit, since such runs are slow.
func (m *matcher) addTellingTests(ctx context.Context, solution *subject) error {
	tests, added := m.explained.task.Suite().Tests, 0
	for i := 0; i < min(len(tests), scannedTests) && (added < tellingTests || m.constant) && !m.hasSpent(0.5); i++ {
		t := trial{key: tests[i].Key, test: i + 1}
		if slices.ContainsFunc(m.panel, func(other trial) bool { return other.key == t.key }) {
			continue
		}
		got, err := m.observe(ctx, solution, []trial{t})
		if err != nil || got[0] == resemblance.Unknown {
			return err
		}
		if got[0].Wrong() || m.constant {
			m.add(t)
			added++
		}
	}
	return nil
}
