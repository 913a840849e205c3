package app_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
)

// secondCourse is a course beside the first, with an instructor who is a stranger to that one.
type secondCourse struct {
	*apptest.Judge
	t *testing.T
	// owner teaches both courses, and stranger only the second.
	owner, stranger access.Actor
}

// Of the first course's students, only dee has no password. What only the first course knows starts with "secret".
const firstCoursesRoster = "Username,Student ID,Name,Email\nann,1001,Ann Lee,ann@x.example\nbo,1002,Bo Kim,secret-bo@x.example\ncy,,Cy Secret Ray,\ndee,1004,Dee Fox,dee@x.example\n"

func newSecondCourse(t *testing.T) secondCourse {
	c, ctx := secondCourse{Judge: apptest.Start(t, app.Config{}), t: t}, t.Context()
	owner := c.User("owner", store.Instructor)
	apptest.Must(c.Courses.ImportRoster(ctx, owner.Actor, []byte(firstCoursesRoster), course.RosterChoices{}, true))
	db := apptest.Must(store.Open(ctx, c.Dir+"/"+app.DatabaseName))
	check(t, errors.Join(db.Write(ctx, func(q store.Queries) (err error) {
		for _, name := range []string{"ann", "bo", "cy"} {
			err = errors.Join(err, q.SetPasswordHash(apptest.Must(q.AccountNamed(name)).ID, "a hash"))
		}
		return err
	}), db.Close()))
	id := apptest.Must(c.Courses.Create(ctx, owner.Actor, course.Details{Name: "Second", TimeZone: "UTC"}, false))
	c.owner = owner.Actor
	c.owner.CourseID = id
	strangerID := apptest.Must(c.Courses.SavePerson(ctx, c.owner, store.User{Account: store.Account{Name: "stranger"}, Enrolment: store.Enrolment{Role: store.Instructor, Active: true}}))
	c.stranger = access.Actor{User: apptest.Must(c.Courses.Person(ctx, c.owner, strangerID))}
	return c
}

func (c secondCourse) load(as access.Actor, file string, settled map[string]string, apply bool) course.Roster {
	return apptest.Must(c.Courses.ImportRoster(c.t.Context(), as, []byte(file), course.RosterChoices{Settled: settled}, apply))
}

func (c secondCourse) firstPeople() []store.User {
	return apptest.Must(c.Courses.People(c.t.Context(), access.Operator))
}

