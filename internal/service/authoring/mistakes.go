package authoring

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/explanations"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// WrongSolutions are the known solutions of a problem that can stand for a mistake.
type WrongSolutions struct {
	Problem        problemset.View
	Named, Unnamed []problem.Example
}

// Wording is a mistake's name and hint, as typed.
type Wording struct{ Name, Hint string }

func (w Wording) check() (mistake problem.NamedMistake, err error) {
	if mistake.Name, err = problem.CheckMistakeName(w.Name); err == nil {
		mistake.Hint, err = problem.CheckHint(w.Hint)
	}
	return mistake, err
}

func canBeNamed(e problem.Example) bool { return e.Named() || !e.Expected.Right() && !e.OnlySlow() }

// wrongSolutionAt is the index of the example with the path, or -1 if there is none or it cannot be named.
func wrongSolutionAt(m problem.Manifest, examplePath string) int {
	return slices.IndexFunc(m.Examples, func(e problem.Example) bool { return e.Path() == examplePath && canBeNamed(e) })
}

// WrongSolutions lists a problem's named mistakes, and the solutions that could become ones.
func (svc *Service) WrongSolutions(ctx context.Context, actor access.Actor, problemID string) (w WrongSolutions, err error) {
	if w.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return w, err
	}
	w.Named = w.Problem.Manifest.NamedExamples()
	w.Unnamed = slices.DeleteFunc(slices.Clone(w.Problem.Manifest.Examples), func(e problem.Example) bool { return e.Named() || !canBeNamed(e) })
	return w, nil
}

// WrongSolution is one of WrongSolutions, with its source.
type WrongSolution struct {
	Problem problemset.View
	problem.Example
	Source program.Source
}

// WrongSolution finds one by its path, for an instructor who may name it.
func (svc *Service) WrongSolution(ctx context.Context, actor access.Actor, problemID, examplePath string) (w WrongSolution, err error) {
	if w.Problem, err = svc.problems.ForOwner(ctx, actor, problemID); err != nil {
		return w, err
	}
	at := wrongSolutionAt(w.Problem.Manifest, examplePath)
	if at < 0 {
		return w, store.ErrNotFound
	}
	w.Example = w.Problem.Manifest.Examples[at]
	w.Source, err = svc.sourceOf(w.Program)
	return w, err
}

func solutionGone(examplePath string) error {
	return message.New("program.gone", "Name", shorttext.Brief([]byte(examplePath)))
}

// NameMistake gives a wrong solution a name and a hint, or changes them.
func (svc *Service) NameMistake(ctx context.Context, actor access.Actor, problemID, examplePath string, wording Wording) error {
	return svc.revise(ctx, actor, problemID, 0, func(_ problemset.View, m *problem.Manifest) (change message.Message, err error) {
		at := wrongSolutionAt(*m, examplePath)
		if at < 0 {
			return change, solutionGone(examplePath)
		}
		mistake, err := wording.check()
		if err != nil {
			return change, err
		}
		if mistake.ID = m.Examples[at].Mistake.ID; mistake.ID != "" {
			change = message.New("change.mistake-reworded", "Name", mistake.Name)
		} else {
			change, mistake.ID = message.New("change.mistake-named", "Name", mistake.Name), unusedMistakeID(*m, mistake.Name)
		}
		m.Examples[at].Mistake = mistake
		return change, nil
	})
}

// RemoveMistake takes the name and hint from a wrong solution. With withSolution, it removes the solution too.
func (svc *Service) RemoveMistake(ctx context.Context, actor access.Actor, problemID, examplePath string, withSolution bool) error {
	return svc.revise(ctx, actor, problemID, 0, func(_ problemset.View, m *problem.Manifest) (message.Message, error) {
		at := wrongSolutionAt(*m, examplePath)
		if at < 0 {
			return message.Message{}, solutionGone(examplePath)
		}
		change := message.New("change.program-removed", "Name", examplePath)
		if m.Examples[at].Named() {
			change = message.New("change.mistake-removed", "Name", m.Examples[at].Mistake.Name)
		}
		if m.Examples[at].Mistake = (problem.NamedMistake{}); withSolution {
			m.Examples = slices.Delete(m.Examples, at, at+1)
		}
		return change, nil
	})
}

