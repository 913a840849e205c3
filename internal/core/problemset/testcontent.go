package problemset

import (
	"judge/internal/base/blob"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// TestContent is the start of a test's files.
type TestContent struct {
	Input, Answer report.Excerpt
	// Picture is nil for an input that cannot be drawn.
	Picture *problem.Picture
	Figures []problem.Figure
	// Call is a short test of a function problem, as Python writes it.
	Call *report.Call
}

// Content gives the start of an input and its answer.
func (p View) Content(input, answer []byte) TestContent {
	content := TestContent{Input: report.NewExcerpt(input), Answer: report.NewExcerpt(answer)}
	if !content.Input.Cut {
		content.Picture, content.Figures = p.Draw(string(input)), p.Figures(string(input))
	}
	if caller, ok := p.Task.(problem.Caller); ok && !content.Input.Cut && !content.Answer.Cut {
		c := problem.Case{Input: problem.File{Content: input}, Answer: problem.File{Content: answer}}
		if t, misfit := caller.Transcribe(program.Python, c, answer); misfit == nil {
			content.Call = &report.Call{Text: report.NewExcerpt([]byte(t.Calls)), Expected: report.NewExcerpt([]byte(t.Expected))}
		}
	}
	return content
}

// StoredContent is Content for one of the problem's tests.
func (p View) StoredContent(files *blob.Store, test problem.ManifestTest) (TestContent, error) {
	input, err := files.Head(test.Input, report.MaxExcerptBytes+1)
	if err != nil {
		return TestContent{}, err
	}
	answer, err := files.Head(test.Answer, report.MaxExcerptBytes+1)
	return p.Content(input, answer), err
}
