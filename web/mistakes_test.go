package web

import (
	"net/http"
	"net/url"
	"strconv"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const (
	namedSolution = "wrong_answer/turn-order.c"
	mistakeAt     = builtIn + "/mistake?solution=" + namedSolution
	squaresIt     = `printf("%d\n", n * n);`
)

// groupedSubmission gives the built-in problem a student's wrong program that can be named, with no worker.
func (r *room) groupedSubmission(name, fingerprint string) string {
	id := apptest.Must(r.Submissions.Submit(r.t.Context(), r.User(name, store.Student).Actor, "expansion", "", anySource))
	finishNext(r.t, r.Judge, false, wrong)
	finishNext(r.t, r.Judge, true, job.Result{Explanation: &report.Explanation{
		Counterexample: explained.Explanation.Counterexample, Behaviour: &report.Behaviour{Failures: fingerprint, Fingerprint: fingerprint},
	}})
	return id
}

func (r *room) nameMistake(name string) {
	r.must(r.Authoring.NameMistake(r.t.Context(), access.Operator, "expansion", namedSolution, authoring.Wording{Name: name, Hint: "A hint."}))
}

func (d doubling) classmate(name string) visitor {
	return visitor{d.teacher.server, d.User(name, store.Student)}
}

func (d doubling) mistakeOf(id string) string {
	if found := d.Settled(d.teacher.who, id).Explanation; found != nil && found.Diagnosis != nil {
		return found.Diagnosis.Name
	}
	return ""
}

func TestNamingAGroupReachesItsMembersAndEveryoneLater(t *testing.T) {
	t.Parallel()
	d := startDoubling(t)
	d.Work()
	d.equip(doubles)
	first := d.Settled(d.teacher.who, apptest.Must(d.Submissions.Submit(t.Context(), d.student.who.Actor, "doubling", "",
		program.SingleFile("student-hw1.c", "", []byte(readingProgram(squaresIt+" /* A PRIVATE REMARK */")))))).ID
	twin := d.classmate("twin")
	second, other := d.judged(twin, `int s = n; printf("%d", s *= n);`).ID, d.judged(d.classmate("other"), printsZero).ID

	class := apptest.Must(d.Overviews.Of(t.Context(), access.Operator, "doubling"))
	if len(class.Groups) != 2 || len(class.Groups[0].Members) != 2 || class.Groups[0].Example.Input != "1\n" {
		t.Fatalf("the groups are %+v", class.Groups)
	}
	assistant := visitor{d.teacher.server, d.User("assistant", store.Assistant)}
	assistant.get(doublingPath+"/class").expect(t, http.StatusOK, "behave alike", "print the same on every input").lacks(t, "Name this mistake")

	const hint = "Twice is not <b>squared</b>.\r\nAdd it to itself."
	name := func() reply {
		return d.teacher.post(doublingPath+"/class", "submission", first, "name", "Squares it", "hint", hint)
	}
	name().expect(t, http.StatusSeeOther)
	twin.get("/submissions/"+second).expect(t, http.StatusOK, "Squares it", "not &lt;b&gt;squared&lt;/b&gt;.\nAdd it").lacks(t, "A PRIVATE REMARK")
	twin.get("/api/v1/submissions/"+second).expect(t, http.StatusOK, `"squares-it"`).lacks(t, "fingerprint")
	name().expect(t, http.StatusUnprocessableEntity, "given a name meanwhile", "Add it to itself")
	if later := d.hand(d.classmate("later"), `printf("%d\n", -n * -n);`); d.mistakeOf(later) != "Squares it" || d.mistakeOf(other) != "" {
		t.Errorf("a later program has the mistake %q, and one of another group %q", d.mistakeOf(later), d.mistakeOf(other))
	}
	d.teacher.get(doublingPath+"/mistakes").expect(t, http.StatusOK, "wrong_answer/squares-it.c").lacks(t, "hw1")
	d.teacher.get(doublingPath+"/class").expect(t, http.StatusOK, "3 students", "/class/named.squares-it").lacks(t, "older version")
	d.teacher.get(doublingPath+"/class/named.squares-it").expect(t, http.StatusOK, "Squares it", "Expected")
	for _, page := range []string{"/submissions?mistake=squares-it", "/log", doublingPath + "/history"} {
		d.teacher.get(page).expect(t, http.StatusOK, "Squares it")
	}
	d.configure(func(s *authoring.Settings) { s.Feedback = problem.WithCounterexample })
	twin.get("/submissions/"+second).expect(t, http.StatusOK).lacks(t, "Squares it", "Add it")
}

func TestAProgramWhoseVerdictIsOutOfDateCannotBeNamed(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	d := startDoubling(t)
	d.Work()
	d.equip(doubles)
	failed := d.judged(d.student, squaresIt)
	if err := d.Authoring.SetComparison(t.Context(), access.Operator, "doubling", []string{"float_tolerance", "5"}); err != nil {
		t.Fatal(err)
	}
	d.teacher.post(doublingPath+"/class", "submission", failed.ID, "name", "Squares it", "hint", "A hint.").expect(t, http.StatusUnprocessableEntity, "Rejudge first")
}

func TestChangesToAMistakeReachEarlierSubmissions(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	d := startDoubling(t)
	d.Work()
	d.equip(doubles)
	id := d.judged(d.student, squaresIt).ID
	d.save("wrong_answer", `printf("%d\n", n * n + 0);`)
	const solution = "wrong_answer/main.c"
	expect := func(after, want string) {
		t.Helper()
		if got := d.mistakeOf(id); got != want {
			t.Errorf("after %s the mistake is %q, want %q", after, got, want)
		}
	}
	name := func(name string) {
		d.teacher.open(t, doublingPath+"/mistake?solution="+url.QueryEscape(solution)).with("name", name, "hint", "A hint.").submit().expect(t, http.StatusSeeOther)
	}
	name("First try")
	expect("naming it", "First try")
	name("Square")
	if view := apptest.Must(d.Submissions.Find(t.Context(), access.Operator, id, 0)); view.Explaining || view.Stale {
		t.Errorf("after a new name the submission is being explained: %t, and stale: %t", view.Explaining, view.Stale)
	}
	expect("a new name", "Square")
	named := strconv.Itoa(apptest.Must(d.Problems.Find(t.Context(), access.Operator, "doubling")).Version)

	d.teacher.post(doublingPath+"/remove-mistake", "solution", solution).expect(t, http.StatusSeeOther)
	d.student.get("/submissions/"+id).expect(t, http.StatusOK, "Expected").lacks(t, "A hint.")
	d.teacher.get(doublingPath+"/history?version="+named).expect(t, http.StatusOK, "“Square” comes back")
	d.teacher.post(doublingPath+"/restore", "version", named).expect(t, http.StatusSeeOther)
	expect("a restore", "Square")
	d.save("wrong_answer", printsZero, "path", solution)
	expect("another solution took its place", "")
}

func TestASearchThatBeganBeforeAMistakeWasNamedStartsAgain(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	id := apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "expansion", "", anySource))
	finishNext(t, r.Judge, false, wrong)
	take := func() job.Job {
		return apptest.Must(r.Queue.Take(t.Context(), job.Filter{Background: true, Languages: []string{"c"}}))
	}
	early := take()
	r.nameMistake("Turn order")
	r.must(r.Queue.Finish(t.Context(), job.Result{Ticket: early.Ticket, Explanation: explained.Explanation}))
	if apptest.Must(r.Submissions.Find(t.Context(), access.Operator, id, 0)).Explanation != nil {
		t.Fatal("a search that did not know of the mistake counts")
	}
	if named := take().Manifest.NamedExamples(); len(named) != 1 || named[0].Mistake.ID == "turn-order" {
		t.Errorf("the new search has the mistakes %+v, want one whose id is not the judge's own", named)
	}
}

func TestAnInstructorsHintComesBeforeTheBuiltInDiagnosis(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	r := newRoom(t).withTeacher()
	r.Work()
	r.nameMistake("Who moves first")
	found := r.Judged(r.teacher.who, apptest.Example(namedSolution)).Explanation.Diagnosis
	if found == nil || found.Name != "Who moves first" || found.Picture == nil {
		t.Errorf("the diagnosis is %+v, want the instructor's with the built-in picture", found)
	}
}
