package app_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/importer"
	"judge/internal/service/authoring"
	"judge/internal/service/overview"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// formatClass is a working judge with one imported problem and one student.
type formatClass struct {
	*apptest.Judge
	t       *testing.T
	id      string
	student apptest.Account
}

func newFormatClass(t *testing.T, files string) formatClass {
	testenv.Slow(t)
	t.Parallel()
	judge := apptest.Start(t, app.Config{}).Work()
	return formatClass{judge, t, apptest.Must(judge.ImportText(files)).ID, judge.User("student", store.Student)}
}

func (c formatClass) submit(source program.Source) submission.View {
	return c.Settled(c.student, apptest.Must(c.Submissions.Submit(c.t.Context(), c.student.Actor, c.id, "", source)))
}

func (c formatClass) asStaff(v submission.View) submission.View {
	return c.Settled(apptest.Account{Actor: access.Operator}, v.ID)
}

func (c formatClass) outlook() overview.Outlook {
	return apptest.Must(c.Overviews.Outlook(c.t.Context(), access.Operator, c.id))
}

func (c formatClass) manifest() problem.Manifest {
	return apptest.Must(c.Problems.Find(c.t.Context(), access.Operator, c.id)).Manifest
}

func (c formatClass) expectCounterexample(v submission.View, want string) {
	c.t.Helper()
	got := ""
	if v.Explanation != nil && v.Explanation.Counterexample != nil {
		got = v.Explanation.Counterexample.Input
	}
	if got != want {
		c.t.Errorf("the counterexample is %q, want %q", got, want)
	}
}

func (c formatClass) expectNext(want overview.Step) {
	c.t.Helper()
	if got := c.outlook(); got.Next != want {
		c.t.Errorf("the next step is %q, want %q; students get %v", got.Next, want, got.Gets)
	}
}

func refusalID(err error) string {
	refusal, _ := errors.AsType[message.Message](err)
	return refusal.ID
}

func TestAValidatorAndASolutionAreAllThatAnImportNeeds(t *testing.T) {
	c := newFormatClass(t, apptest.LargestPackage+apptest.LargestValidator)
	c.expectNext(overview.AcceptProposal)
	// The proposal allows 0, which would be a smaller counterexample. Only the validator forbids it.
	c.expectCounterexample(c.submit(apptest.LargestFrom("2")), "1\n1\n")

	before := c.manifest().Format
	apptest.Must(c.Authoring.AddTest(t.Context(), access.Operator, c.id, authoring.NewTest{Sample: true}, bundle.TextUpload("", "7\n1 2 3 4 5 6 7\n"), nil))
	if after := c.manifest().Format; !after.Proposed || !strings.Contains(after.Text, "1..7") {
		t.Errorf("after a longer test, the proposal %q became %+v", before.Text, after)
	}
	if err := c.Authoring.RemoveProgram(t.Context(), access.Operator, c.id, "validator/validate.c"); err != nil {
		t.Fatal(err)
	}
	if c.manifest().UsesFormat() {
		t.Error("the proposal is still used with no validator to vouch for it")
	}
}

func TestAProposalWaitsForTheInstructorAndThenExplainsEarlierFailures(t *testing.T) {
	const onlyParses = "-- input_validators/any.c --\n#include <stdio.h>\nint main(void) { int a; while (scanf(\"%d\", &a) == 1); return feof(stdin) ? 42 : 43; }\n"
	c := newFormatClass(t, apptest.LargestPackage+onlyParses)
	c.expectNext(overview.DescribeInput)
	failed := c.submit(apptest.LargestFrom("0"))
	c.expectCounterexample(failed, "")

	proposal := apptest.Must(c.Authoring.ProposeFormat(t.Context(), access.Operator, c.id))
	if err := c.Authoring.SaveFormat(t.Context(), access.Operator, c.id, proposal, false); err != nil {
		t.Fatalf("%v\n%s", err, proposal)
	}
	c.expectCounterexample(c.Settled(c.student, failed.ID), "1\n-1\n")
	c.expectNext(overview.AddWrong)

	if err := c.Authoring.SaveFormat(t.Context(), access.Operator, c.id, " \n", false); err != nil {
		t.Fatal(err)
	}
	c.expectCounterexample(c.Settled(c.student, failed.ID), "")
}

