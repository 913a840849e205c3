package web

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"judge/internal/core/problemset"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/service/submission"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// customRunView is a run on one's own input or on the samples.
type customRunView struct{ submission.CustomRunView }

// Changing implements liveView.
func (v customRunView) Changing() bool     { return v.Status == queue.Queued || v.Status == queue.Running }
func (v customRunView) topic() queue.Topic { return v.Topic }

// Picture is the replay of the input, if it may be shown.
func (v customRunView) Picture() *problem.Picture {
	if !v.ShowsAnswer {
		return nil
	}
	return v.Problem.Draw(v.Input)
}

// OfRun gives a run's template the page that it has in a live update.
func (f frame) OfRun(run *customRunView) page[customRunView] { return page[customRunView]{f, *run} }

// newCustomRunPage is the workspace, open at the input box. With From, that holds the submission's counterexample.
func (s *Server) newCustomRunPage(c echo.Context, query problemQuery) error {
	v, err := s.problemViewOf(c, c.Param("problem"), query, nil)
	if err != nil {
		return err
	}
	if !v.TakesOwnInput() && !sentFormOf(c).again {
		return store.ErrNotFound
	}
	if v.Pane = runPane; query.From != "" {
		found, err := s.counterexampleOf(c, query.From)
		if err != nil {
			return err
		} else if found != nil {
			v.Input = found.written
		}
	}
	return render(s, c, "problem", v, nil)
}

// ownInput is an input to run, and how the input box shows it.
type ownInput struct{ content, written string }

// counterexampleOf is nil for a submission that has none which the actor may run.
func (s *Server) counterexampleOf(c echo.Context, submissionID string) (*ownInput, error) {
	v, err := s.app.Submissions.Excerpt(ctxOf(c), actorOf(c), submissionID, 0)
	shown := shownCounterexample(v)
	if err != nil || shown == nil || shown.ForInteractor {
		return nil, err
	}
	content, err := s.app.Submissions.CounterexampleToTry(*shown)
	if call := shown.Evidence.Call; call != nil && !call.Text.Cut {
		return &ownInput{content, call.Text.Text}, err
	}
	return &ownInput{content, content}, err
}

// sampleInput starts the input box: with the first sample, which for a function problem is written as calls.
func sampleInput(p problemset.View, samples []problemset.TestContent, language string) string {
	if len(samples) == 0 || samples[0].Input.Cut {
		return ""
	}
	input, answer := samples[0].Input.Text, []byte(samples[0].Answer.Text)
	if caller, ok := p.Task.(problem.Caller); ok {
		transcript, err := caller.Transcribe(language, p.Task.Suite().FreshCase([]byte(input), answer), answer)
		if err == nil && len(transcript.Calls) < report.MaxExcerptBytes {
			return transcript.Calls
		}
	}
	return input
}

type customRunForm struct {
	Input textarea `form:"input"`
	// Samples and Counterexample, the id of a submission that has one, each take the place of Input.
	Samples        checkbox `form:"samples"`
	Counterexample string   `form:"counterexample"`
}

// startedReply tells the workspace's script which page's live part to show.
type startedReply struct {
	Address string `json:"address"`
	// Input is the counterexample that is being run, if one is.
	Input *string `json:"input,omitempty"`
}

// answerStarted ends a form that starts the submission or the run with the id.
func (s *Server) answerStarted(c echo.Context, id string, reply startedReply, err error) error {
	if err != nil {
		return err
	}
	if s.holdNotices(c, id); wantsJSON(c) {
		return c.JSON(http.StatusOK, reply)
	}
	return c.Redirect(http.StatusSeeOther, reply.Address)
}

func (s *Server) startCustomRun(c echo.Context, form customRunForm) error {
	source, err := s.codeToRun(c)
	if err != nil {
		return err
	}
	if form.Samples {
		id, err := s.app.Submissions.RunSamples(ctxOf(c), actorOf(c), c.Param("problem"), source)
		return s.answerStarted(c, id, startedReply{Address: runPath(c, id)}, err)
	}
	var reply startedReply
	input := form.Input.lines()
	if form.Counterexample != "" {
		found, err := s.counterexampleOf(c, form.Counterexample)
		if found == nil || err != nil {
			return cmp.Or(err, store.ErrNotFound)
		}
		input, reply.Input = found.content, &found.written
	}
	id, err := s.app.Submissions.StartCustomRun(ctxOf(c), actorOf(c), c.Param("problem"), source, []byte(input))
	reply.Address = runPath(c, id)
	return s.answerStarted(c, id, reply, err)
}

// runPath keeps the form's assignment, since the run's page can submit.
func runPath(c echo.Context, id string) string {
	if assignment := c.FormValue("assignment"); assignment != "" {
		return "/runs/" + id + "?assignment=" + url.QueryEscape(assignment)
	}
	return "/runs/" + id
}

// customRunPage is the workspace with a run's code, input and result.
func (s *Server) customRunPage(c echo.Context) error {
	load := func() (customRunView, error) {
		run, err := s.app.Submissions.CustomRun(ctxOf(c), actorOf(c), c.Param("run"))
		return customRunView{run}, err
	}
	if wantsStream(c) {
		return renderLive(s, c, "problem", load)
	}
	run, err := load()
	if err != nil {
		return err
	}
	v, err := s.problemViewOf(c, run.Problem.ID, problemQuery{AssignmentID: c.QueryParam("assignment")}, &run.Source)
	v.Workspace.Notices = s.heldNotices(c.Param("run"))
	if v.Pane, v.Run = runPane, &run; !run.OnSamples {
		v.Input = run.Input
	}
	return render(s, c, "problem", v, err)
}
