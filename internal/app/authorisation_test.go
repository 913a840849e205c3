package app_test

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// audience is a set of standings within a course.
type audience uint

const (
	nobodySignedIn audience = 1 << iota
	theStudent
	otherStudents
	previewers
	assistants
	instructors

	staff    = assistants | instructors
	members  = theStudent | otherStudents | previewers | staff
	everyone = members | nobodySignedIn
	// onlyAdministrator is none of the roles. The tests of the pages make these calls as the administrator.
	onlyAdministrator audience = 0
)

// subject is what a call's arguments name, which decides what the second course's people may do with it.
type subject int

const (
	// firstCourse is a thing that only the first course has, or a change to one of its problems. They are refused.
	firstCourse subject = iota
	// firstProblem is a use of one of its problems. They are refused unless the problem is shared with them.
	firstProblem
	// ownCourse is the caller's course, whichever that is.
	ownCourse
	// ownAccount is the caller's account. No other row may change.
	ownAccount
)

// role is someone who makes every call.
type role struct {
	name     string
	actor    access.Actor
	standing audience
	// outsider marks the second course's people. Their standing is the one that they have there.
	outsider bool
	// mayNotRead are labels that no result may hold.
	mayNotRead []string
}

func (c *twoCourses) roles() []role {
	notForStudents := []string{ofSecond, ofHidden, ofStaff}
	notForClassmates := []string{ofSecond, ofHidden, ofStaff, ofStudent}
	return []role{
		{"signed out", access.Actor{}, nobodySignedIn, false, []string{ofSecond, ofHidden, ofStaff, ofStudent, ofProblem}},
		{"the student", c.student.Actor, theStudent, false, notForStudents},
		{"another student", c.classmate.Actor, otherStudents, false, notForClassmates},
		{"previewing instructor", c.previewer.Actor, previewers, false, notForClassmates},
		{"assistant", c.assistant.Actor, assistants, false, []string{ofSecond}},
		{"instructor", c.instructor.Actor, instructors, false, []string{ofSecond}},
		{"deactivated instructor who is a student of another course", c.leaver.Actor, otherStudents, true, []string{ofFirst}},
		{"assistant of another course", c.otherAssistant.Actor, assistants, true, []string{ofFirst}},
		{"instructor of another course", c.otherInstructor.Actor, instructors, true, []string{ofFirst}},
	}
}

// rolesAfterSharing are those for whom sharing the problems makes a difference.
func (c *twoCourses) rolesAfterSharing() []role {
	notShared := []string{ofCourse, ofStaff, ofStudent}
	return []role{
		{"assistant", c.assistant.Actor, assistants, false, []string{ofSecond}},
		{"student of another course", c.otherStudent.Actor, otherStudents, true, append([]string{ofHidden}, notShared...)},
		{"assistant of another course", c.otherAssistant.Actor, assistants, true, notShared},
		{"instructor of another course", c.otherInstructor.Actor, instructors, true, notShared},
	}
}

func (u useCase) allows(r role, shared bool) bool {
	reaches := !r.outsider || u.about == ownCourse || u.about == ownAccount || u.about == firstProblem && shared
	return reaches && u.allowed&r.standing != 0
}

// outcome is all that came of one call.
type outcome struct {
	result  any
	err     error
	changed []string
}

// caller makes calls on a copy of the two courses, and takes a new copy whenever one has changed it.
type caller struct {
	t       *testing.T
	courses *twoCourses
	judge   *apptest.Judge
	read    func() rows
	before  rows
}

func (c *caller) try(actor access.Actor, call func(request) (any, error)) (o outcome) {
	if c.judge == nil {
		c.judge = c.courses.openCopy(c.t)
		c.read = watch(c.t, c.judge.Dir)
		c.before = c.read()
	}
	o.result, o.err = call(request{Services: c.judge.Services, t: c.t, ctx: apptest.Agreeing(c.t), actor: actor})
	if o.changed = c.read().changedSince(c.before); len(o.changed) > 0 {
		c.judge.Stop()
		c.judge = nil
	}
	return o
}

func (o outcome) expectNoLabel(t *testing.T, labels ...string) {
	t.Helper()
	for _, label := range labels {
		if found := findLabel(o.result, label); found != "" {
			t.Errorf("learns what is labelled %q: %s", label, found)
		}
	}
}

func (o outcome) expectNoChange(t *testing.T, to string, among func(row string) bool) {
	t.Helper()
	if at := slices.IndexFunc(o.changed, among); at >= 0 {
		t.Errorf("changes %s: %.200s", to, o.changed[at])
	}
}

