package similarity_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/signature"
	"judge/internal/judging/catalog"
	"judge/internal/judging/function"
	"judge/internal/service/authoring"
	"judge/internal/service/similarity"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func TestACopyThatWasLaterRewrittenIsFound(t *testing.T) {
	c := newClass(t)
	c.hand("ann", written(1), "bob", written(2), "bob", apptest.Disguised(written(1)), "bob", written(3), "bob", written(3), "ann", written(1)+"// Done.\n")
	c.hand("teacher", written(1), "cy", "// Nothing yet.\n")
	r := c.check()
	c.expectStandingOut(r, "ann+bob")
	if r.Students != 9 || r.Compared != 11 || r.Repeated != 1 || r.Empty != 1 {
		t.Errorf("got %d students and %+v; want 9, with 11 compared, 1 repeated and 1 empty", r.Students, r.SimilarityCounts)
	}
	e := c.evidence("bob", "ann")
	if ann, bob := e.Programs[0], e.Programs[1]; ann.Attempt != 1 || bob.Attempt != 2 || bob.Attempts != 4 || len(e.Passages) == 0 {
		t.Errorf("got attempt %d and attempt %d of %d, with %d passages; want ann's first and bob's second of 4", ann.Attempt, bob.Attempt, bob.Attempts, len(e.Passages))
	}
	c.hand("dee", written(4), "teacher", written(5))
	if since := c.result().Since; since != 1 {
		t.Errorf("%d submissions count as new, want only the student's", since)
	}
}

func TestWhereRoomIsShortTheRewrittenCopyIsAmongTheAttemptsThatAreCompared(t *testing.T) {
	c := newClass(t)
	// Ann makes small edits. Bob pastes her program, and replaces it with his own a few lines at a time.
	for edits := range 4 {
		c.hand("ann", written(1)+strings.Repeat("int x;\n", edits))
	}
	copied, own := strings.SplitAfter(written(1), "\n"), strings.SplitAfter(written(2), "\n")
	for replaced := 0; replaced <= 36; replaced += 6 {
		c.hand("bob", strings.Join(own[:replaced], "")+strings.Join(copied[replaced:], ""))
	}
	for _, limit := range []struct{ attempts, programs, compared int }{{2, 100, 10}, {10, 9, 9}, {10, 5, 9}} {
		similarity.LimitTo(c.Similarity, limit.attempts, limit.programs, 1<<20)
		r := c.check()
		c.expectStandingOut(r, "ann+bob")
		if bob := c.evidence("ann", "bob").Programs[1]; bob.Attempt != 1 || r.Compared != limit.compared || r.Compared+r.Surplus != 17 {
			t.Errorf("under the limits %+v, got bob's attempt %d and the counts %+v", limit, bob.Attempt, r.SimilarityCounts)
		}
	}
}

func TestWhatStudentsWereGivenIsLeftOut(t *testing.T) {
	c := newClass(t)
	c.problem = c.EchoProblem("Lab")
	give := func(purpose authoring.FilePurpose, path, text string) {
		c.must(c.Authoring.AddLabFiles(t.Context(), c.teacher, c.problem, purpose, program.SingleFile(path, "c", []byte(text))))
	}
	// Each is in the programs of only two students, so it is not discounted as common.
	older, newer, included := apptest.Functions(1, 8), apptest.Functions(2, 8), apptest.Functions(3, 8)
	give(authoring.StarterFiles, "main.c", older)
	give(authoring.StarterFiles, "main.c", newer)
	give(authoring.IncludedFiles, "helpers.c", included)
	c.add(apptest.Bystanders(6)...)
	for i, given := range []string{older, older, newer, newer, included, included} {
		c.hand(fmt.Sprint("starter", i), given+apptest.Functions(10+i, 1))
	}
	c.hand("ann", older+written(4), "bob", older+written(4))
	c.expectStandingOut(c.check(), "ann+bob")
	if passages := c.evidence("ann", "bob").Passages; len(passages) == 0 || passages[0].A.First < strings.Count(older, "\n") {
		t.Errorf("the passages are %v, want them to start after the starter's %d lines", passages, strings.Count(older, "\n"))
	}

	if e, files := c.evidence("ann", "bob"), c.result().Given.Files; len(e.Programs[0].Given) == 0 || !slices.Equal(files, []string{"helpers.c", "main.c"}) {
		t.Errorf("ann's starter lines are %v, and the files that are left out %q", e.Programs[0].Given, files)
	}
}

func TestOfVersionsAfterTheLastSubmissionOnlyTheCurrentStarterIsLeftOut(t *testing.T) {
	c := newClass(t)
	c.problem = c.EchoProblem("Lab")
	skeleton := apptest.Functions(9, 8)
	c.add(apptest.Bystanders(6)...)
	c.hand("ann", skeleton+apptest.Functions(1, 1), "bob", skeleton+apptest.Functions(2, 1), "cy", written(4), "dee", written(4))
	c.expectStandingOut(c.check(), "ann+bob", "cy+dee")

	files := func(text string) problem.FilesByLanguage {
		return problem.FilesByLanguage{"c": apptest.Must(catalog.Put(apptest.Must(blob.Open(filepath.Join(c.Dir, app.FilesName))).Put).Program(apptest.InC(text))).Files}
	}
	revise := func(lab problem.Lab) {
		c.write(func(q store.Queries) error {
			manifest := apptest.Must(q.Manifest(c.problem, 1))
			manifest.Lab = lab
			_, err := q.AddVersion(c.problem, manifest, message.New("change.created"), c.Now().Add(time.Hour))
			return err
		})
	}
	revise(problem.Lab{Starter: files(written(4))})
	if len(c.evidence("cy", "dee").Passages) == 0 {
		t.Error("a starter that is newer than the check hides the passages of its pair")
	}
	revise(problem.Lab{Starter: files(skeleton), Included: files(written(4))})
	r := c.check()
	if c.expectStandingOut(r, "cy+dee"); len(r.Given.Files) != 0 || !slices.Equal(r.Given.Late, []string{"main.c"}) {
		t.Errorf("the result tells of %+v, want only the late main.c", r.Given)
	}
}

