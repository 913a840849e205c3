package web

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/similarity"
	"judge/internal/value/problem"
)

type similarPairView struct {
	similarity.Evidence
	similarNames
	Sides   [2]pairSide
	Matches []matchView
}

// pairSide is one of the two programs.
type pairSide struct {
	similarity.Program
	Author       similarAuthor
	LanguageName string
	// Key starts the ids of its lines.
	Key   string
	Files []matchedFile
}

// ListLink leads back to the list.
func (v similarPairView) ListLink() string {
	return v.Keeping(similarityPath(v.Problem.ID)) + "#pairs"
}

// Action is the address of one of the page's forms.
func (v similarPairView) Action(name string) string {
	return v.Keeping(pairPath(v.Problem.ID, v.Pair) + "/" + name)
}

// NoteLimit is in characters.
func (similarPairView) NoteLimit() int { return problem.MaxNoteLength }

// Gap says how long after the first student of an Ordered pair the second submitted the code, in its largest unit.
func (v similarPairView) Gap() message.Message {
	const day = 24 * time.Hour
	switch gap := v.B.Origin.ReceivedAt.Sub(v.A.Origin.ReceivedAt); {
	case gap < time.Minute:
		return message.New("similar.gap-short")
	case gap < 2*time.Hour:
		return message.New("similar.gap-minutes", "Count", int(gap/time.Minute))
	case gap < 2*day:
		return message.New("similar.gap-hours", "Count", int(gap/time.Hour))
	default:
		return message.New("similar.gap-days", "Count", int(gap/day))
	}
}

// State keeps a tab from dismissing evidence that it did not show, or from undoing what a colleague has decided since.
func (v similarPairView) State() formState {
	decision := fact("similar.decision", "").shownAs(message.New("similar.not-dismissed"))
	if v.Dismissal != nil {
		decision = fact("similar.decision", v.Dismissal.At.String()+v.Dismissal.Note).shownAs(message.New("similar.dismissed-by", "Name", v.Dismissal.ByName))
	}
	return stateOf(
		fact("similar.score", strconv.Itoa(similarity.Percent(v.Score))+"%"),
		fact("nav.submissions", v.A.ID+v.B.ID).shownAs(message.New("similar.other-submissions")), decision,
	)
}

func studentsOf(c echo.Context) store.StudentPair {
	return store.PairOf(c.Param("first"), c.Param("second"))
}

func (s *Server) similarPairPage(c echo.Context) (err error) {
	v := similarPairView{similarNames: similarNames{Place: placeOf(c)}}
	if v.Class, err = s.classListOf(c); err != nil {
		return err
	}
	if v.Evidence, err = s.app.Similarity.Evidence(ctxOf(c), actorOf(c), c.Param("problem"), studentsOf(c)); err != nil {
		return err
	}
	for i, p := range v.Programs {
		v.Sides[i] = pairSide{Program: p, Author: v.Author(p.Work), LanguageName: s.app.Languages().Find(p.Language).Name, Key: "ab"[i : i+1]}
		if v.Sides[i].Files, err = matchedFiles(ctxOf(c), p.Source); err != nil {
			return err
		}
		v.Sides[i].markGiven()
	}
	v.Matches = markPassages(v.Passages, &v.Sides)
	return render(s, c, "similar-pair", v, nil)
}

type dismissalForm struct {
	Note string `form:"note"`
}

func (s *Server) dismissPair(c echo.Context, form dismissalForm) error {
	err := s.app.Similarity.Dismiss(ctxOf(c), actorOf(c), c.Param("problem"), studentsOf(c), form.Note)
	return redirectOnSuccess(c, err, listAfter(c, "pair-dismissed"))
}

func (s *Server) restorePair(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Similarity.Restore(ctxOf(c), actorOf(c), c.Param("problem"), studentsOf(c)), listAfter(c, "pair-restored"))
}
