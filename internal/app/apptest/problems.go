package apptest

import (
	"judge/internal/core/access"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
)

// EchoProblem adds a draft with one test, whose answer is its input, and returns its id.
func (j *Judge) EchoProblem(title string) string {
	ctx := j.t.Context()
	id := Must(j.Authoring.CreateProblem(ctx, access.Operator, authoring.NewProblem{Name: title}))
	Must(j.Authoring.AddTest(ctx, access.Operator, id, authoring.NewTest{}, bundle.TextUpload("", "1\n"), new(bundle.TextUpload("", "1\n"))))
	return id
}
