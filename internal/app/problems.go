package app

import (
	"context"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// Problem is a problem as it stands now. It holds no hidden test.
type Problem struct {
	store.ProblemRow
	Limits    problem.Limits
	Groups    []problem.Group
	TestCount int
	// Drawer is nil for a problem with no pictures.
	Drawer problem.Drawer
	// Families is empty for a problem that generates no inputs.
	Families []problem.Family
	// Solvable means that the problem can answer inputs other than its tests.
	Solvable bool

	// languages are the only ones allowed, unless there are none.
	languages []string
	manifest  problem.Manifest
	task      problem.Problem
}

// ProblemTitle words a stored title, which is empty for the built-in problem.
func ProblemTitle(stored string) message.Message {
	if stored == "" {
		return message.New("expansion.title")
	}
	return message.New("text", "Text", stored)
}

// Name is the problem's title.
func (p Problem) Name() message.Message { return ProblemTitle(p.Title) }

// Custom is false for the built-in problem, whose statement and programs cannot be changed.
func (p Problem) Custom() bool { return p.manifest.Kind == problem.CustomKind }

// Interactive reports whether programs talk to an interactor.
func (p Problem) Interactive() bool { return p.manifest.Checking.Interactive }

// PackageScoring reports whether the score follows a package's rules rather than plain groups.
func (p Problem) PackageScoring() bool { return p.manifest.Scoring != nil }

// Draw is nil for an input that cannot be drawn.
func (p Problem) Draw(input string) *problem.Picture {
	if p.Drawer == nil || input == "" {
		return nil
	}
	return p.Drawer.Draw([]byte(input))
}

// Describe gives an input's size in a few words. The problem must have a Drawer.
func (p Problem) Describe(input string) message.Message { return p.Drawer.Describe([]byte(input)) }

// Problem finds one that the actor may see.
func (a *App) Problem(ctx context.Context, actor Actor, id string) (Problem, error) {
	return a.problemFor(a.store.Read(ctx), actor, id)
}

func (a *App) problemFor(q store.Queries, actor Actor, id string) (Problem, error) {
	if err := actor.mustBeSignedIn(); err != nil {
		return Problem{}, err
	}
	stored, err := q.Problem(id)
	if err != nil {
		return Problem{}, err
	}
	s, err := readSyllabus(q)
	if err != nil {
		return Problem{}, err
	}
	if !s.shows(actor, stored, a.now()) {
		return Problem{}, ErrNotFound
	}
	p := Problem{ProblemRow: stored}
	if assignment := s.holding(id); assignment != nil && !actor.SeesAll() {
		p.languages = assignment.Languages
	}
	current, err := a.open(q, stored)
	if err != nil {
		return Problem{}, err
	}
	p.manifest, p.task = current.manifest, current.task
	p.Limits, p.Groups, p.TestCount = p.manifest.Limits, p.manifest.Groups, len(p.manifest.Tests)
	p.Drawer, _ = p.task.(problem.Drawer)
	_, p.Solvable = p.task.(problem.Solver)
	if generator, ok := p.task.(problem.Generator); ok {
		p.Families = generator.Families()
	}
	return p, nil
}

// staffProblem is for use cases that show hidden tests or others' work.
func (a *App) staffProblem(ctx context.Context, actor Actor, id string) (Problem, error) {
	if err := actor.mustSeeAll(); err != nil {
		return Problem{}, err
	}
	return a.Problem(ctx, actor, id)
}

// taughtProblem is for use cases that change something.
func (a *App) taughtProblem(ctx context.Context, actor Actor, id string) (Problem, error) {
	if err := actor.mustTeach(); err != nil {
		return Problem{}, err
	}
	return a.Problem(ctx, actor, id)
}

// LanguagesFor lists those in which the problem can be submitted.
func (a *App) LanguagesFor(p Problem) program.Languages {
	return slices.DeleteFunc(a.Languages().Offered(), func(l program.Language) bool { return len(p.languages) > 0 && !slices.Contains(p.languages, l.ID) })
}

func (a *App) visibleProblems(q store.Queries, actor Actor) ([]store.ProblemRow, error) {
	if err := actor.mustBeSignedIn(); err != nil {
		return nil, err
	}
	s, err := readSyllabus(q)
	if err != nil {
		return nil, err
	}
	stored, err := q.Problems()
	return slices.DeleteFunc(stored, func(p store.ProblemRow) bool { return !s.shows(actor, p, a.now()) }), err
}

// ListedProblem is a problem's outline.
type ListedProblem struct{ store.ProblemRow }

// Name is the problem's title.
func (l ListedProblem) Name() message.Message { return ProblemTitle(l.Title) }

// Problems lists those that the actor may see.
func (a *App) Problems(ctx context.Context, actor Actor) ([]ListedProblem, error) {
	problems, err := a.visibleProblems(a.store.Read(ctx), actor)
	listed := make([]ListedProblem, len(problems))
	for i, p := range problems {
		listed[i].ProblemRow = p
	}
	return listed, err
}

// TestContent is the start of a test's files.
type TestContent struct {
	Input, Answer report.Excerpt
	// Picture is nil for an input that cannot be drawn.
	Picture *problem.Picture
}

func (p Problem) content(input, answer []byte) TestContent {
	content := TestContent{Input: report.NewExcerpt(input), Answer: report.NewExcerpt(answer)}
	if !content.Input.Cut {
		content.Picture = p.Draw(string(input))
	}
	return content
}

func (a *App) storedContent(p Problem, test problem.ManifestTest) (TestContent, error) {
	input, err := a.files.Head(test.Input, report.MaxExcerptBytes+1)
	if err != nil {
		return TestContent{}, err
	}
	answer, err := a.files.Head(test.Answer, report.MaxExcerptBytes+1)
	return p.content(input, answer), err
}

// Samples gives the tests that anyone who can see the problem may read. An interactive problem's files are
// its interactor's secret, so its statement has dialogues instead.
func (a *App) Samples(p Problem) ([]TestContent, error) {
	var samples []TestContent
	for _, test := range p.manifest.Tests {
		if !test.Sample || p.Interactive() {
			continue
		}
		for _, shown := range test.Shown {
			if strings.HasPrefix(shown.Path, ".in") {
				test.Input = shown.Hash
			} else {
				test.Answer = shown.Hash
			}
		}
		content, err := a.storedContent(p, test)
		if err != nil {
			return nil, err
		}
		samples = append(samples, content)
	}
	return samples, nil
}
