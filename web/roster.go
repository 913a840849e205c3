package web

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/format/sheet"
	"judge/internal/service/course"
)

// maxAbsentShown is how many of the students whom a roster does not list are named.
const maxAbsentShown = 500

type rosterView struct {
	// Roster is nil until a file has been read. File carries that file from the preview to the import.
	Roster  *course.Roster
	File    string
	Choices course.RosterChoices
	Class   classList
	// Closes is whether the import is to end joining by code.
	Closes bool
}

// Fields are those that describe a person. The section's column is chosen apart from theirs.
func (rosterView) Fields() []roster.Field {
	return slices.DeleteFunc(roster.Fields(), func(f roster.Field) bool { return f == roster.Section })
}

// SheetColumn is the choice that takes sections from the sheets' names.
func (rosterView) SheetColumn() int { return roster.SheetColumn }

// MaxSections is how many a course may have.
func (rosterView) MaxSections() int { return course.MaxSections }

// HasSections reports whether the course has any, or would have after the import.
func (v rosterView) HasSections() bool { return len(v.Class.Sections)+len(v.Roster.NewSections) > 0 }

// Column is the one that holds the field, or -1.
func (v rosterView) Column(field roster.Field) int {
	if column, ok := v.Roster.Layout.Columns[field]; ok {
		return column
	}
	return -1
}

// Conflicts are the rows that the instructor has to settle, or has settled.
func (v rosterView) Conflicts() (rows []course.RosterRow) {
	for _, row := range v.Roster.Rows {
		if row.Conflict != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

// AbsentShown is the first of the students whom the roster does not list.
func (v rosterView) AbsentShown() []store.User {
	return v.Roster.Absent[:min(len(v.Roster.Absent), maxAbsentShown)]
}

// rosterForm is the upload's form, and the preview's. The preview also has a field column-FIELD for each field of a
// roster, and a field settle-KEY for each conflict.
type rosterForm struct {
	// Copy is the previewed file, in base64.
	Copy *string `form:"copy"`
	// PreviewedColumns, PreviewedEncoding and PreviewedSection are the choices that the preview was made with.
	PreviewedColumns  *string `form:"previewed"`
	PreviewedEncoding string  `form:"previewed-encoding"`
	PreviewedSection  string  `form:"previewed-section"`
	Encoding          string  `form:"encoding"`
	// Section names the one that the whole file goes into, if any.
	Section string `form:"whole-section"`
	// LeftOut has only the rows that were ticked, so that the form's size does not grow with the class.
	LeftOut []string `form:"leave-out"`
	// CloseJoining counts only if the form has that checkbox, which OffersClose says.
	CloseJoining checkbox `form:"close"`
	OffersClose  *string  `form:"offers-close"`
	Apply        checkbox `form:"apply"`
}

// changesColumns reports whether the columns differ from those of the preview that the form is on.
func (f rosterForm) changesColumns(columns map[roster.Field]int) bool {
	return f.PreviewedColumns != nil && *f.PreviewedColumns != fmt.Sprint(columns)
}

func (f rosterForm) changesEncoding() bool { return f.Encoding != f.PreviewedEncoding }

func (s *Server) showRoster(c echo.Context, form rosterForm, plan *course.Roster, raw []byte, choices course.RosterChoices) (err error) {
	v := rosterView{Roster: plan, File: base64.StdEncoding.EncodeToString(raw), Choices: choices}
	v.Closes = bool(form.CloseJoining) || form.OffersClose == nil
	v.Class, err = s.classListOf(c)
	return render(s, c, "roster", v, err)
}

// rosterPage shows the upload's form. After a refused import it shows the preview again, against the present accounts.
func (s *Server) rosterPage(c echo.Context, form rosterForm) error {
	if sentFormOf(c).again && form.Copy != nil {
		if raw, choices, err := rosterOf(c, form); err == nil {
			if plan, err := s.app.Courses.ImportRoster(ctxOf(c), actorOf(c), raw, choices, false); err == nil {
				return s.showRoster(c, form, &plan, raw, choices)
			}
		}
	}
	return s.showRoster(c, form, nil, nil, course.RosterChoices{})
}

// rosterOf reads a new upload, whose columns are to be guessed, or else the preview's copy with what was chosen there.
func rosterOf(c echo.Context, form rosterForm) (raw []byte, choices course.RosterChoices, err error) {
	if files := uploads(c, "file"); len(files) > 0 {
		raw, err = io.ReadAll(io.NewSectionReader(files[0].Content, 0, sheet.MaxBytes+1))
		if err == nil {
			choices.Encoding, err = textfile.ParseEncoding(form.Encoding)
		}
		return raw, choices, err
	}
	if raw, err = base64.StdEncoding.DecodeString(*cmp.Or(form.Copy, new(""))); err != nil {
		return nil, choices, message.New("roster.unreadable")
	}
	choices = course.RosterChoices{Columns: map[roster.Field]int{}, LeftOut: map[string]bool{}, Settled: fieldsWithPrefix(c, "settle-")}
	choices.Section = form.Section
	if choices.Encoding, err = textfile.ParseEncoding(form.Encoding); err != nil {
		return nil, choices, err
	}
	columns := fieldsWithPrefix(c, "column-")
	for _, field := range roster.Fields() {
		if column, err := strconv.ParseUint(columns[string(field)], 10, 31); err == nil {
			choices.Columns[field] = int(column)
		}
	}
	if form.changesEncoding() && form.PreviewedColumns != nil && !form.changesColumns(choices.Columns) {
		// The columns are guessed again, since headings that were garbled may be recognised now.
		choices.Columns = nil
	}
	for _, key := range form.LeftOut {
		choices.LeftOut[key] = true
	}
	return raw, choices, nil
}

func (s *Server) importRoster(c echo.Context, form rosterForm) error {
	raw, choices, err := rosterOf(c, form)
	if err != nil {
		return err
	}
	apply := bool(form.Apply)
	if apply && form.PreviewedColumns != nil && (form.changesColumns(choices.Columns) || form.changesEncoding() || form.Section != form.PreviewedSection) {
		return message.New("form.preview-renewed")
	}
	plan, err := s.app.Courses.ImportRoster(ctxOf(c), actorOf(c), raw, choices, apply)
	if err != nil {
		return err
	}
	if !apply || len(plan.Rows) == 0 {
		uploadIsKept(c, "file")
		return showAgain(c, http.StatusOK, message.Message{}, func(c echo.Context) error { return s.showRoster(c, form, &plan, raw, choices) })
	}
	if form.CloseJoining {
		err = s.app.Courses.SetJoining(ctxOf(c), actorOf(c), false)
	}
	if unsettled := plan.Count(course.Conflicting); unsettled > 0 {
		return redirectOnSuccess(c, err, fmt.Sprint("/people?done=imported-but-conflicts&count=", unsettled))
	}
	if getting := plan.GettingIdentifiers(); getting > 0 && plan.Count(course.Added) == 0 {
		return redirectOnSuccess(c, err, fmt.Sprint("/people?done=imported-ids&count=", getting))
	}
	return redirectOnSuccess(c, err, fmt.Sprint("/people?done=imported&count=", plan.Count(course.Added)))
}
