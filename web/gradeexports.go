package web

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/format/sheet"
	"judge/internal/service/gradebook"
)

const (
	csvType  = "text/csv; charset=utf-8"
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

// exported is the part of the gradebook that an export's address asks for. Unless that chooses columns, it has them all.
func (s *Server) exported(c echo.Context, address bookAddress) (gradebook.Stream, error) {
	sections, sectionsErr := s.sectionFilterOf(c)
	extras, err := address.extras()
	if err = cmp.Or(sectionsErr, err); err != nil {
		return gradebook.Stream{}, err
	}
	if !address.choosesColumns() {
		extras = gradebook.Everything.Extras
	}
	return s.app.Gradebook.Stream(ctxOf(c), actorOf(c), gradebook.Scope{SectionID: sections.Chosen, Extras: extras})
}

// exportName puts the course's name, and the section's, before a file's.
func (s *Server) exportName(c echo.Context, book gradebook.Stream, file string) (string, error) {
	details, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	if section := book.Section(); section != "" {
		file = section + " " + file
	}
	return cmp.Or(details.Name, "judge") + " " + file, err
}

func (s *Server) exportGradebook(c echo.Context, address bookAddress) error {
	file := c.Param("export")
	book, bookErr := s.exported(c, address)
	name, err := s.exportName(c, book, file)
	if err = cmp.Or(bookErr, err); err != nil {
		return err
	}
	write, contentType := sheet.WriteCSV, csvType
	switch file {
	case "grades.csv":
	case "grades.xlsx":
		write, contentType = sheet.WriteXLSX, xlsxType
	case "sources.zip", "all-sources.zip":
		return s.app.Gradebook.WriteSources(ctxOf(c), actorOf(c), book, file == "all-sources.zip", download(c, name, "application/zip"))
	default:
		return store.ErrNotFound
	}
	tableIn := book.Table
	if address.choosesColumns() {
		tableIn = book.Layout(address.Open).Table
	}
	// The table is whole before anything is sent, since a CSV that broke off would pass for a smaller class.
	table, err := tableIn(localeOf(c))
	if err != nil {
		return err
	}
	return write(download(c, name, contentType), table)
}

type apiStudent struct {
	User          string `json:"user"`
	FullName      string `json:"full_name,omitempty"`
	StudentNumber string `json:"student_number,omitempty"`
	Section       string `json:"section,omitempty"`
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
	Extended   bool     `json:"extended,omitempty"`
	Stale      bool     `json:"stale,omitempty"`
	Override   string   `json:"override_reason,omitempty"`
	// Manual is part of Possible, and of Points once it is released.
	Manual *apiManual `json:"manual,omitempty"`
}

func decided(points float64, undecided bool) *float64 {
	if undecided {
		return nil
	}
	return &points
}

func newAPIStudent(row gradebook.Row, section string) apiStudent {
	student := apiStudent{
		User: row.User.Name, FullName: row.User.FullName, StudentNumber: row.User.StudentNumber, Section: section, Total: decided(row.Total, row.Undecided),
	}
	for _, cell := range row.Cells {
		mark := apiMark{
			Problem: cell.ProblemID, Points: decided(cell.Earned(), cell.Undecided()), Possible: cell.Possible(),
			Submission: cell.Best.ID, LateDays: cell.LateDays, Extended: cell.Extended, Stale: cell.Stale,
			Manual: newAPIManual(cell.Rubric, cell.Manual),
		}
		if cell.Assignment != nil {
			mark.Assignment = cell.Assignment.Title
		}
		if cell.Override != nil {
			mark.Override = cell.Override.Reason
		}
		student.Marks = append(student.Marks, mark)
	}
	return student
}

// apiGradebook sends {"possible": …, "students": […]} one student at a time. A reply that breaks off is not valid JSON.
func (s *Server) apiGradebook(c echo.Context, address bookAddress) error {
	book, err := s.exported(c, address)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	reply, separator := bufio.NewWriterSize(c.Response(), 64<<10), ""
	fmt.Fprintf(reply, `{"possible":%s,"students":[`, plainNumber(book.Possible))
	err = book.EachRow(func(row gradebook.Row) error {
		student, err := json.Marshal(newAPIStudent(row, book.SectionName(row.User)))
		if err == nil {
			_, err = fmt.Fprintf(reply, "%s%s", separator, student)
		}
		separator = ","
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(reply, "]}")
	return reply.Flush()
}
