package problems

import (
	"context"

	"judge/internal/core/problemset"
	"judge/internal/value/program"
)

// Starter gives the code that a student starts from in a language. It has no files if the problem offers none.
func (svc *Service) Starter(p problemset.View, language string) (program.Source, error) {
	return program.Program{Language: language, Files: p.Manifest.Lab.Starter.For(language)}.In(svc.files).Load(context.Background())
}
