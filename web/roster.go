package web

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"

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
	Fields  []roster.Field
	Choices course.RosterChoices
	People  []store.User
	// Closes is whether the import is to end joining by code.
	Closes bool
}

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

func (s *Server) showRoster(c echo.Context, plan *course.Roster, raw []byte, choices course.RosterChoices) (err error) {
	v := rosterView{Roster: plan, File: base64.StdEncoding.EncodeToString(raw), Fields: roster.Fields(), Choices: choices}
	v.Closes = checked(c, "close") || !c.Request().Form.Has("offers-close")
	v.People, err = s.app.Courses.People(ctxOf(c), actorOf(c))
	return render(s, c, "roster", v, err)
}

// rosterPage shows a preview that was not imported again, against the accounts as they are now.
func (s *Server) rosterPage(c echo.Context) error {
	if sentFormOf(c).again && c.Request().Form.Has("copy") {
		if raw, choices, err := rosterOf(c); err == nil {
			if roster, err := s.app.Courses.ImportRoster(ctxOf(c), actorOf(c), raw, choices, false); err == nil {
				return s.showRoster(c, &roster, raw, choices)
			}
		}
	}
	return s.showRoster(c, nil, nil, course.RosterChoices{})
}

// rosterEncodingForm is sent only by the preview of a file that is not Unicode.
type rosterEncodingForm struct {
	Chosen    string `form:"encoding"`
	Previewed string `form:"previewed-encoding"`
}

// rosterOf reads a new upload, whose columns are to be guessed, or else the preview's copy with what was chosen there.
func rosterOf(c echo.Context) (raw []byte, choices course.RosterChoices, err error) {
	if files := uploads(c, "file"); len(files) > 0 {
		raw, err = io.ReadAll(io.NewSectionReader(files[0].Content, 0, sheet.MaxBytes+1))
		return raw, choices, err
	}
	if raw, err = base64.StdEncoding.DecodeString(c.FormValue("copy")); err != nil {
		return nil, choices, message.New("roster.unreadable")
	}
	choices = course.RosterChoices{Columns: map[roster.Field]int{}, LeftOut: map[string]bool{}, Settled: map[string]string{}}
	for _, field := range roster.Fields() {
		if text := c.FormValue("column-" + string(field)); text != "" && whole(text) >= 0 {
			choices.Columns[field] = whole(text)
		}
	}
	form, err := bindValues[rosterEncodingForm](c, c.Request().Form)
	if err == nil {
		choices.Encoding, err = textfile.ParseEncoding(form.Chosen)
	}
	if err != nil {
		return nil, choices, err
	}
	if form.Chosen != form.Previewed && c.FormValue("previewed") == fmt.Sprint(choices.Columns) {
		// Headings that were garbled may be recognised now.
		choices.Columns = nil
	}
	// The form sends only the rows that were ticked, so that its size does not grow with the class.
	for _, key := range c.Request().Form["leave-out"] {
		choices.LeftOut[key] = true
	}
	for name := range c.Request().Form {
		if key, ok := strings.CutPrefix(name, "settle-"); ok {
			choices.Settled[key] = c.FormValue(name)
		}
	}
	return raw, choices, nil
}

func (s *Server) importRoster(c echo.Context, encoding rosterEncodingForm) error {
	raw, choices, err := rosterOf(c)
	if err != nil {
		return err
	}
	differs := c.FormValue("previewed") != fmt.Sprint(choices.Columns) || encoding.Chosen != encoding.Previewed
	if checked(c, "apply") && c.Request().Form.Has("previewed") && differs {
		return message.New("form.preview-renewed")
	}
	roster, err := s.app.Courses.ImportRoster(ctxOf(c), actorOf(c), raw, choices, checked(c, "apply"))
	if err != nil {
		return err
	}
	if !checked(c, "apply") || len(roster.Rows) == 0 {
		uploadIsKept(c, "file")
		return showAgain(c, http.StatusOK, message.Message{}, func(c echo.Context) error { return s.showRoster(c, &roster, raw, choices) })
	}
	if checked(c, "close") {
		err = s.app.Courses.SetJoining(ctxOf(c), actorOf(c), false)
	}
	if unsettled := roster.Count(course.Conflicting); unsettled > 0 {
		return then(c, err, fmt.Sprint("/people?done=imported-but-conflicts&count=", unsettled))
	}
	return then(c, err, fmt.Sprint("/people?done=imported&count=", roster.Count(course.Added)))
}

type invitationsView struct {
	Invitations []course.Invitation
	Origin      string
}

func (s *Server) invite(c echo.Context) error {
	invitations, err := s.app.Courses.Invite(ctxOf(c), actorOf(c))
	if err != nil || !checked(c, "csv") {
		return render(s, c, "invitations", invitationsView{invitations, s.origin(c)}, err)
	}
	word := func(id string) string { return localeOf(c).Text(message.New(id)) }
	table := [][]sheet.Cell{sheet.Texts(word("roster.field-number"), word("roster.field-name"), word("roster.field-login"), word("roster.field-email"), word("invite.link"))}
	for _, i := range invitations {
		table = append(table, sheet.Texts(i.User.StudentNumber, i.User.FullName, i.User.Name, i.User.Email, s.origin(c)+"/invitation/"+i.Secret))
	}
	return sheet.WriteCSV(download(c, "invitations.csv", csvType), table)
}

func (s *Server) reinvite(c echo.Context) error {
	invitation, err := s.app.Courses.Reinvite(ctxOf(c), actorOf(c), c.Param("person"))
	if err != nil {
		return err
	}
	return render(s, c, "invitations", invitationsView{[]course.Invitation{invitation}, s.origin(c)}, nil)
}

func (s *Server) invitationPage(c echo.Context) error {
	user, err := s.app.Accounts.Invited(ctxOf(c), c.Param("secret"))
	return render(s, c, "invitation", user, err)
}

func (s *Server) acceptInvitation(c echo.Context) error {
	session, err := s.app.Accounts.AcceptInvitation(ctxOf(c), c.Param("secret"), c.FormValue("password"))
	return s.enter(c, session, err)
}

type personView struct {
	store.User
	Roles []store.Role
}

func (s *Server) personPage(c echo.Context) (err error) {
	v := personView{User: store.User{Enrolment: store.Enrolment{Role: store.Student, Active: true}}, Roles: []store.Role{store.Student, store.Assistant, store.Instructor}}
	if id := c.Param("person"); id != "" {
		v.User, err = s.app.Courses.Person(ctxOf(c), actorOf(c), id)
	}
	return render(s, c, "person", v, err)
}

func (s *Server) savePerson(c echo.Context) error {
	_, err := s.app.Courses.SavePerson(ctxOf(c), actorOf(c), store.User{
		Account: store.Account{
			ID: c.Param("person"), Name: c.FormValue("name"), FullName: c.FormValue("full_name"), StudentNumber: c.FormValue("number"), Email: c.FormValue("email"),
		},
		Enrolment: store.Enrolment{Role: store.Role(c.FormValue("role")), Active: checked(c, "active")},
	})
	return then(c, err, "/people?done=saved")
}
