package web

import (
	"mime"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/queue"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/service/authoring"
	"judge/internal/service/packages"
)

func (s *Server) newProblemPage(c echo.Context) error {
	return render(s, c, "new-problem", struct{}{}, nil)
}

type newProblemForm struct {
	ID    string `form:"id"`
	Title string `form:"title"`
}

func (s *Server) createProblem(c echo.Context, form newProblemForm) error {
	id, err := s.app.Authoring.CreateProblem(ctxOf(c), actorOf(c), authoring.NewProblem{ID: form.ID, Name: form.Title})
	return redirectOnSuccess(c, err, "/problems/"+id+"/edit")
}

func (s *Server) publish(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Authoring.Publish(ctxOf(c), actorOf(c), c.Param("problem")), problemPath(c, "?done=published"))
}

func (s *Server) deleteProblem(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Authoring.DeleteProblem(ctxOf(c), actorOf(c), c.Param("problem")), "/?done=deleted")
}

type exportQuery struct {
	Format icpc.Format `query:"format"`
}

func (s *Server) exportProblem(c echo.Context, query exportQuery) error {
	archive, err := s.app.Packages.Export(ctxOf(c), actorOf(c), c.Param("problem"), query.Format)
	if err != nil {
		return err
	}
	return archive.Write(download(c, archive.Name+".zip", "application/zip"))
}

// importForm also has the uploads zip and folder.
type importForm struct {
	ProblemID   string `form:"import-id"`
	Package     string `form:"package"`
	LinksWithin string `form:"links-within"`
	// Example imports a package that comes with the judge, in place of an upload. ExampleName says which, if not the first.
	Example     checkbox `form:"example"`
	ExampleName string   `form:"example-name"`
}

// packageUploads returns the zip or, if there is none, the folder's files under their paths.
func packageUploads(c echo.Context) []bundle.Upload {
	if archive := uploads(c, "zip"); len(archive) > 0 {
		return archive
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
	files := packageUploads(c)
	if len(files) == 0 && !form.Example {
		return message.New("import.nothing")
	}
	choice := bundle.Choice{Package: strings.TrimSpace(form.Package), LinksWithin: strings.TrimSpace(form.LinksWithin)}
	if len(files) == 0 {
		choice = bundle.Choice{Package: form.ExampleName}
	}
	id, err := s.app.Packages.StartImport(ctxOf(c), actorOf(c), files, authoring.NewProblem{ID: form.ProblemID, Choice: choice})
	return redirectOnSuccess(c, err, "/imports/"+id)
}

type importView struct {
	packages.ImportView
	ID string
}

// Changing implements liveView.
func (v importView) Changing() bool   { return !v.Ended }
func (importView) topic() queue.Topic { return queue.ImportTopic }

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
