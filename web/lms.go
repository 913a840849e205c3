package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/lti"
	"judge/internal/value/marking"
)

// A page names at most so many causes, and so many grades or students in one list.
const causesListed, missingListed = 10, 50

// lmsView is how the course stands with its learning system.
type lmsView struct{ lti.Status }

// LMS lets the course's own page use the parts that the gradebook does.
func (v lmsView) LMS() lmsView { return v }

// Arrived counts the grades that the platform has.
func (v lmsView) Arrived() (count int) {
	for _, a := range v.Assignments {
		count += a.Arrived
	}
	return count
}

// State keeps an older tab from ending a connection that it has not shown.
func (v lmsView) State() formState {
	return stateOf(fact("lms.title", v.Platform), fact("field.course", v.Title))
}

// Failed counts the grades that a fault has kept from arriving.
func (v lmsView) Failed() int { return v.countMissing(true) }

// Waiting counts those that only wait for their turn.
func (v lmsView) Waiting() int { return v.countMissing(false) }

func (v lmsView) countMissing(failed bool) (count int) {
	for _, group := range v.Missing {
		if group.Failed == failed {
			count += len(group.Grades)
		}
	}
	return count
}

// Faults are the commonest causes among the Failed.
func (v lmsView) Faults() []lti.Missing {
	faults := slices.DeleteFunc(slices.Clone(v.Missing), func(group lti.Missing) bool { return !group.Failed })
	return faults[:min(len(faults), causesListed)]
}

// SomeUnlisted are the first of the students whom the platform does not list.
func (v lmsView) SomeUnlisted() []store.Account {
	return v.Unlisted[:min(len(v.Unlisted), missingListed)]
}

// Listed are the first of a group's grades.
func (lmsView) Listed(group lti.Missing) []lti.MissingGrade {
	return group.Grades[:min(len(group.Grades), missingListed)]
}

// More counts the rest.
func (lmsView) More(group lti.Missing) int { return max(0, len(group.Grades)-missingListed) }

// Unsent are the assignments whose grades are not on their way at all, apart from those that can have none yet.
func (v lmsView) Unsent() (unsent []lti.AssignmentStatus) {
	for _, a := range v.Assignments {
		if a.Hold != marking.HeldUnopened && a.Hold != marking.HeldPointless && (a.Columns == 0 || a.Hold != "") {
			unsent = append(unsent, a)
		}
	}
	return unsent
}

func (s *Server) lmsPage(c echo.Context) error {
	status, err := s.app.LTI.Status(ctxOf(c), actorOf(c))
	return render(s, c, "lms", lmsView{status}, err)
}

func (s *Server) syncWithLMS(c echo.Context) error {
	return redirectOnSuccess(c, s.app.LTI.Sync(ctxOf(c), actorOf(c)), "/course/lms?done=lms-synced")
}

type sendGradesForm struct {
	Again checkbox `form:"again"`
}

func (s *Server) sendGradesNow(c echo.Context, form sendGradesForm) error {
	return redirectOnSuccess(c, s.app.LTI.SendNow(ctxOf(c), actorOf(c), bool(form.Again)), "/course/lms?done=lms-sending")
}

type addColumnForm struct {
	AssignmentID string `form:"assignment"`
}

func (s *Server) addColumn(c echo.Context, form addColumnForm) error {
	return redirectOnSuccess(c, s.app.LTI.AddColumn(ctxOf(c), actorOf(c), form.AssignmentID), "/course/lms?done=lms-column")
}

func (s *Server) disconnectFromLMS(c echo.Context) error {
	return redirectOnSuccess(c, s.app.LTI.Disconnect(ctxOf(c), actorOf(c)), "/course/lms?done=lms-disconnected")
}
