package web

import (
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/queue"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/service/packages"
)

// importForm also has the uploads zip and folder.
type importForm struct {
	ProblemID   string `form:"import-id"`
	Package     string `form:"package"`
	LinksWithin string `form:"links-within"`
	// Ask offers to update the problems that have the packages' names. Without it, each package is a new problem.
	Ask checkbox `form:"ask"`
	// Example imports a package that comes with the judge, in place of an upload. ExampleName says which, if not the first.
	Example     checkbox `form:"example"`
	ExampleName string   `form:"example-name"`
}

func packageChoice(folder, linksWithin string) bundle.Choice {
	return bundle.Choice{Package: strings.TrimSpace(folder), LinksWithin: strings.TrimSpace(linksWithin)}
}

// packageUploads returns the zips or, if there is none, the folder's files under their paths.
func packageUploads(c echo.Context) []bundle.Upload {
	if archives := uploads(c, "zip"); len(archives) > 0 {
		return archives
	}
	files := uploads(c, "folder")
	for i, header := range fileHeaders(c, "folder") {
		// The parsed name has lost its folders.
		_, parameters, _ := mime.ParseMediaType(header.Header.Get(echo.HeaderContentDisposition))
		files[i].Name = parameters["filename"]
	}
	return files
}

func (s *Server) startImport(c echo.Context, form importForm) error {
	if form.Example && len(packageUploads(c)) == 0 {
		id, err := s.app.Packages.StartImport(ctxOf(c), actorOf(c), nil, authoring.NewProblem{ID: form.ProblemID, Choice: bundle.Choice{Package: form.ExampleName}})
		return redirectOnSuccess(c, err, "/imports/"+id)
	}
	wanted := authoring.NewProblem{ID: form.ProblemID, Choice: packageChoice(form.Package, form.LinksWithin)}
	return s.importUploads(c, packages.Request{NewProblem: wanted, Ask: bool(form.Ask)})
}

// startUpdate is for the form of a problem's History tab.
func (s *Server) startUpdate(c echo.Context, form importForm) error {
	wanted := authoring.NewProblem{Choice: packageChoice(form.Package, form.LinksWithin)}
	return s.importUploads(c, packages.Request{NewProblem: wanted, Update: c.Param("problem"), Ask: true})
}

func (s *Server) importUploads(c echo.Context, request packages.Request) error {
	files := packageUploads(c)
	if len(files) == 0 {
		return message.New("import.nothing")
	}
	id, err := s.app.Packages.StartImportAll(ctxOf(c), actorOf(c), files, request)
	return redirectOnSuccess(c, err, "/imports/"+id)
}

type importView struct {
	packages.ImportView
	ID string
}

// Changing implements liveView.
func (v importView) Changing() bool   { return !v.Ended }
func (importView) topic() queue.Topic { return queue.ImportTopic }

// Several is false of an import of one package, whose page needs no list.
func (v importView) Several() bool { return v.Progress.Total > 1 }

// Undecided is true once the instructor can decide on packages that wait.
func (v importView) Undecided() bool { return v.Ended && v.Count(packages.Waiting) > 0 }

func (s *Server) importPage(c echo.Context) error {
	return renderLive(s, c, "import", func() (importView, error) {
		view, err := s.app.Packages.ImportProgress(actorOf(c), c.Param("import"), false)
		return importView{view, c.Param("import")}, err
	})
}

func (s *Server) cancelImport(c echo.Context) error {
	if _, err := s.app.Packages.ImportProgress(actorOf(c), c.Param("import"), true); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/imports/"+c.Param("import"))
}

// decisionRow is for one package that waits. Its key is the package's place in the import.
type decisionRow struct {
	Outcome  packages.Outcome `form:"outcome"`
	Version  wholeNumber      `form:"version"`
	Revision wholeNumber      `form:"revision"`
}

func (s *Server) decideImport(c echo.Context) error {
	decisions := map[int]packages.Decision{}
	for key := range fieldsWithPrefix(c, "outcome-") {
		row, err := bindRow[decisionRow](c, key)
		if err != nil {
			return err
		}
		place, err := strconv.Atoi(key)
		if err != nil {
			return message.New("import.undecided")
		}
		decisions[place] = packages.Decision{Outcome: row.Outcome, Seen: authoring.State{Version: int(row.Version), Revision: int(row.Revision)}}
	}
	return redirectOnSuccess(c, s.app.Packages.Decide(ctxOf(c), actorOf(c), c.Param("import"), decisions), "/imports/"+c.Param("import"))
}
