package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
)

type personView struct {
	store.User
	Roles []store.Role
}

func (s *Server) personPage(c echo.Context) (err error) {
	v := personView{User: store.User{Enrolment: store.Enrolment{Role: store.Student, Active: true}}, Roles: []store.Role{store.Student, store.Assistant, store.Instructor}}
	if id := c.Param("person"); id != "" {
		v.User, err = s.app.Courses.Person(ctxOf(c), actorOf(c), id)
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
}

func (s *Server) savePerson(c echo.Context, form personForm) error {
	_, err := s.app.Courses.SavePerson(ctxOf(c), actorOf(c), store.User{
		Account:   store.Account{ID: c.Param("person"), Name: form.Name, FullName: form.FullName, StudentNumber: form.StudentNumber, Email: form.Email},
		Enrolment: store.Enrolment{Role: form.Role, Active: bool(form.Active)},
	})
	return redirectOnSuccess(c, err, "/people?done=saved")
}