// NameGroup makes a submission's program a known wrong solution with a name and a hint. Every program that behaves like
// it gets them, whether it was submitted earlier or later.
func (svc *Service) NameGroup(ctx context.Context, actor access.Actor, problemID, submissionID string, wording Wording) error {
	var model explanations.Failure
	edit := func(p problemset.View, m *problem.Manifest) (change message.Message, err error) {
		mistake, err := wording.check()
		if err != nil {
			return change, err
		}
		q := svc.db.ReadAs(ctx, actor)
		s, err := q.Submission(submissionID)
		if err != nil || s.ProblemID != p.ID {
			return change, cmp.Or(err, store.ErrNotFound)
		}
		if model, err = failureToName(q, s); err != nil {
			return change, err
		}
		if len(m.Examples) >= maxExamples {
			return change, message.New("program.bad-duty", "Limit", maxExamples)
		}
		mistake.ID = unusedMistakeID(*m, mistake.Name)
		example, err := svc.exampleFrom(q, s, *m, mistake)
		m.Examples = append(m.Examples, example)
		return message.New("change.mistake-named", "Name", mistake.Name), err
	}
	return svc.applyRevision(ctx, actor, problemID, revision{edit: edit, model: func() *explanations.Failure { return &model }})
}

// failureToName refuses a submission that has a named mistake or is about to get one, that may not be wrong any more, or
// whose like would not be recognised.
func failureToName(q store.CourseQueries, s store.Submission) (f explanations.Failure, err error) {
	h, err := explanations.ReadHistory(q, s.ProblemID)
	if err == nil {
		f, err = h.FailureOf(s.Grading)
	}
	switch e := f.Explanation; {
	case err != nil:
	case report.IsNamedKey(s.Grading.Diagnosis):
		err = message.New("mistakes.group-named")
	case e == nil || !e.Behaviour.CanBeNamed():
		err = message.New("mistakes.group-changed")
	case f.Explaining:
		err = message.New("mistakes.group-pending")
	case !f.StandsIn(h.Current):
		err = message.New("mistakes.group-outdated")
	}
	return f, err
}

// exampleFrom stores a submission's program under the mistake's id, since the student's own file name may tell who they are.
func (svc *Service) exampleFrom(q store.CourseQueries, s store.Submission, m problem.Manifest, mistake problem.NamedMistake) (problem.Example, error) {
	example := problem.Example{Folder: problem.WrongFolder, Mistake: mistake}
	if s.Grading.Verdict == problem.RuntimeError {
		example.Folder = problem.CrashFolder
	}
	example.Expected, _ = problem.FolderExpectation(example.Folder)
	source, err := q.Source(s.SourceID)
	if err != nil {
		return example, err
	}
	extension := cmp.Or(cmp.Or(svc.runners.Languages().Find(source.Language).Extensions...), path.Ext(source.Main().Path))
	name := unusedProgramName(listPrograms(m), mistake.ID+extension)
	switch {
	case len(source.Files) > 1:
		// The files refer to each other by their names, so only their folder is named after the mistake.
		name = unusedProgramName(listPrograms(m), mistake.ID)
	case m.Lab.Graded() != nil && source.Main().Path != "":
		// What the problem builds around a solution may refer to it by its name.
	case extension == ".java":
		// Other judges take a Java file's name for its class's.
		source = source.WithMainPath("Main.java")
	default:
		source = source.WithMainPath(name)
	}
	example.Program, err = catalog.Put(svc.files.Put).Program(source)
	example.Name = name
	return example, err
}

var (
	notInID   = regexp.MustCompile(`[^a-z0-9]+`)
	latinWord = regexp.MustCompile(`[a-z]{2}`)
)

// unusedMistakeID makes an id from a name's Latin letters and digits. It avoids the judge's own ids too, so that a script
// that reads reports cannot confuse them.
func unusedMistakeID(m problem.Manifest, name string) string {
	const longest = 40
	stem := notInID.ReplaceAllString(strings.ToLower(name), "-")
	if stem = strings.Trim(stem[:min(len(stem), longest)], "-"); !latinWord.MatchString(stem) {
		stem = "mistake"
	}
	for id, n := stem, 2; ; id, n = fmt.Sprint(stem, "-", n), n+1 {
		if _, taken := m.MistakeWithID(id); !taken && report.IsNamedKey(report.KeyFor(id)) {
			return id
		}
	}
}
