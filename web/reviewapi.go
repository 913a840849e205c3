package web

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// apiManual is where a student stands under a rubric.
type apiManual struct {
	Possible float64 `json:"possible"`
	Released bool    `json:"released"`
	// Points is null without a mark.
	Points     *float64 `json:"points"`
	Penalty    float64  `json:"late_penalty_percent,omitempty"`
	Submission string   `json:"submission,omitempty"`
	Outdated   bool     `json:"outdated,omitempty"`
}

// newAPIManual is nil without a rubric.
func newAPIManual(r *store.Rubric, result marking.ManualResult) *apiManual {
	if r == nil {
		return nil
	}
	return &apiManual{
		Possible: r.Points, Released: r.Released, Points: decided(result.Points, result.MarkedID == ""),
		Penalty: result.Penalty, Submission: result.MarkedID, Outdated: result.Outdated,
	}
}

type apiReview struct {
	Manual *apiManual `json:"manual,omitempty"`
	// Mark is given only for the submission that has it.
	Mark    *apiManualMark `json:"mark,omitempty"`
	Threads []apiThread    `json:"threads"`
}

type apiManualMark struct {
	Items      []apiRubricItem `json:"items"`
	Adjustment float64         `json:"adjustment"`
	Note       string          `json:"note,omitempty"`
	Marker     string          `json:"marker"`
	MarkedAt   time.Time       `json:"marked_at"`
}

type apiRubricItem struct {
	Title  string  `json:"title"`
	Points float64 `json:"points"`
}

type apiThread struct {
	ID        int64        `json:"id"`
	Regrade   bool         `json:"regrade_request,omitempty"`
	File      string       `json:"file,omitempty"`
	FirstLine int          `json:"first_line,omitempty"`
	LastLine  int          `json:"last_line,omitempty"`
	Released  bool         `json:"released"`
	Waiting   bool         `json:"waiting,omitempty"`
	Comments  []apiComment `json:"comments"`
}

type apiComment struct {
	Author string    `json:"author"`
	At     time.Time `json:"at"`
	Text   string    `json:"text"`
}

func (s *Server) apiReview(c echo.Context) error {
	f, err := s.app.Reviews.Feedback(ctxOf(c), actorOf(c), c.Param("submission"))
	if err != nil {
		return err
	}
	reply := apiReview{Manual: newAPIManual(f.Rubric, f.Result), Threads: []apiThread{}}
	if f.Marked() {
		reply.Mark = &apiManualMark{Items: []apiRubricItem{}, Adjustment: f.Mark.Adjustment, Note: f.Mark.Note, Marker: f.MarkerName, MarkedAt: f.Mark.MarkedAt}
		for _, item := range f.Rubric.Chosen(f.Mark.ManualMark) {
			reply.Mark.Items = append(reply.Mark.Items, apiRubricItem{item.Title, item.Points})
		}
	}
	source, err := s.app.Submissions.Source(ctxOf(c), actorOf(c), f.Submission.ID)
	if err != nil {
		return err
	}
	for _, t := range f.Threads {
		thread := apiThread{ID: t.ID, Regrade: t.Regrade, FirstLine: t.First, LastLine: t.Last, Released: t.Released, Waiting: !t.WaitingSince.IsZero()}
		if t.First > 0 {
			thread.File = source.Files[t.File].Path
		}
		for _, comment := range t.Comments {
			thread.Comments = append(thread.Comments, apiComment{comment.AuthorName, comment.At, comment.Text})
		}
		reply.Threads = append(reply.Threads, thread)
	}
	return c.JSON(http.StatusOK, reply)
}
