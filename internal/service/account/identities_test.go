package account

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/core/store"
)

const campus = "https://login.example.edu"

// inClass runs check in a transaction on a course whose accounts have their sign-in names as their ids.
func inClass(t *testing.T, check func(store.Queries)) {
	t.Helper()
	db := testenv.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "judge.db")))
	defer db.Close()
	err := db.Write(t.Context(), func(q store.Queries) error {
		_, err := q.AddCourse(store.Course{TimeZone: "UTC"})
		for i, p := range []struct {
			name, number, email, hash string
			role                      store.Role
		}{
			{"head", "", "head@example.edu", "", store.Instructor},
			{"marker", "", "marker@example.edu", "hash", store.Assistant},
			{"new-marker", "", "new@example.edu", "", store.Assistant},
			{"kim", "0042", "Kim@Example.edu", "hash", store.Student},
			{"invited", "", "", "", store.Student},
			{"joined", "7", "other@example.edu", "hash", store.Student},
			{"twin", "007", "", "", store.Student},
			{"sean@example.edu", "", "", "", store.Student},
			{"chosen@example.edu", "", "", "hash", store.Student},
			{"kim@example.edu", "", "", "", store.Student},
			{"login@example.edu", "", "mail@example.edu", "", store.Student},
		} {
			a := store.Account{ID: p.name, Name: p.name, StudentNumber: p.number, Email: p.email, CreatedAt: time.Unix(int64(i+1), 0)}
			err = errors.Join(err, q.In(store.FirstCourse).SaveUser(store.User{Account: a, Enrolment: store.Enrolment{Role: p.role, Active: true}}, a.CreatedAt),
				q.SetPasswordHash(a.ID, p.hash), q.KeepAdministrator())
		}
		if err == nil {
			check(q)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// outcome is the account's name, the id of the refusal, or the error's text.
func outcome(a store.Account, err error) string {
	if refusal, ok := errors.AsType[message.Message](err); ok {
		return refusal.ID
	} else if err != nil {
		return err.Error()
	}
	return a.Name
}

func TestWhoIsMatched(t *testing.T) {
	inClass(t, func(q store.Queries) {
		for _, c := range []struct {
			detail      Detail
			value, want string
		}{
			{ByEmail, " kim@example.EDU", "kim"},
			{ByEmail, "\u212aim@example.edu", "not found"},
			{ByEmail, "", "not found"},
			{ByEmail, "head@example.edu", "match.staff"},
			{ByEmail, "marker@example.edu", "match.staff"},
			{ByEmail, "new@example.edu", "new-marker"},
			{ByEmail, "Sean@example.edu", "sean@example.edu"},
			{ByEmail, "chosen@example.edu", "match.chosen-name"},
			{ByEmail, "login@example.edu", "not found"},
			{ByEmail, "invited", "not found"},
			{ByStudentNumber, "42", "kim"},
			{ByStudentNumber, "000", "not found"},
			{ByStudentNumber, "7", "match.ambiguous"},
			{ByStudentNumber, "４２", store.ErrNotFound.Error()},
			{ByName, "KIM", "kim"},
			{ByName, "ｋｉｍ", store.ErrNotFound.Error()},
			{ByName, "\u212Aim", store.ErrNotFound.Error()},
			{ByName, "invited", "invited"},
			{ByName, "joined", "match.chosen-name"},
			{"", "kim", "not found"},
		} {
			if got := outcome(NewMatcher(q, campus, c.detail).Match(c.value)); got != c.want {
				t.Errorf("%s %q gives %s, want %s", c.detail, c.value, got, c.want)
			}
		}
	})
}

func TestAClaimEndsEveryEarlierWayIn(t *testing.T) {
	inClass(t, func(q store.Queries) {
		now, matcher := time.Now(), NewMatcher(q, campus, ByStudentNumber)
		kim := testenv.Must(matcher.Match("42"))
		kinds := []store.TokenKind{store.SessionToken, store.APIToken, store.InvitationToken, store.SignInToken}
		for _, kind := range kinds {
			testenv.Must(issue(q, store.Token{Kind: kind, UserID: kim.ID}, now, time.Hour))
		}
		if _, err := Claim(q, campus, "subject", kim.ID); err != nil {
			t.Fatal(err)
		}
		for _, kind := range kinds {
			if len(testenv.Must(q.Tokens(kind, kim.ID))) > 0 {
				t.Errorf("a token of the kind %s is left", kind)
			}
		}
		for _, c := range []struct{ what, got, want string }{
			{"the password", testenv.Must(q.PasswordHash(kim.ID)), ""},
			{"the subject's account", outcome(q.AccountWithIdentity(campus, "subject")), "kim"},
			{"a second match", outcome(matcher.Match("42")), "not found"},
			{"another provider's match", outcome(NewMatcher(q, "lti "+campus, ByStudentNumber).Match("42")), "kim"},
			{"the same tie again", outcome(kim, Tie(q, campus, "subject", kim.ID)), "kim"},
			{"a second subject", outcome(kim, Tie(q, campus, "other", kim.ID)), "tie.account-taken"},
			{"a second account", outcome(kim, Tie(q, campus, "subject", "twin")), "tie.subject-taken"},
		} {
			if c.got != c.want {
				t.Errorf("%s gives %q, want %q", c.what, c.got, c.want)
			}
		}
	})
}

func TestALookAlikeDoesNotTakeAFreeName(t *testing.T) {
	inClass(t, func(q store.Queries) {
		for value, takes := range map[string]bool{"Kang": true, "ｋａｎｇ": false, "\u212Aang": false} {
			if a := testenv.Must(Person{Detail: ByName, Value: value}.NewAccount(q, time.Now())); (a.Name == "kang") != takes || !ValidName(a.Name) {
				t.Errorf("%+q is named %+q", value, a.Name)
			}
		}
	})
}

func TestANameStandsInForAnEmailOnlyBeforeAnyUse(t *testing.T) {
	inClass(t, func(q store.Queries) {
		const sean, chosen = "sean@example.edu", "chosen@example.edu"
		testenv.Must(Claim(q, campus, "subject", testenv.Must(NewMatcher(q, campus, ByEmail).Match(sean)).ID))
		if got := outcome(NewMatcher(q, "lti "+campus, ByEmail).Match(sean)); got != sean {
			t.Errorf("a second provider finds %s", got)
		}
		if err := ShutOut(q, chosen); err != nil {
			t.Fatal(err)
		}
		if got := outcome(NewMatcher(q, campus, ByEmail).Match(chosen)); got != "match.chosen-name" {
			t.Errorf("a chosen name whose password was reset gives %s", got)
		}
	})
}
