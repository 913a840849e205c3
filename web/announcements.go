package web

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/contest"
)

type announcementsView struct {
	contest.Announcements
	// Sections are those that staff can choose among.
	Sections []store.Section
}

func (announcementsView) MaxLength() int { return contest.MaxAnnouncementLength }

func (s *Server) announcementsPage(c echo.Context) (err error) {
	var v announcementsView
	if v.Announcements, err = s.app.Contests.Announcements(ctxOf(c), actorOf(c), c.Param("assignment")); err == nil && actorOf(c).SeesAll() {
		v.Sections, err = s.app.Courses.Sections(ctxOf(c), actorOf(c))
	}
	return render(s, c, "announcements", v, err)
}

func announcementsPath(c echo.Context) string {
	return "/assignments/" + c.Param("assignment") + "/announcements"
}

type announcementForm struct {
	Text    textarea `form:"text"`
	Section string   `form:"section"`
}

func (s *Server) announce(c echo.Context, form announcementForm) error {
	_, err := s.app.Contests.Announce(ctxOf(c), actorOf(c), c.Param("assignment"), form.Section, form.Text.text())
	return redirectOnSuccess(c, err, announcementsPath(c)+"?done=announced")
}

func (s *Server) withdrawNamed(c echo.Context) error {
	id, err := strconv.ParseInt(c.Param("announcement"), 10, 64)
	if err != nil {
		return store.ErrNotFound
	}
	return s.app.Contests.Withdraw(ctxOf(c), actorOf(c), c.Param("assignment"), id)
}

func (s *Server) withdraw(c echo.Context) error {
	return redirectOnSuccess(c, s.withdrawNamed(c), announcementsPath(c)+"?done=announcement-withdrawn")
}

type apiAnnouncement struct {
	ID         int64         `json:"id"`
	Assignment apiAssignment `json:"assignment"`
	Section    string        `json:"section,omitempty"`
	Author     string        `json:"author,omitempty"`
	At         time.Time     `json:"at"`
	Text       string        `json:"text"`
}

type apiAnnouncementList struct {
	Announcements []apiAnnouncement `json:"announcements"`
}

func sendAnnouncements(c echo.Context, err error, groups ...contest.Announcements) error {
	if err != nil {
		return err
	}
	list := apiAnnouncementList{Announcements: []apiAnnouncement{}}
	for _, group := range groups {
		for _, n := range group.List {
			list.Announcements = append(list.Announcements, apiAnnouncement{
				ID: n.ID, Assignment: apiAssignment{ID: group.Assignment.ID, Title: group.Assignment.Title},
				Section: n.SectionName, Author: n.AuthorName, At: n.At, Text: n.Text,
			})
		}
	}
	return c.JSON(http.StatusOK, list)
}

func (s *Server) apiAnnouncements(c echo.Context) error {
	all, err := s.app.Contests.Announcements(ctxOf(c), actorOf(c), c.Param("assignment"))
	return sendAnnouncements(c, err, all)
}

func (s *Server) apiBulletin(c echo.Context) error {
	bulletin, err := s.app.Contests.Bulletin(ctxOf(c), actorOf(c), contest.Place{Start: true})
	return sendAnnouncements(c, err, bulletin.Latest...)
}

type apiAnnounced struct {
	ID int64 `json:"id"`
}

func (s *Server) apiAnnounce(c echo.Context, form announcementForm) error {
	id, err := s.app.Contests.Announce(ctxOf(c), actorOf(c), c.Param("assignment"), form.Section, form.Text.text())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, apiAnnounced{id})
}

func (s *Server) apiWithdraw(c echo.Context) error {
	if err := s.withdrawNamed(c); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
