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

// localTimeLayout is that of a datetime-local field.
const localTimeLayout = "2006-01-02T15:04"

// timeFields reads times in the course's zone. An empty field is the zero time.
func (s *Server) timeFields(c echo.Context, names ...string) ([]time.Time, error) {
	details, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	if err != nil {
		return nil, err
	}
	times := make([]time.Time, len(names))
	for i, name := range names {
		if text := c.FormValue(name); text != "" {
			// A time that does not come back the same is one that a change of the clocks skips.
			if times[i], err = time.ParseInLocation(localTimeLayout, text, details.Zone); err != nil || times[i].Format(localTimeLayout) != text {
				return nil, message.New("assignment.bad-time", "Zone", details.Zone)
			}
		}
	}
	return times, nil
}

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

func (s *Server) saveAssignment(c echo.Context) error {
	times, err := s.timeFields(c, "opens", "due", "closes")
	if err != nil {
		return err
	}
	assignment := store.Assignment{
		ID: c.Param("assignment"), Title: c.FormValue("title"), MaxAttempts: whole(c.FormValue("attempts")),
		DeadlinePolicy: marking.DeadlinePolicy{Opens: times[0], Due: times[1], Closes: times[2], PenaltyPercent: decimal(c.FormValue("penalty"))},
	}
	for _, id := range s.app.Languages().IDs() {
		if checked(c, "language-"+id) {
			assignment.Languages = append(assignment.Languages, id)
		}
	}
	problems, err := s.app.Problems.List(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	for _, p := range problems {
		if checked(c, "problem-"+p.ID) {
			assignment.Problems = append(assignment.Problems, store.AssignedProblem{ProblemID: p.ID, Points: decimal(cmp.Or(c.FormValue("points-"+p.ID), "none"))})
		}
	}
	id, err := s.app.Courses.SaveAssignment(ctxOf(c), actorOf(c), assignment, checked(c, "confirmed"))
	return then(c, err, "/assignments/"+id+"?done=saved")
}

func (s *Server) deleteAssignment(c echo.Context) error {
	err := error(message.New("assignment.confirm"))
	if checked(c, "sure") {
		err = s.app.Courses.DeleteAssignment(ctxOf(c), actorOf(c), c.Param("assignment"))
	}
	return then(c, err, "/?done=saved")
}

func (s *Server) extend(c echo.Context) error {
	times, err := s.timeFields(c, "until")
	if err == nil {
		err = s.app.Courses.Extend(ctxOf(c), actorOf(c), c.Param("assignment"), c.FormValue("user"), times[0])
	}
	return then(c, err, "/assignments/"+c.Param("assignment")+"?done=saved")
}
