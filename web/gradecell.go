package web

import (
	"cmp"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/gradebook"
)

type cellView struct {
	User store.User
	Cell gradebook.Cell
	// Back is the view of the gradebook to return to.
	Back bookAddress
	Now  time.Time
}

// Sight is the id of the text that says what the student sees of an override.
func (v cellView) Sight() string {
	switch {
	case !v.User.Active || v.User.Role != store.Student:
		return "book.sees-unlisted"
	case v.Cell.Assignment == nil && v.Cell.Hidden:
		return "book.sees-draft"
	case v.Cell.Assignment == nil:
		return "book.sees-practice"
	case v.Cell.Hidden:
		return "book.sees-hidden"
	case v.Now.Before(v.Cell.Deadlines.Opens):
		return "book.sees-unopened"
	default:
		return "book.sees"
	}
}

// BackLink leads to the student's row in the view that the page was reached from.
func (v cellView) BackLink() string { return v.Back.link() + rowFragment(v.User.ID) }

func rowFragment(userID string) string { return "#row-" + url.PathEscape(userID) }

type overrideForm struct {
	UserID       string        `param:"person"`
	ProblemID    string        `param:"problem"`
	AssignmentID string        `form:"assignment"`
	Points       decimalNumber `form:"points"`
	Reason       string        `form:"reason"`
	Extra        checkbox      `form:"extra"`
	Remove       checkbox      `form:"remove"`
	// View is the query of the gradebook's address.
	View string `form:"view"`
}

// back reads the view from the form or else from the address, as the gradebook's links have it.
func (f overrideForm) back(c echo.Context) (bookAddress, error) {
	values, _ := url.ParseQuery(cmp.Or(f.View, c.QueryString())) // A malformed pair is left out.
	return bindValues[bookAddress](c, values)
}

func (f overrideForm) key() store.MarkKey {
	return store.MarkKey{UserID: f.UserID, ProblemID: f.ProblemID, AssignmentID: f.AssignmentID}
}

func (s *Server) cellPage(c echo.Context, form overrideForm) error {
	back, backErr := form.back(c)
	user, cell, err := s.app.Gradebook.Cell(ctxOf(c), actorOf(c), form.key())
	return render(s, c, "grade", cellView{user, cell, back, s.app.Now()}, cmp.Or(err, backErr))
}

func (s *Server) override(c echo.Context, form overrideForm) error {
	back, err := form.back(c)
	if err != nil {
		return err
	}
	var points *float64
	if !form.Remove {
		points = new(form.Points.or(notANumber))
	}
	err = s.app.Gradebook.SetOverride(ctxOf(c), actorOf(c), form.key(), points, form.Reason, bool(form.Extra))
	query, row := back.values(), ""
	if len(query) > 0 {
		row = rowFragment(form.UserID)
	}
	query.Set("done", "saved")
	return redirectOnSuccess(c, err, "/gradebook?"+query.Encode()+row)
}

// State includes the computed points, which a submission may have raised since the page was opened.
func (v cellView) State() formState {
	reason := ""
	if v.Cell.Override != nil {
		reason = v.Cell.Override.Reason
	}
	return stateOf(textValue("points", "col.points", v.Cell.Earned()), fact("col.reason", reason), fact("state.possible", v.Cell.Possible()))
}
