package web

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const usualTolerance = 1e-6

// differenceKey holds the Difference of a request that was refused with an authoring.WrongOutput.
const differenceKey = "difference"

func differenceOf(c echo.Context) *report.Difference {
	difference, _ := c.Get(differenceKey).(*report.Difference)
	return difference
}

// redirectToPrograms ends a change to the programs or the comparison. It keeps a wrong output for the page to show.
func redirectToPrograms(c echo.Context, err error) error {
	if wrong, ok := errors.AsType[authoring.WrongOutput](err); ok {
		c.Set(differenceKey, wrong.Difference)
	}
	return redirectOnSuccess(c, err, problemPath(c, "/programs?done=saved"))
}

type programsView struct {
	authoring.Programs
	Difference *report.Difference
	// Notices say what was left out of the upload that has just been saved.
	Notices []message.Message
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

// ContractID names the text that says what a program with the role must do.
func (v programsView) ContractID(role authoring.ProgramRole) string {
	return contractID(v.Problem.Manifest.Lab, role)
}

// Helpers are the roles that get a plain section each.
func (v programsView) Helpers() []authoring.ProgramRole {
	roles := []authoring.ProgramRole{authoring.Reference, authoring.Validator, authoring.Generator}
	return slices.DeleteFunc(roles, func(role authoring.ProgramRole) bool { return !v.Takes(role) && len(v.With(role)) == 0 })
}

func (s *Server) programsPage(c echo.Context) error {
	programs, err := s.app.Authoring.Programs(ctxOf(c), actorOf(c), c.Param("problem"))
	return render(s, c, "programs", programsView{programs, differenceOf(c), savedNotices(c)}, err)
}

type comparisonForm struct {
	Comparison string `form:"comparison"`
	Tolerance  string `form:"tolerance"`
}

func (s *Server) chooseComparison(c echo.Context, form comparisonForm) error {
	programs, err := s.app.Authoring.Programs(ctxOf(c), actorOf(c), c.Param("problem"))
	// A package's flags can be finer than the form's choices, so a form that was not changed must not replace them.
	v, chosen := programsView{Programs: programs}, form.Comparison
	if err != nil || chosen == v.Comparison() && (chosen != "float" || form.Tolerance == v.Tolerance()) {
		return redirectToPrograms(c, err)
	}
	flags := map[string][]string{
		"case": {"case_sensitive"}, "exact": {"case_sensitive", "space_change_sensitive"},
		"float": {"float_tolerance", strings.Replace(strings.TrimSpace(form.Tolerance), ",", ".", 1)},
	}[chosen]
	return redirectToPrograms(c, s.app.Authoring.SetComparison(ctxOf(c), actorOf(c), c.Param("problem"), flags))
}

type removalForm struct {
	Path string `form:"path"`
}

func (s *Server) removeProgram(c echo.Context, form removalForm) error {
	err := s.app.Authoring.RemoveProgram(ctxOf(c), actorOf(c), c.Param("problem"), form.Path)
	return redirectToPrograms(c, err)
}

type programView struct {
	authoring.Programs
	Role authoring.ProgramRole
	// Current is the program that the form starts from, if any.
	Current authoring.ListedProgram
	// FileName is that of its first file, which an edit of its text keeps.
	FileName string
	// OtherFiles are those after the first.
	OtherFiles []fileListing
	Editor     editor
	Difference *report.Difference
}

// ContractID names the text that says what a program with the role must do.
func (v programView) ContractID() string { return contractID(v.Problem.Manifest.Lab, v.Role) }

func contractID(lab problem.Lab, role authoring.ProgramRole) string {
	switch {
	case role == authoring.Reference && lab.Function != nil:
		return "contract.reference-function"
	case role == authoring.Reference && lab.UnitTests != nil:
		return "contract.reference-unit-tests"
	default:
		return "contract." + string(role)
	}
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

// Roles are those that the form can choose among, or none if the role is fixed.
func (v programView) Roles() []authoring.ProgramRole {
	if slices.Contains([]authoring.ProgramRole{authoring.Reference, authoring.Checker, authoring.Interactor, authoring.Validator, authoring.Generator}, v.Role) {
		return nil
	}
	return authoring.ExampleRoles()
}

type programForm struct {
	Role authoring.ProgramRole `form:"duty"`
	// Path is that of the program to edit, and is empty for a new one.
	Path      string      `form:"path"`
	FileName  string      `form:"name"`
	Language  string      `form:"language"`
	MaxSize   wholeNumber `form:"size"`
	DropFiles checkbox    `form:"drop-files"`
	Reanswer  checkbox    `form:"reanswer"`
	FormID    string      `form:"_form"`
}

// programPage is for the role that the address names, or for the program at its path.
func (s *Server) programPage(c echo.Context, form programForm) (err error) {
	v := programView{Role: form.Role, Difference: differenceOf(c)}
	if v.Programs, err = s.app.Authoring.Programs(ctxOf(c), actorOf(c), c.Param("problem")); err != nil {
		return err
	}
	if v.Editor.Languages = v.ProblemFor(v.Role).Languages(s.app.Languages()); form.Path != "" {
		var source program.Source
		v.Current, source, err = s.app.Authoring.ProgramSource(ctxOf(c), actorOf(c), v.Problem.ID, form.Path)
		v.Role, v.Editor, v.FileName = cmp.Or(v.Role, v.Current.Role), v.Editor.with(source), source.Main().Path
		v.Editor.Languages = v.ProblemFor(v.Role).Languages(s.app.Languages())
		if len(source.Files) > 1 && err == nil {
			if v.OtherFiles, err = listFiles(ctxOf(c), source); err == nil {
				v.OtherFiles = v.OtherFiles[1:]
			}
		}
	}
	if errors.Is(err, store.ErrNotFound) && sentFormOf(c).page != nil {
		// The program was removed while it was being edited. What was typed can still be saved as a new one.
		err = nil
	}
	return render(s, c, "program", v, err)
}

// sentProgram reads a program from the field files, if that has any, or else from the editor, whose own field a script may
// also fill with several files or a zip.
func (s *Server) sentProgram(c echo.Context, language string) (program.Source, []message.Message, error) {
	if len(fileHeaders(c, "files")) > 0 {
		// The list of languages starts with that of the program that is being replaced, so it only settles a doubt.
		if source, notices, err := s.sourceIn(c, "files", ""); err == nil || language == "" {
			return source, notices, err
		}
		return s.sourceIn(c, "files", language)
	}
	if files := uploads(c, "file"); len(files) > 1 || len(files) == 1 && bundle.IsZip(files[0].Content) {
		return s.uploadedSource(c, language)
	}
	source, err := s.editedSource(c)
	return source, nil, err
}

func (s *Server) saveProgram(c echo.Context, form programForm) error {
	source, notices, err := s.sentProgram(c, form.Language)
	if err == nil {
		source = source.WithMainPath(cmp.Or(source.Main().Path, form.FileName))
		err = s.app.Authoring.SaveProgram(ctxOf(c), actorOf(c), c.Param("problem"), authoring.NewProgram{
			Role: form.Role, Source: source, Replaces: form.Path,
			// A script sends no form id, and cannot be asked to confirm.
			DropFiles: bool(form.DropFiles) || form.FormID == "",
			MaxSize:   int(form.MaxSize), ReplaceAnswers: bool(form.Reanswer),
		})
	}
	if err == nil && len(notices) > 0 {
		return showSaved(c, notices, s.programsPage)
	}
	return redirectToPrograms(c, err)
}
