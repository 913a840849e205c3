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
	Mine     checkbox `query:"mine"`
	Answered checkbox `query:"answered"`
}

type requestsView struct {
	// Requests are the oldest. Answering them brings the More into view.
	Requests       []review.Request
	More           int
	Mine, Answered bool
}

// State is that of the markingAddress with which a request is opened.
func (requestsView) State() string { return stateOfRequests }

func (s *Server) requestsPage(c echo.Context, query requestsQuery) error {
	requests, err := s.app.Reviews.Requests(ctxOf(c), actorOf(c), bool(query.Answered))
	requests = slices.DeleteFunc(requests, func(r review.Request) bool { return bool(query.Mine) && r.MarkerID != actorOf(c).ID })
	shown := min(len(requests), markingPageSize)
	return render(s, c, "requests", requestsView{Requests: requests[:shown], More: len(requests) - shown, Mine: bool(query.Mine), Answered: bool(query.Answered)}, err)
}

// nextRequest gives the id of the submission whose request follows those on another, going round the list. It is empty if no
// other waits.
func (s *Server) nextRequest(c echo.Context, afterID string) (string, error) {
	requests, err := s.app.Reviews.Requests(ctxOf(c), actorOf(c), false)
	var ids []string
	for _, r := range requests {
		if !slices.Contains(ids, r.SubmissionID) {
			ids = append(ids, r.SubmissionID)
		}
	}
	if len(ids) == 0 || len(ids) == 1 && ids[0] == afterID {
		return "", err
	}
	return ids[(slices.Index(ids, afterID)+1)%len(ids)], err
}
