package web

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const usualTolerance = 1e-6

// differenceKey holds the app.WrongOutput of a request that was refused with one.
const differenceKey = "difference"

func differenceOf(c echo.Context) *authoring.WrongOutput {
	difference, _ := c.Get(differenceKey).(*authoring.WrongOutput)
	return difference
}

// thenPrograms is then for a change to the programs or the comparison.
func thenPrograms(c echo.Context, err error) error {
	if difference, ok := errors.AsType[authoring.WrongOutput](err); ok {
		c.Set(differenceKey, &difference)
	}
	return then(c, err, problemPath(c, "/programs?done=saved"))
}

type programsView struct {
	authoring.Programs
	Difference *authoring.WrongOutput
}

// Comparison names the choice that the problem's flags amount to, and is empty while it has a checker.
func (v programsView) Comparison() string {
	switch c, _ := problem.ParseComparison(v.Args); {
	case len(v.With(authoring.Checker, authoring.Interactor)) > 0:
		return ""
	case cmp.Or(c.Absolute, c.Relative) != nil:
		return "float"
	case c.SpaceSensitive:
		return "exact"
	case c.CaseSensitive:
		return "case"
	default:
		return "tokens"
	}
}

// Tolerance starts the form's field.
func (v programsView) Tolerance() string {
	c, _ := problem.ParseComparison(v.Args)
	return strconv.FormatFloat(*cmp.Or(c.Absolute, c.Relative, new(usualTolerance)), 'g', -1, 64)
}

// Flags are the arguments as a package writes them.
func (v programsView) Flags() string { return strings.Join(v.Args, " ") }

// Helpers are the duties that get a plain section each.
func (programsView) Helpers() []authoring.ProgramRole {
	return []authoring.ProgramRole{authoring.Reference, authoring.Validator, authoring.Generator}
}

func (s *Server) programsPage(c echo.Context) error {
	programs, err := s.app.Authoring.Programs(ctxOf(c), actorOf(c), c.Param("problem"))
	return render(s, c, "programs", programsView{programs, differenceOf(c)}, err)
}

func (s *Server) chooseComparison(c echo.Context) error {
	programs, err := s.app.Authoring.Programs(ctxOf(c), actorOf(c), c.Param("problem"))
	// A package's flags can be finer than the form's choices, so a form that was not changed must not replace them.
	v, chosen := programsView{Programs: programs}, c.FormValue("comparison")
	if err != nil || chosen == v.Comparison() && (chosen != "float" || c.FormValue("tolerance") == v.Tolerance()) {
		return thenPrograms(c, err)
	}
	flags := map[string][]string{
		"case": {"case_sensitive"}, "exact": {"case_sensitive", "space_change_sensitive"},
		"float": {"float_tolerance", strings.Replace(strings.TrimSpace(c.FormValue("tolerance")), ",", ".", 1)},
	}[chosen]
	return thenPrograms(c, s.app.Authoring.SetComparison(ctxOf(c), actorOf(c), c.Param("problem"), flags))
}

func (s *Server) removeProgram(c echo.Context) error {
	err := s.app.Authoring.RemoveProgram(ctxOf(c), actorOf(c), c.Param("problem"), c.FormValue("path"))
	return thenPrograms(c, err)
}

type programView struct {
	authoring.Programs
	Role authoring.ProgramRole
	// Current is the program that the form starts from, if any.
	Current authoring.ListedProgram
	// FileName is that of its first file, which an edit of its text keeps.
	FileName   string
	Editor     editor
	Difference *authoring.WrongOutput
}

// Replaces lists the programs that saving the form would replace.
func (v programView) Replaces() []authoring.ListedProgram { return v.Replaced(v.Role, v.Current.Path) }

// DroppedFiles names their files, if there are several.
func (v programView) DroppedFiles() string {
	if names := authoring.FileNames(v.Replaces()); len(names) > 1 {
		return strings.Join(names, ", ")
	}
	return ""
}

// Roles are those that the form can choose among, or none if the duty is fixed.
func (v programView) Roles() []authoring.ProgramRole {
	if slices.Contains([]authoring.ProgramRole{authoring.Reference, authoring.Checker, authoring.Interactor, authoring.Validator, authoring.Generator}, v.Role) {
		return nil
	}
	return authoring.ExampleRoles()
}

// programPage is for the duty that the address names, or for the program at its path.
func (s *Server) programPage(c echo.Context) (err error) {
	v := programView{Role: authoring.ProgramRole(c.FormValue("duty")), Difference: differenceOf(c)}
	if v.Programs, err = s.app.Authoring.Programs(ctxOf(c), actorOf(c), c.Param("problem")); err != nil {
		return err
	}
	if v.Editor.Languages = v.Problem.Languages(s.app.Languages()); c.FormValue("path") != "" {
		var source program.Source
		v.Current, source, err = s.app.Authoring.ProgramSource(ctxOf(c), actorOf(c), v.Problem.ID, c.FormValue("path"))
		v.Role, v.Editor.Language, v.Editor.Text = cmp.Or(v.Role, v.Current.Role), source.Language, readable(source)
		v.FileName = source.Main().Path
	}
	if errors.Is(err, store.ErrNotFound) && sentFormOf(c).page != nil {
		// The program was removed while it was being edited. What was typed can still be saved as a new one.
		err = nil
	}
	return render(s, c, "program", v, err)
}

func (s *Server) saveProgram(c echo.Context) error {
	source, err := s.editedSource(c)
	if err == nil {
		source = source.WithMainPath(cmp.Or(source.Main().Path, c.FormValue("name")))
		err = s.app.Authoring.SaveProgram(ctxOf(c), actorOf(c), c.Param("problem"), authoring.NewProgram{
			Role: authoring.ProgramRole(c.FormValue("duty")), Source: source, Replaces: c.FormValue("path"),
			// Only a page can be asked.
			DropFiles: checked(c, "drop-files") || c.FormValue(idField) == "",
			MaxSize:   whole(c.FormValue("size")), ReplaceAnswers: checked(c, "reanswer"),
		})
	}
	return thenPrograms(c, err)
}
