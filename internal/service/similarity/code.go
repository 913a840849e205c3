package similarity

import (
	"context"
	"fmt"

	"judge/internal/base/blob"
	"judge/internal/core/store"
	"judge/internal/format/signature"
	"judge/internal/judging/function"
	"judge/internal/judging/winnow"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// givenCode is all that any of the classes was given in the languages. It comes from every version up to the class's last
// submission: students may have started from an old one, and a later one may give away what they had to write.
func (svc *Service) givenCode(ctx context.Context, classes []store.ComparedClass, languages []string) (given []winnow.Code, err error) {
	var programs []program.Code
	for _, class := range classes {
		labs, err := svc.db.Read(ctx).LabsUntil(class.ProblemID, class.LastAt)
		for i := 0; i < len(labs) && err == nil; i++ {
			var more []program.Code
			more, err = svc.givenPrograms(labs[i], languages)
			programs = append(programs, more...)
		}
		if err != nil {
			return nil, err
		}
	}
	// Most versions and terms have the same files.
	seen := map[string]bool{}
	for _, p := range programs {
		if key := fmt.Sprint(p.Describe()); !seen[key] {
			source, err := p.Load(ctx)
			if err != nil {
				return nil, fmt.Errorf("read the starter code: %w", err)
			}
			seen[key], given = true, append(given, winnow.TokeniseSource(source))
		}
	}
	return given, nil
}

// givenPrograms are a lab's starter files, its included files, and the starters that are made from its signature.
func (svc *Service) givenPrograms(lab problem.Lab, languages []string) (programs []program.Code, err error) {
	for _, language := range languages {
		for _, files := range [][]blob.File{lab.Starter.For(language), lab.Included.For(language)} {
			programs = append(programs, program.Program{Language: language, Files: files}.In(svc.files))
		}
	}
	if lab.Function == nil {
		return programs, nil
	}
	parsed, err := signature.Parse(lab.Function.Signature)
	if err != nil {
		return nil, err
	}
	for _, language := range languages {
		programs = append(programs, function.Starter(parsed, language))
	}
	return programs, nil
}
