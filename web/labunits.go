package web

import (
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"judge/internal/judging/unittest"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
)

// Frameworks lists those that unit tests may be written for.
func (labView) Frameworks() []unittest.Framework { return unittest.Frameworks() }

// Framework is empty for a problem with no unit tests.
func (v labView) Framework() string {
	if tests := v.Problem.Manifest.Lab.UnitTests; tests != nil {
		return tests.Framework
	}
	return ""
}

// TotalPoints is that of all the cases.
func (v labView) TotalPoints() (total float64) {
	for _, c := range v.Cases() {
		total += c.Points
	}
	return total
}

func (v labView) unitTestsFact() stateValue {
	var stored problem.UnitTests
	if tests := v.Problem.Manifest.Lab.UnitTests; tests != nil {
		stored = *tests
	}
	return filesFact("lab.unit-tests", stored.Files)
}

// UnitTestsState is all that the form can replace.
func (v labView) UnitTestsState() formState {
	state := stateOf(v.kindFact(), fact("lab.signature", v.Signature()), textValue("framework", "lab.framework", v.Framework()), v.unitTestsFact())
	if reference := v.Problem.Manifest.Reference; reference != nil {
		state.rows = append(state.rows, stateRow{id: "reference", title: reference.Name, values: []stateValue{filesFact("duty.reference", reference.Files)}})
	}
	return state
}

// CasesState tells a case by its name, since its place changes with its visibility.
func (v labView) CasesState() formState {
	state := formState{version: v.Problem.Version}
	for i, c := range v.Cases() {
		state.rows = append(state.rows, stateRow{id: c.Name, suffix: "-" + strconv.Itoa(i), title: c.Name,
			values: []stateValue{checkboxValue("visible", "lab.visible", c.Visible), textValue("points", "col.points", c.Points)}})
	}
	return state
}

// unitTestsForm also has the uploads tests and reference.
type unitTestsForm struct {
	Framework string `form:"framework"`
}

func (s *Server) saveUnitTests(c echo.Context, form unitTestsForm) error {
	framework, err := unittest.FindFramework(form.Framework)
	if err != nil {
		return err
	}
	tests, testNotices, err := allUploadedFiles(c, "tests")
	if err != nil {
		return err
	}
	reference, notices, err := s.sourceIn(c, "reference", framework.Language)
	if err != nil {
		return err
	}
	given := authoring.NewUnitTests{Framework: framework.ID, Tests: tests, Reference: reference}
	warnings, err := s.app.Authoring.SetUnitTests(ctxOf(c), actorOf(c), c.Param("problem"), given)
	return s.endLabForm(c, slices.Concat(warnings, testNotices, encodingNotices(tests), notices), err)
}

// caseRow is keyed by its index.
type caseRow struct {
	Visible checkbox      `form:"visible"`
	Points  decimalNumber `form:"points"`
}

func (s *Server) editCases(c echo.Context, form testsForm) error {
	var edits []authoring.UnitCase
	for i := range min(int(form.Count), problem.MaxTests) {
		row, err := bindRow[caseRow](c, strconv.Itoa(i))
		if err != nil {
			return err
		}
		edits = append(edits, authoring.UnitCase{Visible: bool(row.Visible), Points: row.Points.or(notANumber)})
	}
	return s.endLabForm(c, nil, s.app.Authoring.EditCases(ctxOf(c), actorOf(c), c.Param("problem"), basedOn(form.Version), edits))
}
