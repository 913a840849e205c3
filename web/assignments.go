package web

import (
	"cmp"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/gradebook"
	"judge/internal/value/marking"
	"judge/internal/value/program"
)

type assignmentView struct {
	store.Assignment
	Choices []problemChoice
	Offered program.Languages
	People  []store.User
	Zone    *time.Location
	locale  message.Locale
}

// FieldTime is a time for a datetime-local field, in the course's zone.
func (v assignmentView) FieldTime(t time.Time) string { return t.In(v.Zone).Format(localTimeLayout) }

const suggestedPoints = 100

// problemChoice is a row of the form's table of problems.
type problemChoice struct {
	ProblemID, ProblemTitle string
	Assigned                bool
	// Points are those in this assignment or, for a problem that is not in it, a suggestion.
	Points float64
	// Elsewhere lists the other assignments that have the problem.
	Elsewhere []*store.Assignment
}

// problemChoices makes one row of each problem's columns in the gradebook.
func problemChoices(columns []gradebook.Column, assignmentID string) (choices []problemChoice) {
	for _, column := range columns {
		at := slices.IndexFunc(choices, func(c problemChoice) bool { return c.ProblemID == column.ProblemID })
		if at < 0 {
			at, choices = len(choices), append(choices, problemChoice{ProblemID: column.ProblemID, ProblemTitle: column.ProblemTitle, Points: suggestedPoints})
		}
		switch choice := &choices[at]; {
		case column.Assignment == nil:
		case column.Assignment.ID == assignmentID:
			choice.Assigned, choice.Points = true, column.Points
		default:
			choice.Elsewhere = append(choice.Elsewhere, column.Assignment)
		}
	}
	return choices
}

// Allows reports whether the language is one of those that the assignment names.
func (v assignmentView) Allows(id string) bool { return slices.Contains(v.Languages, id) }

func (s *Server) assignmentPage(c echo.Context) error {
	details, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	v := assignmentView{Offered: s.app.Languages().Offered(), Zone: details.Zone, locale: localeOf(c)}
	now := s.app.Now().In(details.Zone)
	due := time.Date(now.Year(), now.Month(), now.Day()+7, 23, 59, 0, 0, details.Zone)
	v.DeadlinePolicy = marking.DeadlinePolicy{Opens: now, Due: due, Closes: due.AddDate(0, 0, 3), PenaltyPercent: 10}
	if id := c.Param("assignment"); id != "" {
		if v.Assignment, err = s.app.Courses.Assignment(ctxOf(c), actorOf(c), id); err != nil {
			return err
		}
	}
	if v.People, err = s.app.Courses.People(ctxOf(c), actorOf(c)); err != nil {
		return err
	}
	marks, err := s.app.Gradebook.Marks(ctxOf(c), actorOf(c), actorOf(c).ID)
	v.Choices = problemChoices(marks.Columns, v.ID)
	return render(s, c, "assignment", v, err)
}

type assignmentForm struct {
	Title     string        `form:"title"`
	Opens     localTime     `form:"opens"`
	Due       localTime     `form:"due"`
	Closes    localTime     `form:"closes"`
	Penalty   decimalNumber `form:"penalty"`
	Attempts  wholeNumber   `form:"attempts"`
	Confirmed checkbox      `form:"confirmed"`
}

// assignedProblemRow is keyed by the problem's id.
type assignedProblemRow struct {
	Assigned checkbox      `form:"problem"`
	Points   decimalNumber `form:"points"`
}

// allowedLanguageRow is keyed by the language's id.
type allowedLanguageRow struct {
	Allowed checkbox `form:"language"`
}

func (s *Server) saveAssignment(c echo.Context, form assignmentForm) error {
	details, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	opens, badOpens := form.Opens.in(details.Zone)
	due, badDue := form.Due.in(details.Zone)
	closes, badCloses := form.Closes.in(details.Zone)
	if err := cmp.Or(badOpens, badDue, badCloses); err != nil {
		return err
	}
	assignment := store.Assignment{
		ID: c.Param("assignment"), Title: form.Title, MaxAttempts: int(form.Attempts),
		DeadlinePolicy: marking.DeadlinePolicy{Opens: opens, Due: due, Closes: closes, PenaltyPercent: form.Penalty.or(0)},
	}
	for _, id := range s.app.Languages().IDs() {
		if row, err := bindRow[allowedLanguageRow](c, id); err != nil {
			return err
		} else if row.Allowed {
			assignment.Languages = append(assignment.Languages, id)
		}
	}
	problems, err := s.app.Problems.List(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	for _, p := range problems {
		if row, err := bindRow[assignedProblemRow](c, p.ID); err != nil {
			return err
		} else if row.Assigned {
			assignment.Problems = append(assignment.Problems, store.AssignedProblem{ProblemID: p.ID, Points: row.Points.or(notANumber)})
		}
	}
	if !fromPage(c) {
		// A script must say that it means to make work that is already in worth less.
		agreeTo(c, func(moves marking.Moves) bool { return bool(form.Confirmed) || !moves.LowerAShare() })
	}
	id, err := s.app.Courses.SaveAssignment(ctxOf(c), actorOf(c), assignment, false)
	return redirectOnSuccess(c, err, "/assignments/"+id+"?done=saved")
}

type deletionForm struct {
	Sure checkbox `form:"sure"`
}

func (s *Server) deleteAssignment(c echo.Context, form deletionForm) error {
	if !form.Sure {
		return message.New("assignment.confirm")
	}
	return redirectOnSuccess(c, s.app.Courses.DeleteAssignment(ctxOf(c), actorOf(c), c.Param("assignment")), "/?done=assignment-deleted")
}

type extensionForm struct {
	UserID string    `form:"user"`
	Until  localTime `form:"until"`
}

func (s *Server) extend(c echo.Context, form extensionForm) error {
	details, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	until, err := form.Until.in(details.Zone)
	if err == nil {
		err = s.app.Courses.Extend(ctxOf(c), actorOf(c), c.Param("assignment"), form.UserID, until)
	}
	return redirectOnSuccess(c, err, "/assignments/"+c.Param("assignment")+"?done=saved")
}