const hello = "#include <stdio.h>\nint main() {\n    printf(\"Hello, World!\\n\");\n    return 0;\n}\n"

func TestATrivialAttemptNeitherMasksNorCrowdsOutACopy(t *testing.T) {
	c := newClass(t)
	c.hand("ann", hello, "bob", hello)
	if c.check(); !c.evidence("ann", "bob").Short {
		t.Error("a pair of hello worlds is not marked as short")
	}
	c.dismiss("ann", "bob", "Hello world")
	for i := range 2 * similarity.PairsPerStudent {
		c.hand(fmt.Sprint("greeter", i), hello)
	}
	c.hand("ann", written(1), "bob", apptest.Disguised(written(1))+"int q(int a) { return a + 7; }")
	c.check()
	if e := c.evidence("ann", "bob"); !e.StandsOut || !e.Returned || e.Short || e.Programs[0].Attempt != 2 || e.Programs[1].Attempt != 2 {
		t.Errorf("the pair is %+v, want the second attempts, listed again", e.Pair)
	}
}

func TestEachSideHasItsOwnShare(t *testing.T) {
	c := newClass(t)
	c.hand("bob", written(2)+written(1)+written(3), "ann", written(1))
	c.check()
	if e := c.evidence("ann", "bob"); e.B.Student.Name != "ann" || e.B.Share < 0.95 || e.A.Share < 0.25 || e.A.Share > 0.45 {
		t.Errorf("%s have the shares %.2f and %.2f, want a third of bob's and all of ann's", namesOf(e.A, e.B), e.A.Share, e.B.Share)
	}
}

func TestTheStarterOfAFunctionProblemIsLeftOut(t *testing.T) {
	c := newClass(t)
	const text = "total(numbers: list[int], limit: int) -> long\nlongest(words: list[string], least: int, most: int) -> string"
	c.problem = c.EchoProblem("Functions")
	c.write(func(q store.Queries) error {
		manifest := apptest.Must(q.Manifest(c.problem, 1))
		manifest.Lab.Function = &problem.Function{Signature: text}
		_, err := q.AddVersion(c.problem, manifest, message.New("change.created"), c.Now())
		return err
	})
	starter := function.Starter(apptest.Must(signature.Parse(text)), "java")
	c.add(append(apptest.Bystanders(4), apptest.HandedIn{Name: "ann", Source: starter}, apptest.HandedIn{Name: "bob", Source: starter})...)
	c.expectStandingOut(c.check())
}

func TestAProgramOfSeveralFilesMatchesOneThatHasThemTogether(t *testing.T) {
	c := newClass(t)
	c.add(apptest.HandedIn{Name: "ann", Source: program.Source{Language: "c", Files: []program.File{
		{Path: "main.c", Content: []byte(written(1))}, {Path: "logo.png", Content: []byte("\x89PNG\x00\x00\x00\x01")}, {Path: "src/more.c", Content: []byte(written(2))},
	}}})
	c.hand("bob", apptest.Disguised(written(2)+written(1)))
	c.expectStandingOut(c.check(), "ann+bob")
	matched := map[string]bool{}
	for _, passage := range c.evidence("ann", "bob").Passages {
		matched[passage.A.Path] = true
	}
	if !matched["main.c"] || !matched["src/more.c"] {
		t.Errorf("the passages are in %v, want both of ann's files of code", matched)
	}
}

func TestALargeGroupLeavesRoomForOtherPairs(t *testing.T) {
	c := newClass(t)
	var group []apptest.HandedIn
	for i := range 20 {
		group = append(group, apptest.HandedIn{Name: fmt.Sprint("member", i), Source: apptest.InC(written(1))})
	}
	c.add(append(group, apptest.Bystanders(80)...)...)
	c.hand("ann", written(2), "bob", written(2))
	r := c.check()
	if len(r.Groups) != 1 || len(r.Groups[0].Members) != 20 || r.StandingOut > 20*similarity.PairsPerStudent+1 || r.UnlistedPairs == 0 {
		t.Errorf("got %d groups, %d pairs that stand out and %d unlisted; want one of 20, with some of its 190 pairs", len(r.Groups), r.StandingOut, r.UnlistedPairs)
	}
	c.evidence("ann", "bob")
	last := c.report(c.teacher, similarity.Filter{Page: 999}).Result
	if last.Filter.Page != r.Pages || r.Pages < 2 || last.Pairs[len(last.Pairs)-1].Rank != r.Open {
		t.Errorf("page 999 gave page %d of %d, which does not end with pair %d", last.Filter.Page, r.Pages, r.Open)
	}
}
