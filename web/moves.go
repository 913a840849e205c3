package web

import (
	"maps"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/value/marking"
)

// regardlessField is offered once a preview has been overtaken, since in a busy contest every one might be.
const regardlessField = "_regardless"

// withConsent lets a page's form move points only as its preview showed. A script, which sends no page's id and cannot
// be shown a preview, is served as it asks.
func withConsent(act echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if fromPage(c) && c.FormValue(regardlessField) == "" {
			agreeTo(c, access.ToMovesShown(c.FormValue(agreedField)))
		} else {
			agreeTo(c, access.ToAnyMoves)
		}
		return act(c)
	}
}

func fromPage(c echo.Context) bool { return c.Request().Form.Has(idField) }

func agreeTo(c echo.Context, consent access.Consent) {
	c.SetRequest(c.Request().WithContext(access.WithConsent(ctxOf(c), consent)))
}

// maxMarksShown is how many of one student's moved marks are spelled out.
const maxMarksShown = 6

// movesTable is who goes from what to what.
type movesTable struct{ marking.Moves }

func (t movesTable) count(holds func(marking.Move) bool) (count int) {
	for _, move := range t.OfPoints() {
		if holds(move) {
			count++
		}
	}
	return count
}

// Falling counts the students who lose.
func (t movesTable) Falling() int { return t.count(marking.Move.Falls) }

// Rising counts the students who gain.
func (t movesTable) Rising() int { return t.count(marking.Move.Rises) }

// Waits reports whether any of the moves is of work that has no verdict yet.
func (t movesTable) Waits() bool {
	return t.count(func(m marking.Move) bool { return m.Before.Pending() || m.After.Pending() }) > 0
}

// Shown are the first of a student's marks.
func (movesTable) Shown(move marking.Move) []marking.MarkMove {
	return move.Marks[:min(len(move.Marks), maxMarksShown)]
}

// NotShown counts the rest.
func (movesTable) NotShown(move marking.Move) int { return max(0, len(move.Marks)-maxMarksShown) }

// movesView asks about a form that would move points. It has the form twice: to send again, and to go back to.
type movesView struct {
	Table  movesTable
	Action string
	Fields url.Values
	Kept   string
	// Changed means that the instructor had agreed to a preview, and the moves are no longer those.
	Changed bool
}

func (s *Server) previewMoves(c echo.Context, moves marking.Moves) error {
	form := c.Request().Form
	v := movesView{Table: movesTable{moves}, Action: c.Request().URL.Path, Changed: form.Has(agreedField)}
	form.Del(agreedField)
	v.Kept, v.Fields = keep(c, message.Message{}), maps.Clone(form)
	v.Fields.Del(csrfField)
	// The language switch then carries the form too, and leads back to it.
	sent := sentFormOf(c)
	sent.again, sent.state = true, nil
	return renderWith(s, c, http.StatusConflict, "moves", v)
}
