package web

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/service/oidc"
)

// startRealProvider runs npm's oidc-provider, and gives its issuer.
func startRealProvider(t *testing.T, redirect string) string {
	node := testenv.Tool(t, "node")
	if !slices.ContainsFunc(filepath.SplitList(os.Getenv("NODE_PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "oidc-provider"))
		return err == nil
	}) {
		testenv.Missing(t, "npm's oidc-provider in NODE_PATH")
	}
	var complaints bytes.Buffer
	command := exec.Command(node, "testdata/oidc-provider.cjs", redirect)
	command.Stderr = &complaints
	input, output := apptest.Must(command.StdinPipe()), apptest.Must(command.StdoutPipe())
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		input.Close()
		if err := command.Wait(); err != nil || t.Failed() {
			t.Errorf("the provider ended with %v, and said:\n%s", err, &complaints)
		}
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if issuer, ok := strings.CutPrefix(lines.Text(), "issuer "); ok {
			return issuer
		}
	}
	t.Fatal("the provider did not start")
	return ""
}

// logIn goes through the provider's pages for someone who has not used the judge in its present session.
func (b *browser) logIn(login string) {
	b.t.Helper()
	b.fill("[name=login]", login, "[name=password]", "any")
	b.follow(".login-submit")
	b.wait("[name=prompt][value=consent]")
	b.follow(".login-submit")
}

func TestSigningInAtARealProvider(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	judge := apptest.Start(t, app.Config{})
	b := openBrowser(t, judge)
	b.server.config.OIDC = apptest.Must(oidc.New(oidc.Config{
		Issuer: startRealProvider(t, b.origin+OIDCCallbackPath), ClientID: "judge", ClientSecret: "a secret: 100% +", Scopes: []string{"email", "profile"},
	}))
	var kim string

	b.step("the first instructor sets up the course", func() {
		b.visit("/setup/" + apptest.Must(judge.Courses.SetupSecret(t.Context())))
		b.lookInBothLanguages("oidc-setup")
		b.fill("[name=course]", "Algorithms")
		b.click("#campus")
		b.logIn("teacher")
		b.expect("a.me", "teacher of the campus")
		b.expect(".brand", "Algorithms")
		kim = apptest.Must(judge.Courses.AddPerson(t.Context(), access.Operator, store.User{
			Account: store.Account{Name: "kim", FullName: "Kim Minji", Email: "Kim@example.edu"}, Enrolment: store.Enrolment{Role: store.Student, Active: true},
		}, ""))
		b.visit("/people")
		b.lookInBothLanguages("oidc-people")
	})
	b.step("after signing out, the provider asks who is there", func() {
		b.follow("[action='/signout'] button")
		b.expect("#still-signed-in a", "Sign out there")
		b.lookInBothLanguages("oidc-signin")
		b.visit("/account")
		b.click("#campus")
		b.logIn("stranger")
		b.expect("#outcome", "No course here has stranger@example.edu", "stranger of the campus")
		b.lookInBothLanguages("oidc-stranger")
	})
	b.step("another account is on the roster, and goes on to the page asked for", func() {
		b.click("#another")
		b.logIn("kim")
		b.expect("#identities", "Campus account")
		b.expect("a.me", "Kim Minji")
		b.lookInBothLanguages("oidc-account")
	})
	b.step("a form outlives its session", func() {
		b.fill("[name=label]", "my laptop")
		tie := apptest.Must(judge.Accounts.Identities(t.Context(), access.Operator, "kim"))[0]
		if err := judge.Accounts.Disconnect(t.Context(), access.Operator, "kim", tie); err != nil {
			b.t.Fatal(err)
		}
		b.follow("[action='/account/tokens'] button")
		b.click("#campus")
		b.wait("#resume")
		b.lookInBothLanguages("oidc-resume")
		b.follow("#resume button")
		b.expect("[name=label]", "my laptop")
	})
	if takesScreenshots() {
		b.visit("/join?code=" + apptest.Must(judge.Courses.Summary(t.Context(), access.Operator)).JoinCode)
		b.lookInBothLanguages("oidc-join")
		b.visit("/signin/link/" + apptest.Must(judge.Accounts.OperatorsLink(t.Context(), "teacher@example.edu")))
		b.lookInBothLanguages("oidc-link")
		b.follow("main button")
		b.visit("/people/" + kim)
		b.lookInBothLanguages("oidc-person")
		b.lookAtOwnTies(judge)
		b.lookAtColleagues(judge)
	}
}

func (b *browser) lookAtOwnTies(judge *apptest.Judge) {
	password := apptest.Must(judge.Accounts.ResetPassword(b.t.Context(), access.Operator, "teacher@example.edu", false)).Password
	b.visit("/signin?next=/account")
	b.fill("[name=name]", "teacher@example.edu", "[name=password]", password)
	b.follow("[action='/signin'] button")
	b.lookInBothLanguages("oidc-own-ties")
	b.follow("[action='/account/disconnect'] button")
	b.lookInBothLanguages("oidc-connect")
	b.fill("[action='/oidc/start'] [name=current]", "wrong")
	b.follow("#connect")
	b.look("oidc-wrong-password")
}

func (b *browser) lookAtColleagues(judge *apptest.Judge) {
	for _, name := range []string{"minsu1", "minsu2"} {
		student := store.User{Account: store.Account{Name: name, FullName: "Kim Minsu"}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}
		apptest.Must(judge.Courses.AddPerson(b.t.Context(), access.Operator, student, course.SeparateAccount))
	}
	colleague := judge.User("colleague", store.Instructor)
	b.visit("/people")
	b.lookInBothLanguages("oidc-unmatchable")
	b.visit("/people/" + colleague.ID)
	b.lookInBothLanguages("oidc-staff")
	apptest.Must(judge.Accounts.ResetPassword(b.t.Context(), access.Operator, "colleague", false))
	b.follow("#identities button")
	b.look("oidc-stale-removal")
}
