package web

import (
	"html/template"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/service/contest"
	"judge/internal/value/standings"
)

const (
	// scoreboardPageSize keeps each live update small, however large the class is.
	scoreboardPageSize = 50
	// keptScoreboardPages bounds the memory of pages that have been rendered.
	keptScoreboardPages = 64
)

type scoreboardQuery struct {
	// View is "public" for staff who want the students' board.
	View string      `query:"view"`
	Page wholeNumber `query:"page"`
}

// scoreboardOf also gives the filter by section, which only staff have.
func (s *Server) scoreboardOf(c echo.Context, query scoreboardQuery) (board contest.Scoreboard, sections sectionFilter, err error) {
	if actorOf(c).SeesAll() {
		if sections, err = s.sectionFilterOf(c); err != nil {
			return board, sections, err
		}
	}
	filter := contest.ScoreboardFilter{SectionID: sections.Chosen, Public: query.View == "public"}
	board, err = s.app.Contests.Scoreboard(ctxOf(c), actorOf(c), c.Param("assignment"), filter)
	return board, sections, err
}

type scoreboardView struct {
	contest.Scoreboard
	Sections sectionFilter
	// Page counts from 1. PageRows are its rows, already rendered.
	Page     int
	PageRows template.HTML
	// filters are the query parameters that links to the other pages keep.
	filters url.Values
}

// Changing lasts until the exam is over, judged and revealed.
func (v scoreboardView) Changing() bool   { return !v.Ended || v.Held || v.Waiting }
func (scoreboardView) topic() queue.Topic { return unannounced }

func (v scoreboardView) ByICPC() bool      { return v.Exam.Exam.Ranking == store.ByICPC }
func (scoreboardView) PenaltyMinutes() int { return standings.PenaltyMinutes }

// State is for the form that reveals the board.
func (v scoreboardView) State() formState {
	return stateOf(checkboxFact("scoreboard.revealed", v.Exam.Exam.Revealed))
}

// scoreRows is what the template "score-rows" takes.
type scoreRows struct {
	Rows        []contest.Row
	ByICPC, Own bool
}

// OwnRow is for a view with an Own row.
func (v scoreboardView) OwnRow() page[scoreRows] {
	return page[scoreRows]{V: scoreRows{Rows: []contest.Row{*v.Own}, ByICPC: v.ByICPC(), Own: true}}
}

// Clock writes a time since a student's start, such as 1:05:09.
func (scoreRows) Clock(elapsed time.Duration) string {
	return strconv.Itoa(int(elapsed.Hours())) + time.Time{}.Add(elapsed).Format(":04:05")
}

type scoreboardPageLink struct {
	First, Last  int
	Address      string
	Current, Own bool
}

// Pages is empty if all rows fit on one.
func (v scoreboardView) Pages() (links []scoreboardPageLink) {
	for first := 0; first < len(v.Rows) && len(v.Rows) > scoreboardPageSize; first += scoreboardPageSize {
		number := len(links) + 1
		v.filters.Set("page", strconv.Itoa(number))
		links = append(links, scoreboardPageLink{
			First: first + 1, Last: min(first+scoreboardPageSize, len(v.Rows)), Address: scoreboardPath(v.Exam.ID) + "?" + v.filters.Encode(),
			Current: number == v.Page, Own: v.Own != nil && v.OwnIndex/scoreboardPageSize == number-1,
		})
	}
	return links
}

func scoreboardPath(examID string) string { return "/exams/" + examID + "/scoreboard" }

// scoreboardPages renders each page of rows once for all who watch it, since that is most of what a viewer costs.
type scoreboardPages struct {
	*Server
	rendering sync.Mutex
	rendered  map[scoreboardPageID]template.HTML
}

type scoreboardPageID struct {
	edition contest.Edition
	number  int
	locale  message.Locale
}

func (p *scoreboardPages) page(c echo.Context, query scoreboardQuery) error {
	return renderLive(p.Server, c, "scoreboard", func() (v scoreboardView, err error) {
		if v.Scoreboard, v.Sections, err = p.scoreboardOf(c, query); err != nil {
			return v, err
		}
		if v.filters = (url.Values{}); v.Sections.Chosen != "" {
			v.filters.Set("section", v.Sections.Chosen)
		}
		if v.Public && actorOf(c).SeesAll() {
			v.filters.Set("view", "public")
		}
		v.Page = max(1, min(int(query.Page), (len(v.Rows)+scoreboardPageSize-1)/scoreboardPageSize))
		v.PageRows, err = p.rowsOf(v, localeOf(c))
		return v, err
	})
}

func (p *scoreboardPages) rowsOf(v scoreboardView, locale message.Locale) (template.HTML, error) {
	p.rendering.Lock()
	defer p.rendering.Unlock()
	id := scoreboardPageID{v.Edition, v.Page, locale}
	if html, known := p.rendered[id]; known {
		return html, nil
	}
	first := (v.Page - 1) * scoreboardPageSize
	rows := scoreRows{Rows: v.Rows[first:min(first+scoreboardPageSize, len(v.Rows))], ByICPC: v.ByICPC()}
	html, err := execute(p.Server, frame{Locale: locale}, "scoreboard", "score-rows", rows)
	if err != nil {
		return "", err
	}
	// Nearly all that are kept are of editions that have passed, so it is not worth choosing among them.
	if p.rendered == nil || len(p.rendered) >= keptScoreboardPages {
		p.rendered = map[scoreboardPageID]template.HTML{}
	}
	p.rendered[id] = template.HTML(html)
	return p.rendered[id], nil
}

type revealForm struct {
	Revealed checkbox `form:"revealed"`
}

func (s *Server) reveal(c echo.Context, form revealForm) error {
	done := "scoreboard-frozen"
	if form.Revealed {
		done = "scoreboard-revealed"
	}
	err := s.app.Contests.Reveal(ctxOf(c), actorOf(c), c.Param("assignment"), bool(form.Revealed))
	return redirectOnSuccess(c, err, scoreboardPath(c.Param("assignment"))+"?done="+done)
}
