package web

import (
	"net"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/course"
)

// joining is how students get in.
type joining struct {
	Code, Link string
	// Local means that the link works only on the judge's own machine.
	Local bool
}

func (s *Server) joining(c echo.Context) (joining, error) {
	course, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	j := joining{Code: course.JoinCode, Link: s.origin(c) + "/join?code=" + course.JoinCode}
	if link, err := url.Parse(j.Link); err == nil {
		j.Local = link.Hostname() == "localhost" || net.ParseIP(link.Hostname()).IsLoopback()
	}
	return j, err
}

type peopleView struct {
	Course  course.Summary
	People  []store.User
	Joining joining
}

// Uninvited counts those who have yet to choose a password.
func (v peopleView) Uninvited() int {
	return len(slices.DeleteFunc(slices.Clone(v.People), func(u store.User) bool { return !u.Active || u.CanSignIn }))
}

func (s *Server) peoplePage(c echo.Context) (err error) {
	var view peopleView
	if view.People, err = s.app.Courses.People(ctxOf(c), actorOf(c)); err == nil {
		view.Joining, err = s.joining(c)
	}
	if err == nil {
		view.Course, err = s.app.Courses.Summary(ctxOf(c), actorOf(c))
	}
	return render(s, c, "people", view, err)
}

type courseForm struct {
	Name     string `form:"course"`
	TimeZone string `form:"zone"`
}

func (s *Server) saveCourse(c echo.Context, form courseForm) error {
	return redirectOnSuccess(c, s.app.Courses.SaveDetails(ctxOf(c), actorOf(c), course.Details(form)), "/people?done=saved")
}

type joiningForm struct {
	Open checkbox `form:"open"`
}

func (s *Server) setJoining(c echo.Context, form joiningForm) error {
	return redirectOnSuccess(c, s.app.Courses.SetJoining(ctxOf(c), actorOf(c), bool(form.Open)), "/people?done=saved")
}

type logView struct {
	Entries []store.LogEntry
	// Older is where the next page starts, or 0.
	Older int64
}

type logQuery struct {
	Before wholeNumber `query:"before"`
}

func (s *Server) logPage(c echo.Context, query logQuery) error {
	entries, err := s.app.Courses.Log(ctxOf(c), actorOf(c), int64(query.Before))
	view := logView{Entries: entries}
	if len(entries) == course.LogPageSize {
		view.Older = entries[len(entries)-1].ID
	}
	return render(s, c, "log", view, err)
}
