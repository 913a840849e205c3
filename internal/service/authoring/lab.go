package authoring

import (
	"context"
	"errors"
	"maps"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/judging/importer"
	"judge/internal/judging/unittest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Lab is what a problem's students hand in, and the files that come with that.
type Lab struct {
	Problem problemset.View
	// Starter and Included have a set for each language that has files.
	Starter, Included []FileSet
	// UnitTests has no files for a problem with none.
	UnitTests program.Source
}

// Lab reads a problem's lab, with the content of its files.
func (svc *Service) Lab(ctx context.Context, actor access.Actor, problemID string) (lab Lab, err error) {
	if lab.Problem, err = svc.labProblem(ctx, actor, problemID); err != nil {
		return lab, err
	}
	stored := lab.Problem.Manifest.Lab
	if lab.Starter, err = svc.fileSets(stored.Starter); err != nil {
		return lab, err
	}
	if stored.UnitTests != nil {
		framework, _ := unittest.FindFramework(stored.UnitTests.Framework) // Files of an unknown one are shown uncoloured.
		lab.UnitTests.Language = framework.Language
		if lab.UnitTests.Files, err = svc.readFiles(stored.UnitTests.Files); err != nil {
			return lab, err
		}
	}
	lab.Included, err = svc.fileSets(stored.Included)
	return lab, err
}

func (svc *Service) labProblem(ctx context.Context, actor access.Actor, problemID string) (problemset.View, error) {
	p, err := svc.problems.ForOwner(ctx, actor, problemID)
	if err == nil && !p.Custom() {
		err = message.New("lab.built-in")
	}
	return p, err
}

// reviseLab is revisePrograms for a change to the lab, whose maps edit may change.
func (svc *Service) reviseLab(ctx context.Context, actor access.Actor, problemID string, edit func(problemset.View, *problem.Manifest) (message.Message, error)) error {
	if _, err := svc.labProblem(ctx, actor, problemID); err != nil {
		return err
	}
	return svc.revisePrograms(ctx, actor, problemID, func(programs Programs, m *problem.Manifest) (message.Message, error) {
		m.Lab.Starter, m.Lab.Included = maps.Clone(m.Lab.Starter), maps.Clone(m.Lab.Included)
		return edit(programs.Problem, m)
	})
}

// SetSignature has students write the functions or the class that the text describes or, if it is blank, whole programs.
// A problem that had unit tests loses them, and so all of its tests.
func (svc *Service) SetSignature(ctx context.Context, actor access.Actor, problemID, text string) error {
	return svc.reviseLab(ctx, actor, problemID, func(p problemset.View, m *problem.Manifest) (message.Message, error) {
		if m.Lab.UnitTests != nil && p.NeedsTests() {
			return message.Message{}, message.New("lab.hide-first")
		}
		if m.Lab.UnitTests != nil {
			m.Lab.UnitTests, m.Tests, m.Groups, m.Scoring = nil, nil, nil, nil
		}
		if err := importer.SetSignature(ctx, m, svc.files, text); err != nil {
			return message.Message{}, err
		}
		change := message.New("change.whole-program")
		if m.Lab.Function != nil {
			change = message.New("change.signature", "Signature", shorttext.Brief([]byte(m.Lab.Function.Signature)))
		}
		return change, svc.checkLab(ctx, p.Manifest, m)
	})
}

// checkLab refuses a change under which the reference solution no longer compiles, or fails a test. The cases of unit
// tests are learned again.
func (svc *Service) checkLab(ctx context.Context, earlier problem.Manifest, m *problem.Manifest) (err error) {
	switch {
	case earlier.VerdictKey() == m.VerdictKey():
	case m.Lab.UnitTests != nil:
		return svc.relearnCases(ctx, m)
	case m.Reference != nil:
		if err = svc.checkCompiles(ctx, *m.Reference, *m); err == nil {
			err = svc.checkReference(ctx, *m, "lab.reference-fails")
		}
	}
	if refusal, refused := errors.AsType[message.Message](err); refused {
		return message.New("lab.breaks-reference", "Cause", refusal)
	}
	return err
}
