package similarity

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/core/store"
	"judge/internal/format/signature"
	"judge/internal/judging/function"
	"judge/internal/judging/winnow"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// readGiven is all that any of the classes was given in the languages. It comes from every version up to the class's last
// submission, since students may have started from an old one. A later version may give away what they had to write, so
// of those only the course's own starter at the check counts: it may be a skeleton that was handed out some other way.
func (svc *Service) readGiven(ctx context.Context, summary store.SimilaritySummary, languages []string) (given givenCode, err error) {
	q := svc.db.Read(ctx)
	given = givenCode{seen: map[string]bool{}, GivenCode: store.GivenCode{Version: summary.Given.Version}}
	add := func(labs ...problem.Lab) (paths []string, err error) {
		for _, lab := range labs {
			programs, err := svc.givenPrograms(lab, languages)
			more, addErr := given.add(ctx, programs)
			if err := cmp.Or(err, addErr); err != nil {
				return nil, fmt.Errorf("read the starter code: %w", err)
			}
			paths = append(paths, more...)
		}
		slices.Sort(paths)
		return slices.Compact(paths), nil
	}
	for i, class := range summary.Classes {
		labs, labsErr := q.LabsUntil(class.ProblemID, class.LastAt)
		paths, err := add(labs...)
		if err := cmp.Or(labsErr, err); err != nil {
			return given, err
		}
		if i > 0 {
			given.Elsewhere = given.Elsewhere || len(paths) > 0
			continue
		}
		current, currentErr := q.Manifest(class.ProblemID, given.Version)
		given.Files = paths
		given.Late, err = add(problem.Lab{Starter: current.Lab.Starter, Function: current.Lab.Function})
		if err := cmp.Or(currentErr, err); err != nil {
			return given, err
		}
	}
	return given, nil
}

// givenCode is tokenised, and described for the result.
type givenCode struct {
	store.GivenCode
	codes []winnow.Code
	// seen has the files that are in codes. Most versions and terms have the same.
	seen map[string]bool
}

// add gives the paths of the files that are new.
func (g *givenCode) add(ctx context.Context, programs []program.Code) (paths []string, err error) {
	for _, p := range programs {
		described, known := p.Describe(), len(paths)
		for _, file := range described.Files {
			if key := fmt.Sprint(described.Language, file); !g.seen[key] {
				g.seen[key], paths = true, append(paths, file.Path)
			}
		}
		if len(paths) > known {
			source, err := p.Load(ctx)
			if err != nil {
				return nil, err
			}
			g.codes = append(g.codes, winnow.TokeniseSource(source))
		}
	}
	return paths, nil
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
