package problems

import (
	"context"

	"judge/internal/core/problemset"
	"judge/internal/format/signature"
	"judge/internal/judging/function"
	"judge/internal/value/program"
)

// Starter gives the code that a student starts from in a language. It has no files if the problem offers none.
func (svc *Service) Starter(p problemset.View, language string) (program.Source, error) {
	lab := p.Manifest.Lab
	starter, err := program.Program{Language: language, Files: lab.Starter.For(language)}.In(svc.files).Load(context.Background())
	if err != nil || lab.Function == nil || lab.Starter.Own(language) != nil {
		return starter, err
	}
	s, err := signature.Parse(lab.Function.Signature)
	if err != nil {
		return starter, err
	}
	made := function.Starter(s, language)
	made.Files = append(made.Files, starter.Files...)
	return made, nil
}
