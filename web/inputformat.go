package web

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/format/inputformat"
	"judge/internal/service/authoring"
)

type inputFormatView struct {
	Problem problemset.View
	// Text is what the form holds: the saved format, a proposed one, or what was typed.
	Text     string
	Proposed bool
	// NoProposal says why the tests suggest no format, if one was looked for.
	NoProposal message.Message
	Preview    authoring.FormatPreview
}

// Saved is empty until an instructor has written or accepted a format.
func (v inputFormatView) Saved() string { return v.Problem.Manifest.Format.Accepted() }

// State is the saved format.
func (v inputFormatView) State() formState {
	return stateOf(textValue("text", "tab.format", v.Saved()))
}

// faultyLine is a line of a format, cut around the character at which its fault is.
type faultyLine struct {
	Number            int
	Before, At, After string
}

// FaultyLine is nil unless the preview has a fault with a place.
func (v inputFormatView) FaultyLine() *faultyLine {
	number, _ := strconv.Atoi(v.Preview.Fault.Args["Line"])
	column, _ := strconv.Atoi(v.Preview.Fault.Args["Column"])
	lines := strings.Split(v.Text, "\n")
	if number < 1 || number > len(lines) || column < 1 || len(v.Text) > inputformat.MaxBytes {
		return nil
	}
	line := []rune(lines[number-1] + " ")
	at := min(column, len(line)) - 1
	return &faultyLine{number, string(line[:at]), string(line[at]), string(line[at+1:])}
}

type inputFormatForm struct {
	Text    textarea `form:"text"`
	Preview checkbox `form:"preview"`
	// Anyway agrees to a format that some tests do not fit.
	Anyway checkbox `form:"anyway"`
	// Propose starts the form from the tests, although a format is saved.
	Propose checkbox `query:"propose"`
}

func (s *Server) inputFormatPage(c echo.Context, form inputFormatForm) error {
	ctx, actor, id, sent := ctxOf(c), actorOf(c), c.Param("problem"), sentFormOf(c)
	programs, err := s.app.Authoring.Programs(ctx, actor, id)
	v := inputFormatView{Problem: programs.Problem}
	if lab := v.Problem.Manifest.Lab; (lab.Function != nil || lab.UnitTests != nil) && c.Request().Method == http.MethodGet {
		return redirectOnSuccess(c, err, problemPath(c, "/lab"))
	}
	// The page is also built to check whether the form is stale, and that needs no preview.
	if err != nil || sent.page != nil && !sent.again {
		return render(s, c, "input-format", v, err)
	}
	switch v.Text = v.Saved(); {
	case sent.again:
		merged, _ := v.State().merge(c.Request().Form)
		v.Text = textarea(merged.Get("text")).text()
	case v.Text == "" && v.Problem.TestCount > 0 || bool(form.Propose):
		proposal, err := s.app.Authoring.ProposeFormat(ctx, actor, id)
		if v.Proposed = err == nil; v.Proposed {
			v.Text = proposal
		} else if !errors.As(err, &v.NoProposal) {
			return err
		}
	}
	v.Preview, err = s.app.Authoring.PreviewFormat(ctx, actor, id, v.Text)
	return render(s, c, "input-format", v, err)
}

func (s *Server) saveInputFormat(c echo.Context, form inputFormatForm) error {
	if form.Preview {
		return showAgain(c, http.StatusOK, message.Message{}, bind(s.inputFormatPage))
	}
	err := s.app.Authoring.SaveFormat(ctxOf(c), actorOf(c), c.Param("problem"), form.Text.lines(), bool(form.Anyway))
	if strings.TrimSpace(form.Text.text()) == "" {
		return redirectOnSuccess(c, err, problemPath(c, "/format?done=format-removed"))
	}
	return redirectOnSuccess(c, err, problemPath(c, "/format?done=format-saved"))
}

// formatPhrase is a row of the page's short reference.
type formatPhrase struct{ ID, Example string }

// Phrases shows each part of the language once. The catalogue says what each is under "phrase." and its ID.
func (inputFormatView) Phrases() []formatPhrase {
	return []formatPhrase{
		{"numbers", "n: 1..10^5, k: 0..n\na, b: -100..100, where a != b"},
		{"reals", "x: real 0..1 with 3 decimals"},
		{"words", "s: word of 1..50 from \"a-z\"\nop: one of \"add\" \"del\"\nt: text of 1..80"},
		{"lists", "n: 1..1000\na[n]: 1..10^9, sorted, distinct\np[n]: permutation of 1..n"},
		{"matrix", "n: 1..300\nd[n][n]: 1..99, symmetric, diagonal 0"},
		{"lines", "n: 1..1000\nn lines: x, y: 0..10^6"},
		{"grid", "r, c: 2..100\ngrid of r by c from \".#S\", exactly one \"S\""},
		{"tree", "n: 2..10^5\ntree of n nodes"},
		{"graph", "n: 2..10^5, m: 1..2*10^5\ngraph of n nodes, connected, in m lines: u, v, w: 1..10^9"},
		{"cases", "t: 1..100\nt cases, sum of n at most 10^5:\n  n: 1..10^5\n  a[n]: 1..n"},
		{"until", "1..100 lines until \"0 0\": a, b: 1..99\n1..100 lines until the end: x: 0..9"},
		{"queries", "n, q: 1..10^5\nq lines:\n  \"add\", x: 1..n\n  or \"sum\", l: 1..n, r: l..n"},
	}
}