// expectRefused accepts a refusal for access, or else one whose message has the given id.
func (o outcome) expectRefused(t *testing.T, actor access.Actor, refusalID string) {
	t.Helper()
	refusal, isMessage := errors.AsType[message.Message](o.err)
	switch {
	case !actor.SignedIn() && !errors.Is(o.err, access.ErrSignedOut):
		t.Errorf("want %q, got the error %v", access.ErrSignedOut, o.err)
	case !actor.SignedIn(), isMessage && refusal.ID == refusalID:
	case !errors.Is(o.err, access.ErrForbidden) && !errors.Is(o.err, store.ErrNotFound):
		t.Errorf("want a refusal as forbidden or not found, got the error %v", o.err)
	case strings.Contains(o.err.Error(), ofFirst):
		t.Errorf("the refusal tells of the first course: %v", o.err)
	}
	o.expectNoLabel(t, ofFirst)
	o.expectNoChange(t, "something, though it is to be refused", func(string) bool { return true })
}

func (c *twoCourses) expectAllowed(t *testing.T, u useCase, r role, o outcome) {
	t.Helper()
	if o.err != nil {
		t.Errorf("is allowed, but got the error %v", o.err)
	}
	o.expectNoLabel(t, r.mayNotRead...)
	if u.about == ownAccount {
		o.expectNoChange(t, "what is not their account's", func(row string) bool { return !strings.Contains(row, r.actor.ID) })
	} else if r.outsider {
		o.expectNoChange(t, "the first course", c.inFirstCourse)
	}
}

// callAsEach reports whether any allowed call changed something, or showed something of the first course.
func (c *caller) callAsEach(t *testing.T, u useCase, roles []role, shared bool) (tookEffect bool) {
	for _, r := range roles {
		o := c.try(r.actor, u.call)
		t.Run(r.name, func(t *testing.T) {
			if !u.allows(r, shared) {
				o.expectRefused(t, r.actor, u.refusalID)
				return
			}
			c.courses.expectAllowed(t, u, r, o)
			tookEffect = tookEffect || len(o.changed) > 0 || findLabel(o.result, ofFirst) != ""
		})
	}
	return tookEffect
}

func TestEveryUseCaseAsEveryRole(t *testing.T) {
	testenv.Slow(t)
	courses := newTwoCourses(t)
	calls := &caller{t: t, courses: courses}
	for _, u := range courses.useCases() {
		t.Run(u.name, func(t *testing.T) {
			if !calls.callAsEach(t, u, courses.roles(), false) && u.allowed != onlyAdministrator && !t.Failed() {
				t.Error("it changes and shows nothing even when allowed, so its refusals prove nothing")
			}
		})
	}
}

func TestEveryUseCaseOnSharedProblems(t *testing.T) {
	testenv.Slow(t)
	courses := newTwoCourses(t)
	courses.share(t)
	calls := &caller{t: t, courses: courses}
	for _, u := range courses.useCases() {
		if u.about != ownAccount {
			t.Run(u.name, func(t *testing.T) { calls.callAsEach(t, u, courses.rolesAfterSharing(), true) })
		}
	}
}

// serviceMethods names every exported method of every service, and says whether it takes an Actor.
func serviceMethods() map[string]bool {
	takesActor := map[string]bool{}
	for service := range reflect.TypeFor[app.Services]().Fields() {
		for method := range service.Type.Methods() {
			takesActor[service.Name+"."+method.Name] = slices.Contains(slices.Collect(method.Type.Ins()), reflect.TypeFor[access.Actor]())
		}
	}
	return takesActor
}

func TestEveryServiceMethodIsAmongTheUseCases(t *testing.T) {
	methods, called := serviceMethods(), map[string]bool{}
	for _, u := range new(twoCourses).useCases() {
		method, _, _ := strings.Cut(u.name, " ")
		if called[method] = true; !methods[method] {
			t.Errorf("useCases has %s, which is gone or takes no Actor", method)
		}
	}
	for method := range withoutActor {
		if takesActor, exists := methods[method]; takesActor || !exists {
			t.Errorf("withoutActor has %s, which is gone or takes an Actor", method)
		}
	}
	for _, method := range slices.Sorted(maps.Keys(methods)) {
		if methods[method] && !called[method] {
			t.Errorf("%s is missing from useCases", method)
		}
		if !methods[method] && withoutActor[method] == "" {
			t.Errorf("%s takes no Actor, and withoutActor gives no reason", method)
		}
	}
}

// Whoever became the administrator could reset the passwords of another course.
func TestAnInstructorCannotDemoteTheAdministrator(t *testing.T) {
	c := newTwoCourses(t)
	demoted, deactivated := c.administrator.User, c.administrator.User
	demoted.Role, deactivated.Active = store.Assistant, false
	for _, wanted := range []store.User{demoted, deactivated} {
		_, err := c.Courses.SavePerson(t.Context(), c.instructor.Actor, wanted)
		refused(t, err, "account.protected")
	}
}
