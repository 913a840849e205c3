package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/format/sheet"
	"judge/internal/service/gradebook"
)

const (
	csvType  = "text/csv; charset=utf-8"
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

type gradebookView struct{ gradebook.Book }

// StaleColumns lists the problems for which a rejudge could change someone's points.
func (v gradebookView) StaleColumns() (columns []gradebook.Column) {
	for i, column := range v.Columns {
		listed := slices.ContainsFunc(columns, func(other gradebook.Column) bool { return other.ProblemID == column.ProblemID })
		if !listed && slices.ContainsFunc(v.Rows, func(row gradebook.Row) bool { return row.Cells[i].Stale }) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (s *Server) gradebookPage(c echo.Context) error {
	book, err := s.app.Gradebook.Class(ctxOf(c), actorOf(c))
	return render(s, c, "gradebook", gradebookView{book}, err)
}

func (s *Server) exportGradebook(c echo.Context) error {
	book, err := s.app.Gradebook.Class(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	details, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	file := c.Param("export")
	name := cmp.Or(details.Name, "judge") + " " + file
	switch file {
	case "grades.csv":
		return sheet.WriteCSV(download(c, name, csvType), book.Table(localeOf(c)))
	case "grades.xlsx":
		return sheet.WriteXLSX(download(c, name, xlsxType), book.Table(localeOf(c)))
	case "sources.zip", "all-sources.zip":
		return s.app.Gradebook.WriteSources(ctxOf(c), actorOf(c), book, file == "all-sources.zip", download(c, name, "application/zip"))
	default:
		return store.ErrNotFound
	}
}

type cellView struct {
	User store.User
	Cell gradebook.Cell
}

type overrideForm struct {
	UserID       string        `param:"person"`
	ProblemID    string        `param:"problem"`
	AssignmentID string        `form:"assignment"`
	Points       decimalNumber `form:"points"`
	Reason       string        `form:"reason"`
	Extra        checkbox      `form:"extra"`
	Remove       checkbox      `form:"remove"`
}

func (f overrideForm) key() store.MarkKey {
	return store.MarkKey{UserID: f.UserID, ProblemID: f.ProblemID, AssignmentID: f.AssignmentID}
}

func (s *Server) cellPage(c echo.Context, form overrideForm) error {
	user, cell, err := s.app.Gradebook.Cell(ctxOf(c), actorOf(c), form.key())
	return render(s, c, "grade", cellView{user, cell}, err)
}

func (s *Server) override(c echo.Context, form overrideForm) error {
	var points *float64
	if !form.Remove {
		points = new(form.Points.or(notANumber))
	}
	err := s.app.Gradebook.SetOverride(ctxOf(c), actorOf(c), form.key(), points, form.Reason, bool(form.Extra))
	return redirectOnSuccess(c, err, "/gradebook?done=saved")
}

type apiGradebook struct {
	Possible float64      `json:"possible"`
	Students []apiStudent `json:"students"`
}

type apiStudent struct {
	User          string `json:"user"`
	FullName      string `json:"full_name,omitempty"`
	StudentNumber string `json:"student_number,omitempty"`
	// Total and a mark's Points are null while they wait on a verdict.
	Total *float64  `json:"total"`
	Marks []apiMark `json:"marks"`
}

type apiMark struct {
	Problem    string   `json:"problem"`
	Assignment string   `json:"assignment,omitempty"`
	Points     *float64 `json:"points"`
	Possible   float64  `json:"possible"`
	Submission string   `json:"submission,omitempty"`
	LateDays   int      `json:"late_days,omitempty"`
	Stale      bool     `json:"stale,omitempty"`
	Override   string   `json:"override_reason,omitempty"`
}

func decided(points float64, undecided bool) *float64 {
	if undecided {
		return nil
	}
	return &points
}

func (s *Server) apiGradebook(c echo.Context) error {
	book, err := s.app.Gradebook.Class(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	reply := apiGradebook{Possible: book.Possible, Students: []apiStudent{}}
	for _, row := range book.Rows {
		student := apiStudent{User: row.User.Name, FullName: row.User.FullName, StudentNumber: row.User.StudentNumber, Total: decided(row.Total, row.Undecided)}
		for _, cell := range row.Cells {
			mark := apiMark{
				Problem: cell.ProblemID, Points: decided(cell.Earned(), cell.Undecided()), Possible: cell.Possible(),
				Submission: cell.Best.ID, LateDays: cell.LateDays, Stale: cell.Stale,
			}
			if cell.Assignment != nil {
				mark.Assignment = cell.Assignment.Title
			}
			if cell.Override != nil {
				mark.Override = cell.Override.Reason
			}
			student.Marks = append(student.Marks, mark)
		}
		reply.Students = append(reply.Students, student)
	}
	return c.JSON(http.StatusOK, reply)
}

// State includes the computed points, which a submission may have raised since the page was opened.
func (v cellView) State() formState {
	reason := ""
	if v.Cell.Override != nil {
		reason = v.Cell.Override.Reason
	}
	return stateOf(textValue("points", "col.points", v.Cell.Earned()), fact("col.reason", reason), fact("state.possible", v.Cell.Possible()))
}