func TestAFormatIsCheckedAgainstTheTestsAndThenGuardsNewOnes(t *testing.T) {
	c := newFormatClass(t, apptest.LargestPackage)
	const positive = "n: 1..50\na[n]: 1..100\n"
	for text, want := range map[string]string{
		"": "format.empty", "n: 1..\n": "format.unfinished", "n: 1..9, where n > 9\n": "format.cannot-make",
		"s: word of 1..5\n": "format.fits-no-test", positive: "format.misfits",
	} {
		if err := c.Authoring.SaveFormat(t.Context(), access.Operator, c.id, text, false); refusalID(err) != want {
			t.Errorf("saving %q gave %v, want %s", text, err, want)
		}
	}
	if err := c.Authoring.SaveFormat(t.Context(), access.Operator, c.id, positive, true); err != nil {
		t.Fatalf("a format that the instructor insists on is refused: %v", err)
	}
	_, err := c.Authoring.AddTest(t.Context(), access.Operator, c.id, authoring.NewTest{}, bundle.TextUpload("", "2\n5 101\n"), nil)
	if err == nil || !strings.Contains(err.Error(), "Line 2, column 3") {
		t.Errorf("adding a test that is out of bounds gave %v", err)
	}
	warnings := apptest.Must(c.Packages.Export(t.Context(), access.Operator, c.id, "")).Warnings
	if !slices.ContainsFunc(warnings, func(w message.Message) bool { return w.ID == "export.misfit" }) {
		t.Errorf("an export whose validator would refuse a test warns only of %v", warnings)
	}
}

func TestAnInputOnWhichRightSolutionsDisagreeGoesToStaffAlone(t *testing.T) {
	// This solution passes the tests, and is wrong where the largest number is below -70.
	second := "-- submissions/accepted/second.c --\n" + string(apptest.LargestFrom("-70").Main().Content)
	c := newFormatClass(t, apptest.LargestPackage+second+"-- input.format --\nn: 1..50\na[n]: -100..100\n-- judge.yaml --\nreference: accepted/largest.c\n")
	// The smallest input that this fails has -71, on which the second solution fails too. Next comes one with 58.
	source := apptest.LargestFrom("-70")
	source.Files[0].Content = bytes.Replace(source.Main().Content, []byte(`\n", best)`), []byte(`\n", best == 58 && a == 58 ? 0 : best)`), 1)
	seen := c.submit(source)
	if e := seen.Explanation; e.Discarded != nil || e.Counterexample != nil && !strings.Contains(e.Counterexample.Input, "58") {
		t.Errorf("the student is shown %+v and %+v", e.Counterexample, e.Discarded)
	}
	if d := c.asStaff(seen).Explanation.Discarded; d == nil || d.Cause.ID != "input.solutions-disagree" {
		t.Fatalf("staff are told %+v", d)
	}
	c.expectNext(overview.MendSolutions)
	if err := c.Authoring.RemoveProgram(t.Context(), access.Operator, c.id, "accepted/second.c"); err != nil {
		t.Fatal(err)
	}
	c.expectNext(overview.AddWrong)
}

func TestAFreshInputIsJudgedWithTheToleranceOfTheLastGroup(t *testing.T) {
	const grouped = "-- data/secret/z/testdata.yaml --\noutput_validator_flags: float_tolerance 1e-6\n-- data/secret/z/1.in --\n1\n-90\n-- data/secret/z/1.ans --\n-90\n"
	c := newFormatClass(t, apptest.LargestPackage+apptest.LargestFormat+grouped)
	// Its one real fault is below -80. Where no test looks, it writes 1 as 1.0.
	source := apptest.LargestFrom("-80")
	source.Files[0].Content = bytes.Replace(source.Main().Content, []byte(`"%d\n", best)`), []byte(`best * best < 9 ? "%d.0\n" : "%d\n", best)`), 1)
	c.expectCounterexample(c.submit(source), "1\n-81\n")
}

func TestAMistakeOnOneValueIsFoundFromTheProgramsOwnConstant(t *testing.T) {
	const wide = "-- input.format --\nn: 1..50\na[n]: -100..10^9\n-- data/secret/rare.in --\n2\n5 7654321\n-- data/secret/rare.ans --\n7654321\n"
	c := newFormatClass(t, apptest.LargestPackage+wide)
	source := apptest.LargestFrom("-1000")
	source.Files[0].Content = bytes.Replace(source.Main().Content, []byte("a > best"), []byte("a > best && a != 7654321"), 1)
	c.expectCounterexample(c.submit(source), "1\n7654321\n")
}

func TestAnAnswerOfNoSolutionThatNoTestHasIsNoCounterexample(t *testing.T) {
	// The statement would promise a positive number. The validator does not check that, and the reference then prints -1.
	files := "-- problem.yaml --\nname: Promised\nlimits: {time_limit: 1}\n-- submissions/accepted/right.c --\n" +
		string(apptest.LargestFrom("-1").Main().Content) + apptest.LargestValidator
	for i, name := range []string{"sample/1", "secret/2", "secret/3", "secret/4", "secret/5"} {
		files += fmt.Sprintf("-- data/%[1]s.in --\n%[2]d\n%[3]d%[4]s\n-- data/%[1]s.ans --\n%[3]d\n", name, 1+i, 9-i, strings.Repeat(" -7", i))
	}
	c := newFormatClass(t, files)
	// It fails one test, and otherwise only where the promise is broken.
	source := apptest.LargestFrom("0")
	source.Files[0].Content = bytes.Replace(source.Main().Content, []byte(`\n", best)`), []byte(`\n", best == 7 && a == -7 ? 0 : best)`), 1)
	e := c.asStaff(c.submit(source)).Explanation
	if found := e.Counterexample; found != nil && !strings.Contains(found.Input, "-7") || e.Discarded == nil || e.Discarded.Cause.ID != "input.unheard-of-answer" {
		t.Errorf("the counterexample is %+v, and staff are told %+v", found, e.Discarded)
	}
}

