package web

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/authoring"
	"judge/internal/service/statements"
)

type historyView struct {
	authoring.History
	// Version or Statement is what the page offers to restore, if the address names one.
	Version   *authoring.EarlierVersion
	Statement *earlierStatementView
	// StatementChanges is a page of the revisions, otherwise.
	StatementChanges []statements.Change
}

// Older is the number of the revision that starts the next page, or 0.
func (v historyView) Older() int { return v.StatementChanges[len(v.StatementChanges)-1].Number - 1 }

type earlierStatementView struct {
	store.StatementRevision
	Shown statementView
}

// historyForm names a version of the problem or a revision of its statement, to show or to restore.
type historyForm struct {
	Version  wholeNumber `form:"version"`
	Revision wholeNumber `form:"statement"`
	Language string      `query:"lang"`
	// From is the revision at which the list of changes starts.
	From wholeNumber `query:"from"`
}

func (s *Server) historyPage(c echo.Context, form historyForm) (err error) {
	var v historyView
	if v.History, err = s.app.Authoring.History(ctxOf(c), actorOf(c), c.Param("problem")); err != nil {
		return err
	}
	if number := int(form.Version); number != 0 {
		earlier, err := s.app.Authoring.EarlierVersion(ctxOf(c), actorOf(c), v.Problem.ID, number)
		v.Version = &earlier
		return render(s, c, "history", v, err)
	}
	if number := int(form.Revision); number != 0 {
		revision, stored, err := s.app.Statements.Revision(ctxOf(c), actorOf(c), v.Problem.ID, number)
		if err != nil {
			return err
		}
		v.Statement = &earlierStatementView{StatementRevision: revision}
		v.Statement.Shown, err = newStatementView(otherFilesPath(v.Problem, strconv.Itoa(number)), stored, stored.Choose(form.Language, string(localeOf(c))))
		return render(s, c, "history", v, err)
	}
	v.StatementChanges, err = s.app.Statements.Changes(ctxOf(c), actorOf(c), v.Problem.ID, int(form.From))
	return render(s, c, "history", v, err)
}

func (s *Server) restore(c echo.Context, form historyForm) (err error) {
	switch {
	case form.Revision > 0:
		err = s.app.Statements.Restore(ctxOf(c), actorOf(c), c.Param("problem"), int(form.Revision))
	case form.Version > 0:
		err = s.app.Authoring.RestoreVersion(ctxOf(c), actorOf(c), c.Param("problem"), int(form.Version))
	default:
		err = message.New("history.choose")
	}
	return redirectOnSuccess(c, err, problemPath(c, "/history?done=restored"))
}
