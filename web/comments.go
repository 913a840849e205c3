package web

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/review"
)

// threadsPage is the page on which the actor reads a submission's comments.
func (s *Server) threadsPage(c echo.Context) error {
	if actorOf(c).SeesAll() {
		return s.deskPage(c)
	}
	return s.submissionPage(c, gradingQuery{})
}

// backToThread ends a form about a comment. The thread's id is 0 for one that leads to the top of the page.
func backToThread(c echo.Context, err error, threadID int64, done string) error {
	path := deskPath(c.Param("submission"))
	if !actorOf(c).SeesAll() {
		path = "/submissions/" + url.PathEscape(c.Param("submission"))
	}
	if path = markingAddressOf(c).after(path, done); threadID != 0 {
		path += fmt.Sprint("#thread-", threadID)
	}
	return redirectOnSuccess(c, err, path)
}

type commentForm struct {
	File  wholeNumber `form:"file"`
	First wholeNumber `form:"first"`
	Last  wholeNumber `form:"last"`
	Text  textarea    `form:"comment"`
	// Earlier is the text of a comment to use again. Whatever was typed goes after it.
	Earlier textarea `form:"earlier"`
	ToGroup checkbox `form:"group"`
}

func (s *Server) addComment(c echo.Context, form commentForm) error {
	threadID, others, err := s.app.Reviews.Comment(ctxOf(c), actorOf(c), c.Param("submission"), review.NewComment{
		Lines: store.Lines{File: int(form.File), First: int(form.First), Last: int(form.Last)}, ToGroup: bool(form.ToGroup),
		Text: strings.TrimSpace(form.Earlier.text() + "\n\n" + form.Text.text()),
	})
	if form.ToGroup {
		return backToThread(c, err, 0, fmt.Sprint("commented-on-group&count=", others))
	}
	return backToThread(c, err, threadID, "commented")
}

type commentChangeRow struct {
	Text       textarea `form:"edit"`
	Delete     checkbox `form:"delete"`
	Everywhere checkbox `form:"everywhere"`
}

func (s *Server) changeComment(c echo.Context) error {
	row, err := bindRow[commentChangeRow](c, c.Param("comment"))
	if err != nil {
		return err
	}
	change := review.CommentChange{CommentID: idParam(c, "comment"), Text: row.Text.text(), Delete: bool(row.Delete), Everywhere: bool(row.Everywhere)}
	count, err := s.app.Reviews.ChangeComment(ctxOf(c), actorOf(c), c.Param("submission"), change)
	if row.Delete {
		return backToThread(c, err, 0, fmt.Sprint("comments-deleted&count=", count))
	}
	return backToThread(c, err, 0, fmt.Sprint("comments-changed&count=", count))
}

func (s *Server) releaseComments(c echo.Context) error {
	return backToThread(c, s.app.Reviews.ReleaseComments(ctxOf(c), actorOf(c), c.Param("submission")), 0, "comments-released")
}

type replyRow struct {
	Text  textarea `form:"reply"`
	Close checkbox `form:"close"`
}

// reply sends what was typed even if the other button was pressed, so that nothing is lost.
func (s *Server) reply(c echo.Context) error {
	row, err := bindRow[replyRow](c, c.Param("thread"))
	if err != nil {
		return err
	}
	threadID := idParam(c, "thread")
	if bool(row.Close) && strings.TrimSpace(row.Text.text()) == "" {
		return backToThread(c, s.app.Reviews.Close(ctxOf(c), actorOf(c), c.Param("submission"), threadID), threadID, "saved")
	}
	return backToThread(c, s.app.Reviews.Reply(ctxOf(c), actorOf(c), c.Param("submission"), threadID, row.Text.text()), threadID, "replied")
}

type regradeForm struct {
	Text textarea `form:"regrade"`
}

func (s *Server) askRegrade(c echo.Context, form regradeForm) error {
	threadID, err := s.app.Reviews.AskRegrade(ctxOf(c), actorOf(c), c.Param("submission"), form.Text.text())
	return backToThread(c, err, threadID, "regrade-asked")
}
