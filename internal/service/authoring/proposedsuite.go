package authoring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/format/bundle"
	"judge/internal/format/inputformat"
	"judge/internal/judging/catalog"
	"judge/internal/judging/custom"
	"judge/internal/judging/grade"
	"judge/internal/judging/importer"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	// suiteAttempts is how many inputs are tried for each test, since a validator may ask for more than the format says.
	suiteAttempts = 4
	// maxSuiteBytes bounds a proposed suite's inputs together. The largest come last, and are the ones left out.
	maxSuiteBytes = 64 << 20
	// catchingTime is how long known wrong solutions are run on a proposed suite, while the instructor waits.
	catchingTime = time.Minute
)

// Catch is what a proposed suite does to a known wrong solution.
type Catch struct {
	problem.Example
	// Test is the first that it fails, with Verdict. Both are empty if it passes them all, or was not run.
	Test    string
	Verdict problem.Verdict
	NotRun  message.Message
}

// plannedTest says how to generate one test of a proposed suite.
type plannedTest struct {
	name, family string
	size         int
}

// planSuite lists edge cases, a small test of each family, random ones of growing size, and the largest of each family.
func planSuite(p problemset.View) (plan []plannedTest) {
	families := p.SuiteFamilies()
	first, last := families[0], families[len(families)-1]
	if p.Manifest.UsesFormat() {
		plan = []plannedTest{{"edge-least", inputformat.Least, 1}, {"edge-greatest", inputformat.Greatest, last.DefaultSize}}
	}
	plan = append(plan, plannedTest{"edge-tiny", first.Name, first.MinSize})
	for _, f := range families {
		plan = append(plan, plannedTest{"small-" + f.Name, f.Name, f.DefaultSize})
	}
	const randomTests = 4
	for i := 1; i <= randomTests; i++ {
		growth := math.Pow(float64(first.MaxSize)/float64(first.DefaultSize), float64(i)/(randomTests+1))
		plan = append(plan, plannedTest{fmt.Sprint("random-", i), first.Name, int(float64(first.DefaultSize) * growth)})
	}
	if p.Manifest.UsesFormat() {
		plan = append(plan, plannedTest{"largest-greatest", inputformat.Greatest, last.MaxSize})
	}
	for _, f := range families {
		plan = append(plan, plannedTest{"largest-" + f.Name, f.Name, f.MaxSize})
	}
	return plan
}

// PreviewSuite is PreviewUploads for a whole suite of generated tests. It also runs the known wrong solutions on them.
func (svc *Service) PreviewSuite(ctx context.Context, actor access.Actor, problemID string, seed uint64) (TestPreview, error) {
	p, err := svc.problems.ForOwner(ctx, actor, problemID)
	if err != nil {
		return TestPreview{}, err
	}
	if len(p.SuiteFamilies()) == 0 {
		return TestPreview{}, message.New("suite.no-means")
	}
	source, bounds, err := svc.forSuite(p)
	if err != nil {
		return TestPreview{}, err
	}
	generated, err := generateSuite(ctx, source, seed)
	if err != nil {
		return TestPreview{}, blameProgram(ctx, p, err)
	}
	preview, err := svc.preview(ctx, p, generated.tests, textfile.UTF8)
	if err != nil {
		return preview, err
	}
	preview.Notices = message.AppendOnce(generated.leftOut, bounds)
	for i := range preview.Tests {
		test := &preview.Tests[i]
		// Nobody was to give an answer, so its absence needs no notice.
		test.Family, test.Notices = generated.families[i], slices.DeleteFunc(test.Notices, func(m message.Message) bool { return m.ID == "pairing.from-reference" })
	}
	if preview.Refused() == 0 {
		err = svc.trySolutions(ctx, &preview)
	}
	return preview, blameProgram(ctx, p, err)
}

// forSuite gives the problem that a suite is generated from. For a function problem, a notice says within which bounds. What
// a few tests have in common is mostly chance, and a suite that kept to it would test little.
func (svc *Service) forSuite(p problemset.View) (_ problemset.View, notice message.Message, err error) {
	const tellingTests = 5
	function := p.Manifest.Lab.Function
	if function == nil {
		return p, notice, nil
	} else if p.TestCount >= tellingTests {
		return p, message.New("suite.within-inferred", "Signature", function.Inferred), nil
	}
	m := p.Manifest
	m.Lab.Function = &problem.Function{Signature: function.Signature}
	if p.Task, err = catalog.Open(m, svc.tools()); err == nil {
		p.Families = p.Task.(problem.Generator).Families()
	}
	return p, message.New("suite.within-written"), err
}

