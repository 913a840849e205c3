package web

import (
	"net/http"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/audit"
	"judge/internal/service/authoring"
	"judge/internal/service/submission"
	"judge/internal/value/program"
)

// doubling is a class with one published problem: read a number, and print twice that number.
// Its one test is the number 1, so that programs that are wrong on larger numbers are accepted.
type doubling struct {
	*apptest.Judge
	t                *testing.T
	teacher, student visitor
}

const doublingPath = "/problems/doubling"

// The bodies of programs for that problem. Each has read the number into n.
const (
	doubles    = `printf("%d\n", 2 * n);`
	addsOne    = `printf("%d\n", n + 1);`
	printsZero = `puts("0");`
	acceptsAll = `return 42;`
)

const printsItsSize = "#include <stdio.h>\nint main(int count, char **words) { puts(words[2]); }\n"

func readingProgram(body string) string {
	return "#include <stdio.h>\nint main(void) { int n = 0; scanf(\"%d\", &n); " + body + " }\n"
}

// startDoubling starts no worker: call Work for that.
func startDoubling(t *testing.T) doubling {
	runnertest.Shared(t, "c")
	judge := apptest.Start(t, app.Config{})
	server := apptest.Must(New(judge.App, Config{}))
	d := doubling{judge, t, visitor{server, judge.User("instructor", store.Instructor)}, visitor{server, judge.User("student", store.Student)}}
	d.create()
	d.teacher.post(doublingPath+"/publish").expect(t, http.StatusSeeOther)
	return d
}

func (d doubling) create() {
	id := apptest.Must(d.Authoring.CreateProblem(d.t.Context(), access.Operator, authoring.NewProblem{Name: "Doubling"}))
	apptest.Must(d.Authoring.AddTest(d.t.Context(), access.Operator, id, authoring.NewTest{Name: "one"}, bundle.TextUpload("", "1\n"), new(bundle.TextUpload("", "2\n"))))
}

func (d doubling) save(duty, body string, fields ...string) {
	d.t.Helper()
	d.teacher.post(doublingPath+"/program", append([]string{"duty", duty, "file@main.c", readingProgram(body)}, fields...)...).expect(d.t, http.StatusSeeOther)
}

// equip gives the problem a reference and a generator, so that failures are explained.
func (d doubling) equip(reference string) {
	d.t.Helper()
	d.save("reference", reference)
	d.teacher.post(doublingPath+"/program", "duty", "generator", "size", "4", "file@sizes.c", printsItsSize).expect(d.t, http.StatusSeeOther)
}

// configure saves the settings as change leaves them.
func (d doubling) configure(change func(*authoring.Settings)) {
	d.t.Helper()
	p := apptest.Must(d.Problems.Find(d.t.Context(), access.Operator, "doubling"))
	settings := authoring.Settings{Limits: p.Limits, Feedback: p.Feedback, Hidden: !p.Published}
	change(&settings)
	if err := d.Authoring.SaveSettings(d.t.Context(), access.Operator, p.ID, p.Version, settings); err != nil {
		d.t.Fatal(err)
	}
}

func (d doubling) hide() { d.configure(func(s *authoring.Settings) { s.Hidden = true }) }

func (d doubling) hand(who visitor, body string) string {
	return apptest.Must(d.Submissions.Submit(d.t.Context(), who.who.Actor, "doubling", "", program.SingleFile("main.c", "", []byte(readingProgram(body)))))
}

func (d doubling) judged(who visitor, body string) submission.View {
	return d.Settled(d.teacher.who, d.hand(who, body))
}

func (d doubling) strength() audit.SuiteAudit {
	return apptest.Must(d.Audits.Latest(d.t.Context(), access.Operator, "doubling"))
}

// audit starts the challenge or the verification, and gives the Test audit page once it has ended.
func (d doubling) audit(kind string) reply {
	d.t.Helper()
	d.teacher.post(doublingPath+"/"+kind).expect(d.t, http.StatusSeeOther)
	apptest.Eventually(d.t, "the "+kind+" ends", func() bool {
		s := d.strength()
		return s.Challenge.Remaining+s.Verification.Remaining == 0
	})
	return d.teacher.get(doublingPath + "/strength")
}