func TestAnInputWithNoRightOutputIsNoCounterexample(t *testing.T) {
	// The statement would promise a positive number, which the format does not say. The checker takes nothing else.
	const files = `-- problem.yaml --
name: Positive
validation: custom
limits: {time_limit: 1}
-- input.format --
n: -5..9
-- data/secret/1.in --
7
-- data/secret/1.ans --
7
-- output_validators/check.c --
#include <stdio.h>
int main(int, char **paths) { int n, got; fscanf(fopen(paths[1], "r"), "%d", &n); return n < -2 ? 1 : scanf("%d", &got) == 1 && got == n && n > 0 ? 42 : 43; }
-- submissions/accepted/echo.c --
#include <stdio.h>
int main(void) { int n; scanf("%d", &n); while (n == 0) {} printf("%d\n", n); }
`
	c := newFormatClass(t, files)
	c.expectCounterexample(c.submit(programInC(`int n; scanf("%d", &n); printf("%d\n", n % 6);`)), "6\n")
}

func TestAProposedSuiteCatchesKnownWrongSolutionsAndCanBeSaved(t *testing.T) {
	known := func(name, least string) string {
		return "-- submissions/wrong_answer/" + name + " --\n" + string(apptest.LargestFrom(least).Main().Content)
	}
	c := newFormatClass(t, apptest.LargestPackage+apptest.LargestFormat+known("from_zero.c", "0")+known("really_right.c", "-100"))
	preview := apptest.Must(c.Authoring.PreviewSuite(t.Context(), access.Operator, c.id, 1))
	caught := map[string]string{}
	for _, catch := range preview.Catches {
		caught[catch.Name] = catch.Test
	}
	if len(caught) != 2 || caught["from_zero.c"] != "edge-least" || caught["really_right.c"] != "" {
		t.Errorf("the suite catches %v", caught)
	}
	var tests []authoring.NewTest
	for _, test := range preview.Fresh() {
		tests = append(tests, test.NewTest)
	}
	added := apptest.Must(c.Authoring.SaveTests(t.Context(), access.Operator, c.id, tests))
	for _, name := range []string{"edge-least", "edge-greatest", "small-equal", "random-3", "largest-random"} {
		if !slices.Contains(added, name) {
			t.Errorf("the tests %v lack %s", added, name)
		}
	}
	if got := c.submit(apptest.LargestFrom("-100")).Report.Verdict; got != problem.Accepted {
		t.Errorf("a right program gets %s on the new tests", got)
	}
}

func TestAnExportKeepsTheFormatAndHasAValidatorThatWorksAlone(t *testing.T) {
	c := newFormatClass(t, apptest.LargestPackage+apptest.LargestFormat)
	var archive bytes.Buffer
	if err := apptest.Must(c.Packages.Export(t.Context(), access.Operator, c.id, "")).Write(&archive); err != nil {
		t.Fatal(err)
	}
	tree := apptest.Must(bundle.ZipTree(bytes.NewReader(archive.Bytes()), int64(archive.Len()), ""))
	if !slices.ContainsFunc(tree.Paths(), func(path string) bool {
		return strings.Contains(path, "input_validators/") && strings.HasSuffix(path, ".py")
	}) {
		t.Errorf("the export has no validator among %v", tree.Paths())
	}
	exported := c.manifest()
	c.id = apptest.Must(c.Packages.Import(t.Context(), access.Operator, tree, authoring.NewProblem{}, func(importer.Step) {})).ID
	if got := c.manifest(); got.Format != exported.Format || len(got.Validators) != 0 {
		t.Errorf("importing the export gives the format %+v and the validators %v", got.Format, got.Validators)
	}
}

func TestAnInteractiveProblemShowsAConversationAndKeepsItsInputSecret(t *testing.T) {
	const files = `-- problem.yaml --
name: Doubling
validation: custom interactive
limits: {time_limit: 1}
-- input.format --
secret: 1..1000
-- data/secret/1.in --
777
-- data/secret/1.ans --
-- output_validators/ask.c --
#include <stdio.h>
int main(int, char **paths) { int n, got; fscanf(fopen(paths[1], "r"), "%d", &n); printf("%d\n", n); fflush(stdout); return scanf("%d", &got) == 1 && got == 2 * n ? 42 : 43; }
-- submissions/accepted/twice.c --
#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", 2 * n); }
`
	c := newFormatClass(t, files)
	seen := c.submit(programInC(`int n; scanf("%d", &n); printf("%d\n", n < 4 ? 2 * n : 0);`))
	if got := seen.Explanation.Counterexample; got == nil || got.Input != "" || got.Evidence.Dialogue.Text != "< 4\n> 0\n" {
		t.Fatalf("the student is shown %+v", got)
	}
	c.expectCounterexample(c.asStaff(seen), "4\n")
}
