package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/format/icpc"
	"judge/internal/service/authoring"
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
