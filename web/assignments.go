package web

import (
	"cmp"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/service/gradebook"
	"judge/internal/value/marking"
	"judge/internal/value/program"
)

type assignmentView struct {
	store.Assignment
	Choices  []problemChoice
	Offered  program.Languages
	People   []store.User
	Sections []store.Section
	Zone     *time.Location
	locale   message.Locale
}

// FieldTime is a time for a datetime-local field, in the course's zone.
func (v assignmentView) FieldTime(t time.Time) string { return t.In(v.Zone).Format(localTimeLayout) }

// unlessImplied leaves a field empty if that means the same. It then follows the times that it is implied by.
func (v assignmentView) unlessImplied(t, implied time.Time) string {
	if t.Equal(implied) {
		return ""
	}
	return v.FieldTime(t)
}

// CutOff is the value of that field.
func (v assignmentView) CutOff() string { return v.unlessImplied(v.Closes, v.Due) }

// sectionFields are the values of a section's row of times.
type sectionFields struct {
	store.Section
	Opens, Due, Closes string
}

// SectionRows has a row for each of the course's sections.
func (v assignmentView) SectionRows() (rows []sectionFields) {
	for _, section := range v.Sections {
		own := v.DeadlinesOf(section.ID)
		implied := course.CompleteDates(v.Assignment, store.Dates{Due: own.Due}, v.Zone)
		rows = append(rows, sectionFields{section, v.unlessImplied(own.Opens, v.Opens), v.unlessImplied(own.Due, v.Due), v.unlessImplied(own.Closes, implied.Closes)})
	}
	return rows
}

// ExamFields are the exam's settings, or those that a new one starts with.
func (v assignmentView) ExamFields() store.Exam {
	return *cmp.Or(v.Exam, &store.Exam{HoldsFeedback: true})
}

// Rankings are the scoreboard's choices.
func (assignmentView) Rankings() []store.Ranking {
	return []store.Ranking{store.NoScoreboard, store.ByPoints, store.ByICPC}
}

const suggestedPoints = 100

// problemChoice is a row of the form's table of problems.
type problemChoice struct {
	ProblemID, ProblemTitle string
	Assigned, Hidden        bool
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
			at, choices = len(choices), append(choices, problemChoice{ProblemID: column.ProblemID, ProblemTitle: column.ProblemTitle, Hidden: column.Hidden, Points: suggestedPoints})
		}
		switch choice := &choices[at]; {
		case column.Assignment == nil:
		case column.Assignment.ID == assignmentID:
			choice.Assigned, choice.Points = true, column.Automatic
		default:
			choice.Elsewhere = append(choice.Elsewhere, column.Assignment)
		}
	}
	return choices
}

// Allows reports whether the language is one of those that the assignment names.
func (v assignmentView) Allows(id string) bool { return slices.Contains(v.Languages, id) }

func (s *Server) assignmentPage(c echo.Context) error {
	v, err := s.assignmentViewOf(c)
	return render(s, c, "assignment", v, err)
}

func (s *Server) assignmentViewOf(c echo.Context) (v assignmentView, err error) {
	ctx, actor := ctxOf(c), actorOf(c)
	details, err := s.app.Courses.Summary(ctx, actor)
	if err != nil {
		return v, err
	}
	v = assignmentView{Offered: s.app.Languages().Offered(), Zone: details.Zone, locale: localeOf(c)}
	now := s.app.Now().In(details.Zone)
	due := time.Date(now.Year(), now.Month(), now.Day()+7, 23, 59, 0, 0, details.Zone)
	v.DeadlinePolicy = marking.DeadlinePolicy{Opens: now, Due: due, Closes: due, PenaltyPercent: 10}
	if id := c.Param("assignment"); id != "" {
		if v.Assignment, err = s.app.Courses.Assignment(ctx, actor, id); err != nil {
			return v, err
		}
	}
	var peopleErr, sectionsErr error
	v.People, peopleErr = s.app.Courses.People(ctx, actor)
	v.Sections, sectionsErr = s.app.Courses.Sections(ctx, actor)
	marks, err := s.app.Gradebook.Marks(ctx, actor, actor.ID)
	v.Choices = problemChoices(marks.Columns, v.ID)
	return v, cmp.Or(peopleErr, sectionsErr, err)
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
