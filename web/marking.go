package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/service/review"
)

type tasksView struct{ Tasks []review.TaskProgress }

func (s *Server) tasksPage(c echo.Context) error {
	tasks, err := s.app.Reviews.Tasks(ctxOf(c), actorOf(c))
	return render(s, c, "marking", tasksView{tasks}, err)
}

// markingPageSize is how many students, or requests, one page lists.
const markingPageSize = 200

type requestsQuery struct {
	Mine checkbox `query:"mine"`
}

type requestsView struct {
	// Requests are the oldest. Answering them brings the More into view.
	Requests []review.Request
	More     int
	Mine     bool
}

func (s *Server) requestsPage(c echo.Context, query requestsQuery) error {
	requests, err := s.app.Reviews.Requests(ctxOf(c), actorOf(c))
	requests = slices.DeleteFunc(requests, func(r review.Request) bool { return bool(query.Mine) && r.MarkerID != actorOf(c).ID })
	shown := min(len(requests), markingPageSize)
	return render(s, c, "requests", requestsView{Requests: requests[:shown], More: len(requests) - shown, Mine: bool(query.Mine)}, err)
}
