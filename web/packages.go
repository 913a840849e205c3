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

func (s *Server) createProblem(c echo.Context) error {
	id, err := s.app.Authoring.CreateProblem(ctxOf(c), actorOf(c), authoring.NewProblem{ID: c.FormValue("id"), Name: c.FormValue("title")})
	return then(c, err, "/problems/"+id+"/edit")
}

func (s *Server) publish(c echo.Context) error {
	return then(c, s.app.Authoring.Publish(ctxOf(c), actorOf(c), c.Param("problem")), problemPath(c, "?done=published"))
}

func (s *Server) deleteProblem(c echo.Context) error {
	return then(c, s.app.Authoring.DeleteProblem(ctxOf(c), actorOf(c), c.Param("problem")), "/?done=deleted")
}

func (s *Server) exportProblem(c echo.Context) error {
	archive, err := s.app.Packages.Export(ctxOf(c), actorOf(c), c.Param("problem"), icpc.Format(c.QueryParam("format")))
	if err != nil {
		return err
	}
	return archive.Write(download(c, archive.Name+".zip", "application/zip"))
}

// packageUploads are a zip or, failing that, a folder's files under their paths.
func packageUploads(c echo.Context) ([]bundle.Upload, error) {
	if archive := uploads(c, "zip"); len(archive) > 0 {
		return archive, nil
	}
	files := uploads(c, "folder")
	for i, header := range fileHeaders(c, "folder") {
		// The parsed name has lost its folders.
		_, parameters, _ := mime.ParseMediaType(header.Header.Get(echo.HeaderContentDisposition))
		files[i].Name = parameters["filename"]
	}
	if len(files) == 0 && !checked(c, "example") {
		return nil, message.New("import.nothing")
	}
	return files, nil
}

func (s *Server) startImport(c echo.Context) error {
	var id string
	files, err := packageUploads(c)
	if err == nil {
		choice := bundle.Choice{Package: strings.TrimSpace(c.FormValue("package")), LinksWithin: strings.TrimSpace(c.FormValue("links-within"))}
		id, err = s.app.Packages.StartImport(ctxOf(c), actorOf(c), files, authoring.NewProblem{ID: c.FormValue("import-id"), Choice: choice})
	}
	return then(c, err, "/imports/"+id)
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
