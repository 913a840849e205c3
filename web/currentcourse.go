package web

// Which course a request is in. It is the first of these that there is:
//
//  1. the one that its form names, in the hidden field _course or the API's field course;
//  2. the one that its address names, with ?course=;
//  3. for an address of one thing, whichever of the user's courses has that thing;
//  4. the current course of its session or API token.
//
// Only the switcher changes the last, and a page's forms and links name its course, so tabs do not disturb each other.

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

const (
	courseParameter = "course"
	courseField     = "_course"
)

// errNoSuchCourse is also store.ErrNotFound, so that a form is not shown again in some other course.
var errNoSuchCourse = errors.Join(&httpError{http.StatusNotFound, message.New("course.not-yours")}, store.ErrNotFound)

// enterCourse moves the request into one of its user's courses, given by id or name. An empty name leaves it where it is.
func (s *Server) enterCourse(c echo.Context, name string) error {
	actor := actorOf(c)
	if name == "" || !actor.SignedIn() || name == strconv.FormatInt(actor.CourseID, 10) {
		return nil
	}
	there, err := s.app.Accounts.InCourse(ctxOf(c), actor, name)
	if errors.Is(err, store.ErrNotFound) {
		return errNoSuchCourse
	} else if err == nil {
		c.Set(actorKey, there)
	}
	return err
}

// mayPostElsewhere reports whether a body that is yet to be read could name a course in which its sender is admitted.
func (s *Server) mayPostElsewhere(c echo.Context, needed audience) bool {
	if c.Request().Method != http.MethodPost || !actorOf(c).InSeveral {
		return false
	}
	others, err := s.app.Accounts.Elsewhere(ctxOf(c), actorOf(c))
	return err == nil && slices.ContainsFunc(others, func(there access.Actor) bool { return needed.admits(there) == nil })
}

// inItsCourse gives the route with handlers that first enter the course that the body names.
func (s *Server) inItsCourse(r route) route {
	if r.audience > anyone && r.method == http.MethodPost {
		if r.handler = s.inFormsCourse(r, r.handler); r.page != nil {
			r.page = s.inFormsCourse(r, r.page)
		}
	}
	return r
}

func (s *Server) inFormsCourse(r route, next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		name := c.Request().Form.Get(courseField)
		if isAPI(c) {
			name = c.Request().PostForm.Get(courseParameter)
		}
		// A switch, such as signing out, must work from a page whose course is gone.
		if err := s.enterCourse(c, name); err != nil && (r.page != nil || !r.isForm()) {
			return err
		}
		if err := r.audience.admits(actorOf(c)); err != nil {
			return err
		}
		return next(c)
	}
}

// lookElsewhere answers a request that failed in the current course from another of the user's, if its address is that
// of something there. Otherwise it returns the failure.
func (s *Server) lookElsewhere(c echo.Context, r route, failure error) error {
	absent := func(err error) bool { return errors.Is(err, store.ErrNotFound) || errors.Is(err, access.ErrForbidden) }
	here := actorOf(c)
	if !absent(failure) || !here.InSeveral || r.method != http.MethodGet || !r.namesOneThing() || c.QueryParam(courseParameter) != "" || c.Response().Committed {
		return failure
	}
	others, err := s.app.Accounts.Elsewhere(ctxOf(c), here)
	if err != nil {
		return err
	}
	for _, there := range others {
		if r.audience.admits(there) != nil {
			continue
		}
		c.Set(actorKey, there)
		if err := r.handler(c); !absent(err) {
			return err
		}
	}
	c.Set(actorKey, here)
	return failure
}

// namesOneThing is true of a route whose path holds an id. The name of an export is the same in every course.
func (r route) namesOneThing() bool {
	return strings.Contains(r.path, ":") && !strings.Contains(r.path, ":export")
}