type generatedSuite struct {
	tests []bundle.Test
	// families has each test's.
	families []string
	leftOut  []message.Message
}

// generateSuite follows the plan, and says why it leaves a test out. It refuses if it can make none.
func generateSuite(ctx context.Context, p problemset.View, seed uint64) (suite generatedSuite, err error) {
	needsSample := !slices.ContainsFunc(p.Manifest.Tests, func(t problem.ManifestTest) bool { return t.Sample })
	made, room := map[blob.Hash]bool{}, maxSuiteBytes
	for i, planned := range planSuite(p) {
		var input []byte
		for attempt := range suiteAttempts {
			if input, err = fairInput(ctx, p.Task, planned, seed+uint64(i*suiteAttempts+attempt)); !errors.As(err, new(message.Message)) {
				break
			}
		}
		if err == nil && len(input) > room {
			err = message.New("suite.too-large", "LimitMiB", maxSuiteBytes>>20)
		}
		if errors.As(err, new(message.Message)) {
			suite.leftOut = append(suite.leftOut, message.New("suite.left-out", "Name", planned.name, "Cause", err))
			continue
		} else if err != nil {
			return suite, err
		}
		if hash := blob.Sum(input); !made[hash] {
			sample := needsSample && planned.name == "small-"+p.SuiteFamilies()[0].Name
			suite.tests = append(suite.tests, bundle.Test{Name: planned.name, Sample: sample, Input: new(bundle.TextUpload("", string(input)).File())})
			suite.families, made[hash], room = append(suite.families, planned.family), true, room-len(input)
		}
	}
	if len(suite.tests) == 0 {
		return suite, suite.leftOut[0]
	}
	return suite, nil
}

// fairInput generates an input, and refuses it unless it is valid and the right solutions agree on it.
func fairInput(ctx context.Context, task problem.Problem, planned plannedTest, seed uint64) ([]byte, error) {
	input, err := task.(problem.Generator).Generate(ctx, planned.family, seed, planned.size)
	if err != nil {
		return nil, err
	}
	answer, err := problem.Answer(ctx, task.(problem.Solver), input)
	if checker, ok := task.(problem.CrossChecker); ok && err == nil {
		err = checker.CrossCheck(ctx, task.Suite().FreshCase(input, answer))
	}
	return input, err
}

// trySolutions grades the reference and the known wrong solutions on a preview's tests alone.
func (svc *Service) trySolutions(ctx context.Context, preview *TestPreview) error {
	m := preview.Problem.Manifest
	m.Tests, m.Groups, m.Scoring = nil, nil, nil
	for _, test := range preview.Tests {
		m.Tests = append(m.Tests, problem.ManifestTest{Name: test.Name, Input: test.Hash, Answer: test.AnswerHash})
	}
	task, err := catalog.Open(m, svc.tools())
	if err != nil {
		return err
	}
	// The reference has answered under a longer limit, so it may yet be too slow.
	reference, err := firstCatch(ctx, svc.tools(), m, task, *m.Reference)
	if reference.Test != "" {
		preview.Notices = append(preview.Notices, message.New("suite.reference-fails", "Name", reference.Test, "Verdict", reference.Verdict))
	}
	began := time.Now()
	for _, example := range m.Examples {
		if err != nil || !example.Expected.Wrong() {
			continue
		}
		catch := Catch{NotRun: message.New("suite.no-time")}
		if time.Since(began) < catchingTime {
			catch, err = firstCatch(ctx, svc.tools(), m, task, example.Program)
		}
		catch.Example = example
		preview.Catches = append(preview.Catches, catch)
	}
	return cmp.Or(err, ctx.Err())
}

func firstCatch(ctx context.Context, tools custom.Tools, m problem.Manifest, task problem.Problem, solution program.Program) (Catch, error) {
	compiled, err := tools.CompileSolution(ctx, solution, m)
	if refusal, refused := errors.AsType[message.Message](importer.WhyNot(solution, err)); refused {
		return Catch{NotRun: refusal}, nil
	} else if err != nil {
		return Catch{}, err
	}
	defer compiled.Close()
	graded, err := compiled.Grade(ctx, task, grade.Options{})
	failed, _ := graded.FirstFailure()
	return Catch{Test: failed.Name, Verdict: failed.Verdict}, err
}
