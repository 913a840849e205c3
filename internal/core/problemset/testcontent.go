package problemset

import (
	"judge/internal/base/blob"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// TestContent is the start of a test's files.
type TestContent struct {
	Input, Answer report.Excerpt
	// Picture is nil for an input that cannot be drawn.
	Picture *problem.Picture
	Figures []problem.Figure
}

// Content gives the start of an input and its answer.
func (p View) Content(input, answer []byte) TestContent {
	content := TestContent{Input: report.NewExcerpt(input), Answer: report.NewExcerpt(answer)}
	if !content.Input.Cut {
		content.Picture, content.Figures = p.Draw(string(input)), p.Figures(string(input))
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
