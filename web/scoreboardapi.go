package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/contest"
)

type apiScoreboard struct {
	Exam     apiAssignment     `json:"exam"`
	Ranking  store.Ranking     `json:"ranking"`
	Public   bool              `json:"public"`
	Frozen   bool              `json:"frozen"`
	Ended    bool              `json:"ended"`
	Problems []apiScoreProblem `json:"problems"`
	Rows     []apiScoreRow     `json:"rows"`
	Own      *apiScoreRow      `json:"own,omitempty"`
}

type apiScoreProblem struct {
	Label  string  `json:"label"`
	ID     string  `json:"id,omitempty"`
	Title  string  `json:"title"`
	Points float64 `json:"points"`
}

type apiScoreRow struct {
	Rank    int              `json:"rank"`
	Name    string           `json:"name"`
	User    string           `json:"user,omitempty"`
	Solved  int              `json:"solved"`
	Penalty *int             `json:"penalty,omitempty"`
	Points  *float64         `json:"points,omitempty"`
	Seconds int              `json:"seconds"`
	Results []apiScoreResult `json:"results"`
}

type apiScoreResult struct {
	Solved  bool    `json:"solved,omitempty"`
	First   bool    `json:"first,omitempty"`
	Tries   int     `json:"tries,omitempty"`
	Waiting int     `json:"waiting,omitempty"`
	Points  float64 `json:"points,omitempty"`
	Seconds *int    `json:"seconds,omitempty"`
}

func scoreRowOf(row contest.Row, ranking store.Ranking) apiScoreRow {
	made := apiScoreRow{Rank: row.Rank, Name: row.Name, User: row.UserName, Solved: row.Solved, Seconds: int(row.Reached.Seconds()), Results: []apiScoreResult{}}
	if ranking == store.ByICPC {
		made.Penalty = new(row.Penalty)
	} else {
		made.Points = new(row.Points)
	}
	for _, r := range row.Results {
		result := apiScoreResult{Solved: r.Solved, First: r.First, Tries: r.Tries, Waiting: r.Waiting, Points: r.Points}
		if r.Solved || r.Points > 0 {
			result.Seconds = new(int(r.At.Seconds()))
		}
		made.Results = append(made.Results, result)
	}
	return made
}

func (s *Server) apiScoreboard(c echo.Context, query scoreboardQuery) error {
	board, _, err := s.scoreboardOf(c, query)
	if err != nil {
		return err
	}
	made := apiScoreboard{
		Exam: apiAssignment{ID: board.Exam.ID, Title: board.Exam.Title}, Ranking: board.Exam.Exam.Ranking,
		Public: board.Public, Frozen: board.Frozen && board.Public, Ended: board.Ended, Problems: []apiScoreProblem{}, Rows: []apiScoreRow{},
	}
	for _, p := range board.Problems {
		made.Problems = append(made.Problems, apiScoreProblem{Label: p.Label, ID: p.ID, Title: localeOf(c).Text(p.Title), Points: p.Points})
	}
	for _, row := range board.Rows {
		made.Rows = append(made.Rows, scoreRowOf(row, made.Ranking))
	}
	if board.Own != nil {
		made.Own = new(scoreRowOf(*board.Own, made.Ranking))
	}
	return c.JSON(http.StatusOK, made)
}
