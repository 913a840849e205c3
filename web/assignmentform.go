package web

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

type assignmentForm struct {
	Title    string `form:"title"`
	Times    timeFields
	Penalty  decimalNumber `form:"penalty"`
	Attempts wholeNumber   `form:"attempts"`
	Exam     examFields
	// Confirmed is a script's consent to lower points.
	Confirmed checkbox `form:"confirmed"`
	// KeepsCutOff answers the question "assignment.cut-off-stays".
	KeepsCutOff checkbox `form:"keep-cut-off"`
}

// timeFields are the assignment's own, or a row that is keyed by a section's id.
type timeFields struct {
	Opens  localTime `form:"opens"`
	Due    localTime `form:"due"`
	Closes localTime `form:"closes"`
}

func (f timeFields) in(zone *time.Location) (store.Dates, error) {
	opens, badOpens := f.Opens.in(zone)
	due, badDue := f.Due.in(zone)
	closes, badCloses := f.Closes.in(zone)
	return store.Dates{Opens: opens, Due: due, Closes: closes}, cmp.Or(badOpens, badDue, badCloses)
}

type examFields struct {
	Timed checkbox `form:"timed"`
	// Minutes is nil if the sender knows nothing of exams.
	Minutes   *wholeNumber  `form:"minutes"`
	Code      string        `form:"code"`
	Addresses string        `form:"addresses"`
	Holds     checkbox      `form:"holds"`
	Ranking   store.Ranking `form:"ranking"`
	Freeze    wholeNumber   `form:"freeze"`
}

func (f examFields) exam(stored *store.Exam) (*store.Exam, error) {
	switch {
	case f.Minutes == nil && !bool(f.Timed):
		return stored, nil
	case !bool(f.Timed):
		return nil, nil
	}
	addresses, err := parseAddresses(f.Addresses)
	return &store.Exam{
		Minutes: int(*cmp.Or(f.Minutes, new(wholeNumber))), AccessCode: f.Code, Addresses: addresses, HoldsFeedback: bool(f.Holds),
		Ranking: f.Ranking, FreezeMinutes: int(f.Freeze),
	}, err
}

// parseAddresses reads a list of addresses and networks, such as "10.1.2.0/24, 10.1.3.7".
func parseAddresses(list string) (networks []netip.Prefix, err error) {
	for _, text := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, message.New("exam.bad-address", "Text", shorttext.Brief([]byte(text)))
		}
		networks = append(networks, network.Masked())
	}
	return networks, nil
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
	shown, err := s.assignmentViewOf(c)
	if err != nil {
		return err
	}
	times, badTimes := form.Times.in(shown.Zone)
	a := store.Assignment{
		ID: shown.ID, Title: form.Title, MaxAttempts: int(form.Attempts),
		DeadlinePolicy: marking.DeadlinePolicy{Opens: times.Opens, Due: times.Due, Closes: times.Closes, PenaltyPercent: form.Penalty.or(0)},
	}
	a.Exam, err = form.Exam.exam(shown.Exam)
	if err := cmp.Or(badTimes, err, s.readAssignmentRows(c, shown, &a)); err != nil {
		return err
	}
	if !fromPage(c) {
		// A script must say that it means to make work that is already in worth less.
		agreeTo(c, func(moves marking.Moves) bool { return bool(form.Confirmed) || !shown.needsConfirming(moves) })
	} else if leftBehind := a.Exam == nil && a.Closes.Equal(shown.Closes) && a.Due.Before(shown.Due); leftBehind && shown.CutOff() != "" && !bool(form.KeepsCutOff) {
		return message.New("assignment.cut-off-stays", "When", a.Closes.Format(problemset.ClockLayout))
	}
	id, err := s.app.Courses.SaveAssignment(ctxOf(c), actorOf(c), a)
	return redirectOnSuccess(c, err, "/assignments/"+id+"?done=saved")
}

// needsConfirming reports whether a script's change lowers a mark, or leaves work with no mark at all. That happens to a
// problem which leaves the assignment and does not become practice.
func (v assignmentView) needsConfirming(moves marking.Moves) bool {
	lost := func(m marking.MarkMove) bool {
		elsewhere := slices.ContainsFunc(v.Choices, func(c problemChoice) bool { return c.ProblemID == m.ProblemID && len(c.Elsewhere) > 0 })
		return m.Lowers() || !m.After.Listed && m.Before.Earned > 0 && elsewhere
	}
	return slices.ContainsFunc(moves, func(m marking.Move) bool { return slices.ContainsFunc(m.Marks, lost) })
}

// readAssignmentRows adds the form's languages, problems and sections. A section that it has no row for keeps its dates.
func (s *Server) readAssignmentRows(c echo.Context, shown assignmentView, a *store.Assignment) error {
	for _, id := range s.app.Languages().IDs() {
		if row, err := bindRow[allowedLanguageRow](c, id); err != nil {
			return err
		} else if row.Allowed {
			a.Languages = append(a.Languages, id)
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
			a.Problems = append(a.Problems, store.AssignedProblem{ProblemID: p.ID, Points: row.Points.or(notANumber)})
		}
	}
	a.SectionDates = map[string]store.Dates{}
	for _, section := range shown.Sections {
		if a.SectionDates[section.ID] = shown.SectionDates[section.ID]; !c.Request().Form.Has("due-" + section.ID) {
			continue
		}
		row, err := bindRow[timeFields](c, section.ID)
		if err == nil {
			a.SectionDates[section.ID], err = row.in(shown.Zone)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