func (c secondCourse) expectStudents(want ...string) {
	c.t.Helper()
	var got []string
	for _, user := range apptest.Must(c.Courses.People(c.t.Context(), c.owner)) {
		if user.Role == store.Student {
			got = append(got, user.Name)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		c.t.Errorf("the second course's students are %q, want %q", got, want)
	}
}

func (c secondCourse) expectInvited(by access.Actor, want string) {
	c.t.Helper()
	var got []string
	for _, invitation := range apptest.Must(c.Courses.Invite(c.t.Context(), by, "")) {
		got = append(got, invitation.User.Name)
	}
	if strings.Join(got, " ") != want {
		c.t.Errorf("%s gets invitations for %q, want %q", by.Name, got, want)
	}
}

func TestWhichRowsAreSomeoneFromAnotherCourse(t *testing.T) {
	c := newSecondCourse(t)
	for row, want := range map[string]string{
		"bo,1002,,":               "added roster.has-account",
		",1002,Bo Kim,":           "added roster.has-account",
		"bo,01002,김보,":            "added roster.has-account",
		",,,ANN@x.example":        "added roster.has-account",
		"cy,,Cy Ray,":             "conflict roster.elsewhere-login",
		"cy,,Sy Roy,":             "conflict roster.elsewhere-unproven",
		"cy,,,":                   "conflict roster.elsewhere-unproven",
		",cy,Cy Ray,":             "conflict roster.elsewhere-login",
		",1002,,":                 "conflict roster.elsewhere-number",
		",,Tom Ray,ann@x.example": "conflict roster.elsewhere-email-other-name",
		"bo,7,Bo Kim,":            "conflict roster.elsewhere-taken",
		"tom,1002,Tom Ray,":       "added ",
		"dee,1004,Dee Fox,":       "added roster.invited-elsewhere",
		"tom,1001,Tom Ray,\n,,Ann Lee,ann@x.example": "conflict roster.elsewhere-clash",
		"bo,1002,Bo Kim,\nbo,1002,,":                 "skipped roster.twice",
		"bo,1002,Bo Kim,\nbo,9,Bo Day,":              "conflict roster.conflict-earlier",
	} {
		preview := c.load(c.stranger, "Username,Student ID,Name,Email\n"+row, nil, false)
		last := preview.Rows[len(preview.Rows)-1]
		if got := fmt.Sprint(last.Action, " ", last.Note.ID); got != want {
			t.Errorf("%q is %q, want %q", row, got, want)
		}
		for _, label := range []string{"secret", "Secret"} {
			if found := findLabel(preview, label); found != "" {
				t.Errorf("the preview of %q tells what only the other course knows: %s", row, found)
			}
		}
	}
}

func TestNextTermsRosterKeepsEveryAccount(t *testing.T) {
	c := newSecondCourse(t)
	if got := c.load(c.owner, firstCoursesRoster, nil, true).Count(course.Added); got != 4 {
		t.Errorf("%d of 4 returning students are added", got)
	}
	c.expectStudents("ann", "bo", "cy", "dee")
	c.expectInvited(c.owner, "dee stranger")
}

func TestAnotherInstructorsRosterOpensNoWayIntoTheFirstCourse(t *testing.T) {
	c := newSecondCourse(t)
	before := c.firstPeople()
	const file = "Username,Student ID,Name,Email,Section\nann,1001,Annie Lee,new@x.example,A\ncy,1003,Cy Ray,,B\ndee,1004,Dee Fox,dee@x.example,B\n"
	cy := c.load(c.stranger, file, nil, false).Rows[1]
	c.load(c.stranger, file, map[string]string{cy.Key: before[slices.IndexFunc(before, func(u store.User) bool { return u.Name == "bo" })].ID}, true)
	c.expectStudents("ann", "dee")
	c.load(c.stranger, file, map[string]string{cy.Key: cy.Conflict.Account.ID}, true)
	c.expectStudents("ann", "cy", "dee")
	if again := c.load(c.stranger, file, nil, true); again.Count(course.Unchanged) != 3 {
		t.Errorf("a second import gives %q", outcomes(again))
	}
	moved := c.load(c.stranger, strings.Replace(file, ",A\n", ",B\n", 1), nil, true).Rows[0]
	if !moved.Placement.Moves {
		t.Errorf("a student who is in both courses does not change section: %+v", moved.Placement)
	}

	if after := c.firstPeople(); !slices.Equal(before, after) {
		t.Errorf("the first course's people were %v, and are %v", before, after)
	}
	c.expectInvited(c.stranger, "stranger")
	_, err := c.Courses.Reinvite(t.Context(), c.stranger, cy.Conflict.Account.ID)
	refused(t, err, "account.protected")
}

func TestAddingAColleagueWhoHasAnAccount(t *testing.T) {
	c, ctx := newSecondCourse(t), t.Context()
	add := func(name, email, settled string) (store.User, error) {
		id, err := c.Courses.AddPerson(ctx, c.stranger, store.User{Account: store.Account{Name: name, Email: email}, Enrolment: store.Enrolment{Role: store.Assistant, Active: true}}, settled)
		if err != nil {
			return store.User{}, err
		}
		return c.Courses.Person(ctx, c.stranger, id)
	}
	doubtAbout := func(name, email string) course.AccountInDoubt {
		_, err := add(name, email, "")
		doubt, asked := errors.AsType[course.AccountInDoubt](err)
		if !asked {
			t.Fatalf("adding %s gives %v, and no question", name, err)
		}
		return doubt
	}
	if !doubtAbout("another-name", "ann@x.example").MayBeSame {
		t.Error("the account with the same email is not offered")
	}
	if doubtAbout("dee", "dee@x.example").MayBeSame {
		t.Error("an account that could not be invited is offered")
	}
	if doubtAbout("bo", "").MayBeSame {
		t.Error("an account of another course is offered for its sign-in name alone")
	}
	for _, added := range []struct {
		got  store.User
		want string
	}{
		{apptest.Must(add("ann", "ann@x.example", doubtAbout("ann", "ann@x.example").Account.ID)), "ann Ann Lee"},
		{apptest.Must(add("cy", "", course.SeparateAccount)), "cy-2 "},
	} {
		if got := added.got.Name + " " + added.got.FullName; got != added.want || added.got.Role != store.Assistant {
			t.Errorf("%q is added as %s, want %q as an assistant", got, added.got.Role, added.want)
		}
	}
}

// addInstructor gives the first course an instructor who teaches no other.
func (c secondCourse) addInstructor(name string) access.Actor {
	id := apptest.Must(c.Courses.AddPerson(c.t.Context(), access.Operator, store.User{Account: store.Account{Name: name}, Enrolment: store.Enrolment{Role: store.Instructor, Active: true}}, ""))
	return access.Actor{User: apptest.Must(c.Courses.Person(c.t.Context(), access.Operator, id))}
}

func TestAStudentOnTwoRostersIsInvitedByTheFirstUntilItEnds(t *testing.T) {
	c := newSecondCourse(t)
	first := c.addInstructor("first")
	const dee = "Username,Student ID\ndee,1004\n"
	check(t, c.Courses.End(t.Context(), first))
	if got := c.load(c.stranger, dee, nil, false).Rows[0]; got.User.Name != "dee-2" {
		t.Errorf("an account that nobody could invite is taken as %s", got.User.Name)
	}
	check(t, c.Courses.Reopen(t.Context(), first))
	c.load(c.stranger, dee, nil, true)
	c.expectStudents("dee")
	c.expectInvited(first, "dee first")
	c.expectInvited(c.stranger, "stranger")
}

func TestTheAdministratorTakesNoOtherCoursesAccountUnasked(t *testing.T) {
	c, ctx := newSecondCourse(t), t.Context()
	third := access.Actor{User: c.stranger.User}
	third.CourseID = apptest.Must(c.Courses.Create(ctx, c.stranger, course.Details{Name: "Third", TimeZone: "UTC"}, false))
	c.load(third, "Username,Name,Email\npat,Pat Day,pat@x.example\n", nil, true)
	if got := c.load(c.owner, "Username,Student ID,Name,Email\npat,777,Pat Day,other@x.example\n", nil, false).Rows[0]; got.Action != course.Conflicting {
		t.Errorf("a namesake is %s", got.Action)
	}
	link := apptest.Must(c.Courses.Invite(ctx, third, ""))[0]
	pat := store.User{Account: store.Account{Name: "pat", Email: "pat@x.example"}, Enrolment: store.Enrolment{Role: store.Instructor, Active: true}}
	if _, err := c.Courses.AddPerson(ctx, c.owner, pat, ""); !errors.As(err, new(course.AccountInDoubt)) {
		t.Errorf("a staff role for an existing account gives %v, and no question", err)
	}
	apptest.Must(c.Courses.AddPerson(ctx, c.owner, pat, link.User.ID))
	_, err := c.Accounts.Invited(ctx, link.Secret)
	refused(t, err, "account.invitation-used")
}

func TestNoInvitationOpensWhatItsCourseMayNotSee(t *testing.T) {
	c, ctx := newSecondCourse(t), t.Context()
	first := c.addInstructor("first")
	c.load(c.stranger, "Username,Student ID\nann,1001\ndee,1004\n", nil, true)
	people := apptest.Must(c.Courses.People(ctx, c.owner))
	named := func(name string) store.User {
		return people[slices.IndexFunc(people, func(u store.User) bool { return u.Name == name })]
	}
	ann, dee := named("ann"), named("dee")
	apptest.Must(c.Courses.Reinvite(ctx, c.owner, ann.ID))
	c.expectInvited(first, "dee first")

	link := apptest.Must(c.Courses.Invite(ctx, first, ""))[0]
	dee.Role = store.Instructor
	_, err := c.Courses.SavePerson(ctx, c.stranger, dee)
	refused(t, err, "account.protected")
	apptest.Must(c.Courses.SavePerson(ctx, c.owner, dee))
	_, err = c.Accounts.Invited(ctx, link.Secret)
	refused(t, err, "account.invitation-used")

	ann.Active = false
	apptest.Must(c.Courses.SavePerson(ctx, first, ann))
	_, err = c.Courses.Reinvite(ctx, c.stranger, ann.ID)
	refused(t, err, "account.protected")
}
