package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
)

// wordingForm is part of a view whose page asks for a mistake's name and hint.
type wordingForm struct{}

// wordingFields are the values and the limits of those two fields.
type wordingFields struct {
	authoring.Wording
	MaxName, MaxHint int
}

// Fields gives the template "wording" what it needs.
func (wordingForm) Fields(name, hint string) wordingFields {
	return wordingFields{authoring.Wording{Name: name, Hint: hint}, problem.MaxNameLength, problem.MaxHintLength}
}

func (s *Server) mistakesPage(c echo.Context) error {
	solutions, err := s.app.Authoring.WrongSolutions(ctxOf(c), actorOf(c), c.Param("problem"))
	return render(s, c, "mistakes", solutions, err)
}

type mistakeView struct {
	authoring.WrongSolution
	wordingForm
	// Listings is empty if the solution was removed while its form was being filled in.
	Listings []fileListing
}

func (v mistakeView) solutionFact() stateValue {
	return fact("state.file", v.Files).shownAs(message.New("form.replaced"))
}

// State includes the solution, of which the hint must be true.
func (v mistakeView) State() formState {
	return stateOf(textValue("name", "mistakes.name", v.Mistake.Name), textValue("hint", "mistakes.hint", v.Mistake.Hint), v.solutionFact())
}

// RemovalState makes sure that the instructor has seen what they remove.
func (v mistakeView) RemovalState() formState {
	return stateOf(fact("mistakes.name", v.Mistake.Name), fact("mistakes.hint", v.Mistake.Hint), v.solutionFact())
}

type mistakeForm struct {
	// Solution is an example's path.
	Solution     string   `form:"solution"`
	Name         string   `form:"name"`
	Hint         string   `form:"hint"`
	WithSolution checkbox `form:"with-solution"`
}

func (s *Server) mistakePage(c echo.Context, form mistakeForm) (err error) {
	var v mistakeView
	v.WrongSolution, err = s.app.Authoring.WrongSolution(ctxOf(c), actorOf(c), c.Param("problem"), form.Solution)
	switch {
	case err == nil:
		v.Listings, err = listFiles(ctxOf(c), v.Source)
	case errors.Is(err, store.ErrNotFound) && v.Problem.ID != "" && sentFormOf(c).page != nil:
		// The page is still shown, so that what was typed can be copied.
		err = nil
	}
	return render(s, c, "mistake", v, err)
}

func (s *Server) nameMistake(c echo.Context, form mistakeForm) error {
	err := s.app.Authoring.NameMistake(ctxOf(c), actorOf(c), c.Param("problem"), form.Solution, authoring.Wording{Name: form.Name, Hint: form.Hint})
	return redirectOnSuccess(c, err, problemPath(c, "/mistakes?done=saved"))
}

func (s *Server) removeMistake(c echo.Context, form mistakeForm) error {
	err := s.app.Authoring.RemoveMistake(ctxOf(c), actorOf(c), c.Param("problem"), form.Solution, bool(form.WithSolution))
	return redirectOnSuccess(c, err, problemPath(c, "/mistakes?done=mistake-removed"))
}

type groupForm struct {
	// Submission is the id of the member whose program is to stand for the group.
	Submission string `form:"submission"`
	Name       string `form:"name"`
	Hint       string `form:"hint"`
}

func (s *Server) nameGroup(c echo.Context, form groupForm) error {
	err := s.app.Authoring.NameGroup(ctxOf(c), actorOf(c), c.Param("problem"), form.Submission, authoring.Wording{Name: form.Name, Hint: form.Hint})
	return redirectOnSuccess(c, err, problemPath(c, "/class?done=group-named"))
}
