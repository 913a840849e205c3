package web

import (
	"cmp"
	"errors"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/course"
)

type personView struct {
	store.User
	Roles []store.Role
	sectionFilter
	// SignIn is how they sign in.
	SignIn identityList
	// Protected means that their account is not this instructor's to change.
	Protected bool
	// Doubt is set if someone who is being added may have an account already.
	Doubt *course.RosterConflict
}

func (s *Server) personPage(c echo.Context) error { return s.showPerson(c, nil) }

func (s *Server) showPerson(c echo.Context, doubt *course.RosterConflict) (err error) {
	v := personView{User: store.User{Enrolment: store.Enrolment{Role: store.Student, Active: true}}, Roles: []store.Role{store.Student, store.Assistant, store.Instructor}, Doubt: doubt}
	if v.Sections, err = s.app.Courses.Sections(ctxOf(c), actorOf(c)); err == nil && c.Param("person") != "" {
		protected, protectedErr := s.app.Courses.ProtectedPeople(ctxOf(c), actorOf(c))
		v.User, err = s.app.Courses.Person(ctxOf(c), actorOf(c), c.Param("person"))
		v.Protected, err = protected[v.ID], cmp.Or(err, protectedErr)
	}
	if err == nil && v.ID != "" {
		v.SignIn, err = s.identitiesOf(c, v.Name)
	}
	return render(s, c, "person", v, err)
}

type personForm struct {
	Name          string     `form:"name"`
	FullName      string     `form:"full_name"`
	StudentNumber string     `form:"number"`
	Email         string     `form:"email"`
	Role          store.Role `form:"role"`
	Active        checkbox   `form:"active"`
	// FamilyName and SectionID stay as they are if they are not sent.
	FamilyName *string `form:"family_name"`
	SectionID  *string `form:"section"`
	// Account answers a course.AccountInDoubt.
	Account string `form:"account"`
}

func (f personForm) applyTo(stored store.User) store.User {
	return store.User{
		Account: store.Account{
			ID: stored.ID, Name: f.Name, FullName: f.FullName, FamilyName: *cmp.Or(f.FamilyName, &stored.FamilyName), StudentNumber: f.StudentNumber, Email: f.Email,
		},
		Enrolment: store.Enrolment{Role: f.Role, Active: bool(f.Active), SectionID: *cmp.Or(f.SectionID, &stored.SectionID)},
	}
}

func (s *Server) addPerson(c echo.Context, form personForm) error {
	_, err := s.app.Courses.AddPerson(ctxOf(c), actorOf(c), form.applyTo(store.User{}), form.Account)
	if doubt, ok := errors.AsType[course.AccountInDoubt](err); ok {
		return showAgainIfRefused(c, err, func(c echo.Context) error { return s.showPerson(c, &doubt.RosterConflict) })
	}
	return redirectOnSuccess(c, err, "/people?done=saved")
}

func (s *Server) savePerson(c echo.Context, form personForm) error {
	stored, err := s.app.Courses.Person(ctxOf(c), actorOf(c), c.Param("person"))
	if err == nil {
		_, err = s.app.Courses.SavePerson(ctxOf(c), actorOf(c), form.applyTo(stored))
	}
	return redirectOnSuccess(c, err, "/people?done=saved")
}

type disconnectForm struct {
	Provider string `form:"provider"`
	Subject  string `form:"subject"`
}

func (f disconnectForm) identity() store.Identity {
	return store.Identity{Provider: f.Provider, Subject: f.Subject}
}

func (s *Server) disconnect(c echo.Context, form disconnectForm) error {
	person, err := s.app.Courses.Person(ctxOf(c), actorOf(c), c.Param("person"))
	if err == nil {
		err = s.app.Accounts.Disconnect(ctxOf(c), actorOf(c), person.Name, form.identity())
	}
	return redirectOnSuccess(c, err, "/people/"+person.ID+"?done=disconnected")
}
