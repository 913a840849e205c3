package web

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/judging/winnow"
	"judge/internal/service/similarity"
)

type apiSimilarityCheck struct {
	Status  string               `json:"status"`
	Percent *int                 `json:"percent,omitempty"`
	Error   string               `json:"error,omitempty"`
	Result  *apiSimilarityResult `json:"result,omitempty"`
}

type apiSimilarityResult struct {
	MadeAt            time.Time         `json:"made_at"`
	SubmissionsSince  int               `json:"submissions_since"`
	Students          int               `json:"students"`
	StudentsElsewhere int               `json:"students_elsewhere"`
	Compared          int               `json:"compared"`
	LeftOut           []string          `json:"left_out"`
	Threshold         float64           `json:"threshold"`
	Distribution      []int             `json:"distribution"`
	Page              int               `json:"page"`
	Pages             int               `json:"pages"`
	Pairs             []apiSimilarPair  `json:"pairs"`
	MistakePairs      []apiSimilarPair  `json:"mistake_pairs"`
	Groups            []apiSimilarGroup `json:"groups"`
}

type apiSimilarGroup struct {
	Members []apiSimilarWork `json:"members"`
	Ordered bool             `json:"ordered"`
}

type apiSimilarPair struct {
	A             apiSimilarWork     `json:"a"`
	B             apiSimilarWork     `json:"b"`
	Ordered       bool               `json:"ordered"`
	Score         float64            `json:"score,omitempty"`
	Short         bool               `json:"short"`
	Identical     bool               `json:"identical"`
	StandsOut     bool               `json:"stands_out"`
	SharesMistake bool               `json:"shares_mistake"`
	Dismissed     bool               `json:"dismissed"`
	Returned      bool               `json:"returned"`
	Note          string             `json:"note,omitempty"`
	Passages      []apiPassage       `json:"passages,omitempty"`
	Mistakes      []apiSharedMistake `json:"mistakes,omitempty"`
}

type apiSimilarWork struct {
	Closed     bool            `json:"closed,omitempty"`
	Submission string          `json:"submission,omitempty"`
	User       string          `json:"user,omitempty"`
	UserID     string          `json:"user_id,omitempty"`
	Course     int64           `json:"course,omitempty"`
	Language   string          `json:"language,omitempty"`
	ReceivedAt time.Time       `json:"received_at,omitzero"`
	Share      float64         `json:"share,omitempty"`
	Origin     *apiSimilarWork `json:"origin,omitempty"`
}

type apiPassage struct {
	A apiLines `json:"a"`
	B apiLines `json:"b"`
}

type apiLines struct {
	Path  string `json:"file"`
	First int    `json:"first_line"`
	Last  int    `json:"last_line"`
}

type apiSharedMistake struct {
	A           string `json:"a"`
	B           string `json:"b"`
	SameOutputs bool   `json:"same_outputs"`
	Name        string `json:"name,omitempty"`
	Sharers     int    `json:"sharers"`
	Students    int    `json:"students"`
}

func newAPISimilarWork(w similarity.Work) apiSimilarWork {
	made := apiSimilarWork{Closed: w.Closed, Submission: w.ID, User: w.Student.Name, UserID: w.Student.ID, Course: w.CourseID, Language: w.Language, ReceivedAt: w.ReceivedAt, Share: w.Share}
	if w.Origin != nil {
		origin := newAPISimilarWork(*w.Origin)
		made.Origin = &origin
	}
	return made
}

func newAPISimilarPair(p similarity.Pair, sharesMistake bool) apiSimilarPair {
	made := apiSimilarPair{
		A: newAPISimilarWork(p.A), B: newAPISimilarWork(p.B), Ordered: p.Ordered, Score: p.Score, Short: p.Short, Identical: p.Identical, StandsOut: p.StandsOut,
		SharesMistake: sharesMistake, Dismissed: p.Dismissed(), Returned: p.Returned,
	}
	if p.Dismissal != nil {
		made.Note = p.Dismissal.Note
	}
	return made
}

