package web

import (
	"net"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/app"
)

// joining is how students get in.
type joining struct {
	Code, Link string
	// Local means that the link works only on the judge's own machine.
	Local bool
}

func (s *Server) joining(c echo.Context) (joining, error) {
	course, err := s.app.Course(ctxOf(c), actorOf(c))
	j := joining{Code: course.JoinCode, Link: s.origin(c) + "/join?code=" + course.JoinCode}
	if link, err := url.Parse(j.Link); err == nil {
		j.Local = link.Hostname() == "localhost" || net.ParseIP(link.Hostname()).IsLoopback()
	}
	return j, err
}

type peopleView struct {
	Course  app.Course
	People  []app.User
	Joining joining
}

// Uninvited counts those who have yet to choose a password.
func (v peopleView) Uninvited() int {
	return len(slices.DeleteFunc(slices.Clone(v.People), func(u app.User) bool { return !u.Active || u.PasswordHash != "" }))
}

func (s *Server) peoplePage(c echo.Context) (err error) {
	var view peopleView
	if view.People, err = s.app.People(ctxOf(c), actorOf(c)); err == nil {
		view.Joining, err = s.joining(c)
	}
	if err == nil {
		view.Course, err = s.app.Course(ctxOf(c), actorOf(c))
	}
	return render(s, c, "people", view, err)
}

func (s *Server) saveCourse(c echo.Context) error {
	return then(c, s.app.SaveCourse(ctxOf(c), actorOf(c), courseDetailsOf(c)), "/people?done=saved")
}

func (s *Server) setJoining(c echo.Context) error {
	return then(c, s.app.SetJoining(ctxOf(c), actorOf(c), checked(c, "open")), "/people?done=saved")
}

type logView struct {
	Entries []app.LogEntry
	// Older is where the next page starts, or 0.
	Older int64
}

func (s *Server) logPage(c echo.Context) error {
	entries, err := s.app.Log(ctxOf(c), actorOf(c), int64(whole(c.QueryParam("before"))))
	view := logView{Entries: entries}
	if len(entries) == app.LogPageSize {
		view.Older = entries[len(entries)-1].ID
	}
	return render(s, c, "log", view, err)
}
