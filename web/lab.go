package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/signature"
	"judge/internal/judging/function"
	"judge/internal/service/authoring"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

func (s *Server) labRoutes() []route {
	const lab = "/problems/:problem/lab"
	return []route{
		get(lab, instructor, s.labPage),
		post(lab, instructor, bind(s.saveSignature), s.labPage).overwrites(stateIn(labView.SignatureState)),
		post(lab+"/unit-tests", instructor, bind(s.saveUnitTests), s.labPage).overwrites(stateIn(labView.UnitTestsState)).upTo(sourceBodyLimit),
		post(lab+"/cases", instructor, bind(s.editCases), s.labPage).overwrites(stateIn(labView.CasesState)).upTo(tableBodyLimit),
		post(lab+"/files", instructor, bind(s.addLabFiles), s.labPage).overwrites(stateIn(labView.FilesState)).upTo(sourceBodyLimit),
		post(lab+"/remove-files", instructor, bind(s.removeLabFiles), s.labPage).overwrites(stateIn(labView.FilesState)).upTo(tableBodyLimit),
	}
}

// labKind is what students hand in.
type labKind string

const (
	wholeProgram labKind = "program"
	functionLab  labKind = "function"
	unitTestLab  labKind = "unit-tests"
)

type labView struct {
	authoring.Lab
	// Shown is the kind whose form is open. It need not be the one in use.
	Shown     labKind
	Languages program.Languages
	// MadeStarters is the code that the signature gives, for each language that has no starter files.
	MadeStarters []labFileSet
	Purposes     []labPurpose
	TestFiles    []fileListing
	// Notices are about what has just been saved.
	Notices []message.Message
}

// labPurpose is the starter files, or the included files.
type labPurpose struct {
	Purpose authoring.FilePurpose
	Sets    []labFileSet
}

// labFileSet is one language's files.
type labFileSet struct {
	Language program.Language
	Files    []fileListing
	stored   []blob.File
}

// Kinds lists all that a problem can be.
func (labView) Kinds() []labKind { return []labKind{wholeProgram, functionLab, unitTestLab} }

// Kind is the one in use.
func (v labView) Kind() labKind {
	switch lab := v.Problem.Manifest.Lab; {
	case lab.Function != nil:
		return functionLab
	case lab.UnitTests != nil:
		return unitTestLab
	default:
		return wholeProgram
	}
}

// Signature is empty for a problem that has none.
func (v labView) Signature() string {
	return cmp.Or(v.Problem.Manifest.Lab.Function, &problem.Function{}).Signature
}

// Inferred is the signature with the bounds that the judge has added from the tests. It is empty while there are no tests.
func (v labView) Inferred() string {
	if f := v.Problem.Manifest.Lab.Function; f != nil && v.Problem.TestCount > 0 {
		return f.Inferred
	}
	return ""
}

// FunctionLanguages names those in which a function can be written.
func (v labView) FunctionLanguages() string {
	var names []string
	for _, language := range v.Languages {
		if function.Takes(language.ID) {
			names = append(names, language.Name)
		}
	}
	return strings.Join(names, ", ")
}

// LimitKiB bounds one upload of files.
func (labView) LimitKiB() int { return program.MaxSourceBytes >> 10 }

func (v labView) kindFact() stateValue {
	return fact("lab.hand-in", v.Kind()).shownAs(message.New("lab.kind-" + string(v.Kind())))
}

// SignatureState includes the unit tests, which a signature would replace.
func (v labView) SignatureState() formState {
	return stateOf(v.kindFact(), textValue("signature", "lab.signature", v.Signature()), v.unitTestsFact())
}

func filesFact(labelID string, files []blob.File) stateValue {
	return fact(labelID, files).shownAs(message.New("form.replaced"))
}

// FilesState keeps an older tab from replacing or removing a file that it has not shown.
func (v labView) FilesState() (state formState) {
	for _, purpose := range v.Purposes {
		for _, set := range purpose.Sets {
			for _, file := range set.stored {
				state.rows = append(state.rows, stateRow{id: string(purpose.Purpose) + "/" + set.Language.ID + "/" + file.Path, title: file.Path,
					values: []stateValue{fact("lab."+string(purpose.Purpose), file.Hash).shownAs(message.New("form.replaced"))}})
			}
		}
	}
	return state
}

