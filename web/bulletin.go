package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/service/contest"
)

// A student's page shows announcements above its own content. During an exam, static/bulletin.js asks for news every few
// seconds. It polls because a stream would hold one of the browser's six connections, which verdicts need.

const bulletinPath = "/bulletin"

// bulletinView is the part of a page's frame that the template "announcements" shows.
type bulletinView struct {
	contest.Bulletin
	place contest.Place
}

// bulletinOf gives the bulletin of the page that is asked for or, for a poll, of the page that asks.
func (s *Server) bulletinOf(c echo.Context) (v bulletinView, err error) {
	if !actorOf(c).SignedIn() {
		return v, nil
	}
	if v.place = (contest.Place{Start: c.Path() == "/", ProblemID: c.Param("problem")}); c.Path() == bulletinPath {
		v.place = contest.Place{Start: c.QueryParams().Has("start"), ProblemID: c.QueryParam("problem")}
	}
	v.Bulletin, err = s.app.Contests.Bulletin(ctxOf(c), actorOf(c), v.place)
	return v, err
}

// PollAddress is where the page asks for news.
func (v bulletinView) PollAddress() string {
	switch {
	case v.place.Start:
		return bulletinPath + "?start"
	case v.place.ProblemID != "":
		return bulletinPath + "?problem=" + url.QueryEscape(v.place.ProblemID)
	default:
		return bulletinPath
	}
}

// Version changes whenever an announcement comes or goes.
func (v bulletinView) Version() string {
	var ids strings.Builder
	for _, group := range v.Latest {
		for _, n := range group.List {
			fmt.Fprintln(&ids, n.ID)
		}
	}
	return digest(ids.String())
}

// bulletinNews is the answer to a poll. Its times are in Unix milliseconds.
type bulletinNews struct {
	Now     int64  `json:"now"`
	Ends    int64  `json:"ends,omitempty"`
	Version string `json:"version"`
	// HTML is left out if the page has this version.
	HTML *string `json:"html,omitempty"`
}

func (s *Server) pollBulletin(c echo.Context) error {
	v, err := s.bulletinOf(c)
	if err != nil {
		return err
	}
	news := bulletinNews{Now: v.Now.UnixMilli(), Version: v.Version()}
	if !v.Ends.IsZero() {
		news.Ends = v.Ends.UnixMilli()
	}
	if news.Version != c.QueryParam("version") {
		f, err := s.newFrame(c)
		if err != nil {
			return err
		}
		html, err := execute(s, f, "announcements", "bulletin", struct{}{})
		if err != nil {
			return err
		}
		news.Version, news.HTML = f.Bulletin.Version(), new(string(html))
	}
	return c.JSON(http.StatusOK, news)
}