func newAPISimilarityResult(locale message.Locale, r *similarity.Result) *apiSimilarityResult {
	made := &apiSimilarityResult{
		MadeAt: r.MadeAt, SubmissionsSince: r.Since, Students: r.Students, Compared: r.Compared, LeftOut: locale.Texts(leftOutOf(r)), Threshold: r.Threshold,
		Distribution: r.Closest, Page: r.Filter.Page, Pages: r.Pages, Pairs: []apiSimilarPair{}, MistakePairs: []apiSimilarPair{},
		Groups: make([]apiSimilarGroup, len(r.Groups)),
	}
	for _, other := range r.Others {
		made.StudentsElsewhere += other.Students
	}
	for _, p := range r.Pairs {
		made.Pairs = append(made.Pairs, newAPISimilarPair(p.Pair, p.Mistake != nil))
	}
	for _, p := range r.ByMistake {
		made.MistakePairs = append(made.MistakePairs, newAPISimilarPair(p.Pair, true))
	}
	for i, group := range r.Groups {
		made.Groups[i].Ordered = group.Ordered
		for _, member := range group.Members {
			made.Groups[i].Members = append(made.Groups[i].Members, newAPISimilarWork(member))
		}
	}
	return made
}

func newAPISimilarityCheck(locale message.Locale, report similarity.Report) (made apiSimilarityCheck) {
	switch progress := report.Progress; {
	case progress != nil && progress.Stage == similarity.Waiting:
		made.Status = "queued"
	case progress != nil:
		made.Status, made.Percent = "running", &progress.Percent
	case !report.Failure.IsZero():
		made.Status, made.Error = "failed", locale.Text(report.Failure)
	case report.Result != nil:
		made.Status = "done"
	default:
		made.Status = "none"
	}
	if report.Result != nil {
		made.Result = newAPISimilarityResult(locale, report.Result)
	}
	return made
}

func (s *Server) sendSimilarity(c echo.Context, status int, problemID string, filter similarity.Filter) error {
	report, err := s.app.Similarity.Report(ctxOf(c), actorOf(c), problemID, filter)
	if err != nil {
		return err
	}
	return c.JSON(status, newAPISimilarityCheck(localeOf(c), report))
}

func (s *Server) apiSimilarity(c echo.Context, query similarityQuery) error {
	problemID, problemErr := s.app.Courses.ProblemID(ctxOf(c), actorOf(c), c.Param("problem"))
	sections, err := s.sectionFilterOf(c)
	if err := cmp.Or(problemErr, err); err != nil {
		return err
	}
	return s.sendSimilarity(c, http.StatusOK, problemID, query.filterIn(sections))
}

func (s *Server) apiStartSimilarity(c echo.Context) error {
	problemID, err := s.app.Courses.ProblemID(ctxOf(c), actorOf(c), c.Param("problem"))
	if err == nil {
		err = s.app.Similarity.Start(ctxOf(c), actorOf(c), problemID)
	}
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderLocation, "/api/v1"+similarityPath(problemID))
	return s.sendSimilarity(c, http.StatusAccepted, problemID, similarity.Filter{})
}

func (s *Server) apiSimilarPair(c echo.Context) error {
	problemID, err := s.app.Courses.ProblemID(ctxOf(c), actorOf(c), c.Param("problem"))
	if err != nil {
		return err
	}
	evidence, err := s.app.Similarity.Evidence(ctxOf(c), actorOf(c), problemID, studentsOf(c))
	if err != nil {
		return err
	}
	made := newAPISimilarPair(evidence.Pair, len(evidence.Mistakes) > 0)
	for _, passage := range evidence.Passages {
		made.Passages = append(made.Passages, apiPassage{newAPILines(passage.A), newAPILines(passage.B)})
	}
	for _, m := range evidence.Mistakes {
		made.Mistakes = append(made.Mistakes, apiSharedMistake{m.A, m.B, m.SameOutputs, localeOf(c).Text(m.Title), m.Sharers, m.Students})
	}
	return c.JSON(http.StatusOK, made)
}

func newAPILines(lines winnow.Lines) apiLines { return apiLines{lines.Path, lines.First, lines.Last} }