func (s *Server) labPage(c echo.Context) (err error) {
	v := labView{Languages: s.app.Languages().Offered(), Notices: savedNotices(c)}
	if v.Lab, err = s.app.Authoring.Lab(ctxOf(c), actorOf(c), c.Param("problem")); err != nil {
		return err
	}
	if v.Shown = labKind(c.FormValue("kind")); !slices.Contains(v.Kinds(), v.Shown) {
		v.Shown = v.Kind()
	}
	v.Purposes = []labPurpose{{Purpose: authoring.StarterFiles}, {Purpose: authoring.IncludedFiles}}
	for i, sets := range [][]authoring.FileSet{v.Starter, v.Included} {
		if v.Purposes[i].Sets, err = s.listFileSets(c, sets); err != nil {
			return err
		}
	}
	if v.TestFiles, err = listFiles(ctxOf(c), v.UnitTests); err != nil {
		return err
	}
	v.MadeStarters, err = s.listFileSets(c, v.madeStarters())
	return render(s, c, "lab", v, err)
}

func (v labView) madeStarters() (sets []authoring.FileSet) {
	parsed, err := signature.Parse(v.Signature())
	if v.Kind() != functionLab || err != nil {
		return nil
	}
	for _, language := range v.Languages {
		if program.SourceLanguage(language.ID) == language.ID && function.Takes(language.ID) && v.Problem.Manifest.Lab.Starter.For(language.ID) == nil {
			sets = append(sets, authoring.FileSet{Source: function.Starter(parsed, language.ID)})
		}
	}
	return sets
}

func (s *Server) listFileSets(c echo.Context, sets []authoring.FileSet) (listed []labFileSet, err error) {
	for _, set := range sets {
		files, err := listFiles(ctxOf(c), set.Source)
		if err != nil {
			return nil, err
		}
		listed = append(listed, labFileSet{Language: s.app.Languages().Find(set.Language), Files: files, stored: set.Stored})
	}
	return listed, nil
}

// endLabForm shows the notices of a change that was saved, or else goes back to the page.
func (s *Server) endLabForm(c echo.Context, notices []message.Message, err error) error {
	if err == nil && len(notices) > 0 {
		return showSaved(c, notices, s.labPage)
	}
	return redirectOnSuccess(c, err, problemPath(c, "/lab?done=saved"))
}

type signatureForm struct {
	// Signature is blank for a problem of whole programs.
	Signature textarea `form:"signature"`
}

func (s *Server) saveSignature(c echo.Context, form signatureForm) error {
	return s.endLabForm(c, nil, s.app.Authoring.SetSignature(ctxOf(c), actorOf(c), c.Param("problem"), form.Signature.text()))
}

// allUploadedFiles reads a field's files, folder or zip, and keeps all but the clutter. With no upload it gives no files.
func allUploadedFiles(c echo.Context, field string) (program.Source, []message.Message, error) {
	project, err := uploadedProject(c, field)
	if err != nil || len(fileHeaders(c, field)) == 0 {
		return program.Source{}, nil, err
	}
	return project.AllFiles()
}

type labFilesForm struct {
	Purpose  authoring.FilePurpose `form:"purpose"`
	Language string                `form:"language"`
}

func (s *Server) addLabFiles(c echo.Context, form labFilesForm) error {
	source, notices, err := allUploadedFiles(c, "files")
	if source.Language = form.Language; err == nil {
		err = s.app.Authoring.AddLabFiles(ctxOf(c), actorOf(c), c.Param("problem"), form.Purpose, source)
	}
	return s.endLabForm(c, append(notices, encodingNotices(source)...), err)
}

// encodingNotices says what files that are not Unicode were read as, since they are stored as they were read.
func encodingNotices(source program.Source) (notices []message.Message) {
	for _, file := range source.Files {
		if text, err := source.TextOf(file); err == nil && text.Assumed {
			return []message.Message{message.New("lab.file-notice", "Path", file.Path, "Cause", text.Notices()[0])}
		}
	}
	return nil
}

type labRemovalForm struct {
	// File is PURPOSE/LANGUAGE/PATH. With an empty PATH, it means all of the language's files.
	File string `form:"file"`
}

func (s *Server) removeLabFiles(c echo.Context, form labRemovalForm) error {
	purpose, rest, _ := strings.Cut(form.File, "/")
	language, path, _ := strings.Cut(rest, "/")
	return s.endLabForm(c, nil, s.app.Authoring.RemoveLabFiles(ctxOf(c), actorOf(c), c.Param("problem"), authoring.FilePurpose(purpose), language, path))
}
