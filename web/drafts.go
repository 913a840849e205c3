package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/submission"
	"judge/internal/value/program"
)

// workspaceJSON is what the script asks for. A client that asks for plain JSON is redirected, as from any other form.
const workspaceJSON = "application/vnd.judge.workspace+json"

// wantsJSON is true of the requests that the workspace's script makes in order to stay on its page.
func wantsJSON(c echo.Context) bool {
	return c.Request().Header.Get(echo.HeaderAccept) == workspaceJSON
}

// draftFields say which draft a form's code continues.
type draftFields struct {
	Revision wholeNumber `form:"revision"`
	Writer   string      `form:"writer"`
	// AssignmentID is only passed on.
	AssignmentID string `form:"assignment"`
}

// mustOwnWorkspace refuses a page that was opened by someone else, as on a shared computer. Its code is not the actor's.
func mustOwnWorkspace(c echo.Context) error {
	if owner := c.FormValue("owner"); owner != "" && owner != actorOf(c).ID {
		if wantsJSON(c) {
			return access.ErrSignedOut
		}
		return access.ErrForbidden
	}
	return nil
}

// draftView is a saved draft, as the script gets it.
type draftView struct {
	editedCode
	Revision int    `json:"revision"`
	Writer   string `json:"writer"`
}

func newDraftView(draft store.Draft) draftView {
	return draftView{newEditedCode(draft.Source), draft.Revision, draft.Writer}
}

// draftsReply lets an open page catch up with other tabs and devices.
type draftsReply struct {
	Drafts []draftView `json:"drafts"`
	// CSRF replaces the page's own, whose cookie may have ended.
	CSRF string `json:"csrf"`
}

func (s *Server) listDrafts(c echo.Context) error {
	if err := mustOwnWorkspace(c); err != nil {
		return err
	}
	drafts, err := s.app.Submissions.Drafts(ctxOf(c), actorOf(c), c.Param("problem"))
	if err != nil {
		return err
	}
	reply := draftsReply{Drafts: []draftView{}, CSRF: s.csrfToken(c)}
	for _, draft := range drafts.Saved {
		reply.Drafts = append(reply.Drafts, newDraftView(draft))
	}
	return c.JSON(http.StatusOK, reply)
}

// storeDraft saves a source as the continuation of the form's draft, and puts the stored revision into the form, for a
// page that shows it again. In another language than the page showed, it continues none.
func (s *Server) storeDraft(ctx context.Context, c echo.Context, source program.Source) (store.Draft, error) {
	form := c.Request().Form
	fields, err := bindValues[draftFields](c, form)
	if err != nil {
		return store.Draft{}, err
	}
	draft := store.Draft{Source: source, Writer: fields.Writer}
	if source.Language == cmp.Or(form.Get("editing"), source.Language) {
		draft.Revision = int(fields.Revision)
	}
	stored, err := s.app.Submissions.SaveDraft(ctx, actorOf(c), c.Param("problem"), draft)
	if err == nil {
		form.Set("editing", source.Language)
		form.Set("revision", strconv.Itoa(stored.Revision))
	}
	return stored, err
}

type savedReply struct {
	Revision int `json:"revision"`
}

var errNewerDraft = &httpError{http.StatusConflict, message.New("workspace.newer-draft")}

// saveDraft saves the code under the language that it was written in, and then shows the one that is chosen.
func (s *Server) saveDraft(c echo.Context, fields draftFields) error {
	if err := mustOwnWorkspace(c); err != nil {
		return err
	}
	if len(fileHeaders(c, "file")) > 0 {
		return s.openUpload(c)
	}
	code, err := codeFieldsOf(c)
	if err != nil {
		return err
	}
	source := s.typedCode(code).source()
	source.Language = cmp.Or(code.Editing, code.Language)
	stored, err := s.storeDraft(ctxOf(c), c, source)
	switch newer := errors.Is(err, submission.ErrNewerDraft); {
	case newer && wantsJSON(c):
		return c.JSON(http.StatusConflict, newDraftView(stored))
	case newer:
		c.Request().Form.Set("language", source.Language)
		return errNewerDraft
	case err == nil && wantsJSON(c):
		return c.JSON(http.StatusOK, savedReply{stored.Revision})
	}
	next := url.Values{"language": {code.Language}, "done": {"draft-saved"}}
	if fields.AssignmentID != "" {
		next.Set("assignment", fields.AssignmentID)
	}
	return redirectOnSuccess(c, err, problemPath(c, "?"+next.Encode()))
}

// openedReply is an upload, ready for the editor.
type openedReply struct {
	editedCode
	Notices []string `json:"notices,omitempty"`
}

// openUpload puts the form's upload into the editor. It saves nothing, so that opening the wrong file costs no draft.
func (s *Server) openUpload(c echo.Context) error {
	p, err := s.problemOf(c)
	if err != nil {
		return err
	}
	source, err := s.sentCode(c)
	if err != nil {
		// The form still holds what was typed.
		return cmp.Or(s.keepDraft(c), err)
	}
	if source, err = p.CheckSource(source, s.app.Languages()); err != nil {
		return err
	}
	if !wantsJSON(c) {
		return showAgain(c, http.StatusOK, message.Message{}, sentFormOf(c).page)
	}
	return c.JSON(http.StatusOK, openedReply{newEditedCode(source), localeOf(c).Texts(uploadNotices(c))})
}

// keepDraft saves the code of a form that is sent for another purpose, which a draft that cannot be saved must not
// hold up. It does nothing for a form with no revision: the script saves by itself, and other clients have no editor.
func (s *Server) keepDraft(c echo.Context) error {
	fields, err := codeFieldsOf(c)
	if err != nil || !c.Request().Form.Has("revision") {
		return err
	}
	// Under the request's context, the save would mark the form as acted on even if its purpose is then refused.
	_, err = s.storeDraft(context.Background(), c, s.typedCode(fields).source())
	if errors.Is(err, submission.ErrNewerDraft) || errors.As(err, new(message.Message)) {
		return nil
	}
	return err
}

// codeToRun is the program of a form that submits or runs it.
func (s *Server) codeToRun(c echo.Context) (program.Source, error) {
	if err := mustOwnWorkspace(c); err != nil {
		return program.Source{}, err
	}
	source, err := s.sentCode(c)
	return source, cmp.Or(s.keepDraft(c), err)
}
