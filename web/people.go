package web

import (
	"net"
	"net/url"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/account"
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
	return joining{Code: course.JoinCode, Link: s.origin(c) + "/join?code=" + course.JoinCode, Local: isLocal(s.origin(c))}, err
}

// isLocal reports whether links to an origin work only on the judge's own machine.
func isLocal(origin string) bool {
	link, err := url.Parse(origin)
	return err == nil && (link.Hostname() == "localhost" || net.ParseIP(link.Hostname()).IsLoopback())
}

type peopleView struct {
	signInMethods
	Course  course.Summary
	Class   classList
	Joining joining
	// Uninvited counts those listed who have yet to choose a password, but for the OutOfReach, whom this instructor may
	// not invite.
	Uninvited, OutOfReach int
	// Unmatchable are those who have yet to sign in, and lack the Detail by which a campus account would find them.
	Unmatchable []store.Account
	Detail      account.Detail
	// Address is where people sign in.
	Address string
}

func (v *peopleView) countWaiting(a store.Account, uninvitable bool) {
	if v.Campus && !v.Detail.Finds(a) {
		v.Unmatchable = append(v.Unmatchable, a)
	}
	if uninvitable {
		v.OutOfReach++
	} else {
		v.Uninvited++
	}
}

func (s *Server) peoplePage(c echo.Context) (err error) {
	view := peopleView{signInMethods: s.signInMethods(), Address: s.origin(c)}
	if view.Campus {
		view.Detail = s.config.OIDC.Detail
	}
	var uninvitable map[string]bool
	if view.Class, err = s.classListOf(c); err == nil {
		view.Joining, err = s.joining(c)
	}
	if err == nil && actorOf(c).Teaches() {
		uninvitable, err = s.app.Courses.UninvitablePeople(ctxOf(c), actorOf(c))
	}
	for _, person := range view.Class.People {
		if person.Active && !person.CanSignIn {
			view.countWaiting(person.Account, uninvitable[person.ID])
		}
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
