package web

import (
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/service/gradebook"
)

type homeView struct {
	Marks   gradebook.Book
	Joining joining
	Now     time.Time
}

// Sections are the user's cells, by assignment, with the practice problems last.
func (v homeView) Sections() (sections [][]gradebook.Cell) {
	for i, cell := range v.Marks.Rows[0].Cells {
		if i == 0 || cell.Assignment != sections[len(sections)-1][0].Assignment {
			sections = append(sections, nil)
		}
		sections[len(sections)-1] = append(sections[len(sections)-1], cell)
	}
	return sections
}

func (s *Server) homePage(c echo.Context) (err error) {
	view := homeView{Now: s.app.Now()}
	if view.Marks, err = s.app.Gradebook.Marks(ctxOf(c), actorOf(c), actorOf(c).ID); err == nil {
		view.Joining, err = s.joining(c)
	}
	return render(s, c, "home", view, err)
}
