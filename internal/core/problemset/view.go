package problemset

import (
	"encoding/json"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/custom"
	"judge/internal/judging/expansion"
	"judge/internal/value/problem"
)

// View is a problem as one actor finds it now.
type View struct {
	store.ProblemRow
	Limits    problem.Limits
	Groups    []problem.Group
	TestCount int
	// Drawer is nil for a problem with no pictures.
	Drawer problem.Drawer
	// Families is empty for a problem that generates no inputs.
	Families []problem.Family
	// Solvable means that the problem can answer inputs other than its tests. An interactive one has no answers to give.
	Solvable bool
	// Assignment is the one that the actor's submission would count for, or nil for practice. It is ForEveryone.
	Assignment *store.Assignment

	// HeldUntil is set while an exam lowers the actor's Feedback to verdicts, and says when the rest is released.
	HeldUntil time.Time

	// Manifest and Task are the current version, hidden tests included. They are shared, and must not be changed.
	Manifest problem.Manifest
	Task     problem.Problem

	actor    access.Actor
	syllabus Syllabus
	now      time.Time
	// usualFeedback is the problem's own, outside the hold.
	usualFeedback problem.Feedback
	hold          hold
}

func newView(row store.ProblemRow, manifest problem.Manifest, task problem.Problem) View {
	p := View{ProblemRow: row, Manifest: manifest, Task: task, Limits: manifest.Limits, Groups: manifest.Groups, TestCount: len(manifest.Tests)}
	p.Drawer, _ = task.(problem.Drawer)
	_, solves := task.(problem.Solver)
	p.Solvable = solves && !p.Interactive()
	if generator, ok := task.(problem.Generator); ok {
		p.Families = generator.Families()
	}
	return p
}

// InAssignment gives the view with its Assignment chosen as Syllabus.AssignmentFor does.
func (p View) InAssignment(id string) (_ View, err error) {
	if p.Assignment, err = p.syllabus.AssignmentFor(p.actor, p.ID, id, p.now); p.Assignment != nil {
		p.Assignment = new(p.Assignment.ForEveryone())
	}
	return p, err
}

// AssignmentID is that of the Assignment, or store.Practice.
func (p View) AssignmentID() string {
	if p.Assignment == nil {
		return store.Practice
	}
	return p.Assignment.ID
}

// Assignments lists all that the actor can choose among, by deadline, each ForEveryone.
func (p View) Assignments() []store.Assignment {
	assignments := p.syllabus.shownWithProblem(p.actor, p.ID, p.now)
	for i := range assignments {
		assignments[i] = assignments[i].ForEveryone()
	}
	return assignments
}

// ForWorkFrom gives the view with the Feedback for a program that was sent at a time. An exam holds none from before it.
func (p View) ForWorkFrom(sent time.Time) View {
	if p.Feedback, p.HeldUntil = p.usualFeedback, (time.Time{}); !p.hold.until.IsZero() && !sent.Before(p.hold.since) {
		p.Feedback, p.HeldUntil = problem.VerdictOnly, p.hold.until
	}
	return p
}

// Sitting is Syllabus.CurrentSitting for the actor.
func (p View) Sitting() store.Sitting { return p.syllabus.CurrentSitting(p.actor, p.now) }

// Closes reports whether an exam that the actor is sitting closes one of their submissions.
func (p View) Closes(submission store.Submission) bool {
	sitting := p.Sitting()
	return sitting.AssignmentID != "" && (submission.AssignmentID != sitting.AssignmentID || submission.ReceivedAt.Before(sitting.FirstStarted))
}

// AssignmentTitleOf is Syllabus.TitleAmongSeveral for a submission to this problem.
func (p View) AssignmentTitleOf(submission store.Submission) string {
	return p.syllabus.TitleAmongSeveral(p.actor, submission, p.now)
}

// Title gives a stored title as a message. The built-in problem stores none, since its title is translated.
func Title(stored string) message.Message {
	if stored == "" {
		return message.New("expansion.title")
	}
	return message.New("text", "Text", stored)
}

// Name is the problem's title.
func (p View) Name() message.Message { return Title(p.Title) }

// Custom is false for the built-in problem, whose statement and programs cannot be changed.
func (p View) Custom() bool { return p.Manifest.Kind == problem.CustomKind }

// Interactive reports whether programs talk to an interactor.
func (p View) Interactive() bool { return p.Manifest.Checking.Interactive }

// PackageScoring reports whether the score follows a package's rules rather than plain groups.
func (p View) PackageScoring() bool { return p.Manifest.Scoring != nil }

// Draw is nil for an input that cannot be drawn.
func (p View) Draw(input string) *problem.Picture {
	if p.Drawer == nil || input == "" {
		return nil
	}
	return p.Drawer.Draw([]byte(input))
}

// Figures are the grids, trees and graphs in an input. There are none unless the problem is an Illustrator.
func (p View) Figures(input string) []problem.Figure {
	illustrator, ok := p.Task.(problem.Illustrator)
	if !ok || input == "" {
		return nil
	}
	return illustrator.Figures([]byte(input))
}

// Describe gives an input's size in a few words. The problem must have a Drawer.
func (p View) Describe(input string) message.Message { return p.Drawer.Describe([]byte(input)) }

// AnswerSource is one of the things that decide whether a test's files are right.
type AnswerSource struct {
	// LabelID names it in the catalogue. Identity changes whenever it does.
	LabelID, Identity string
}

// AnswerSources lists what decides, in the current version, whether a test's files are right.
func (p View) AnswerSources() []AnswerSource {
	identity := func(part any) string {
		encoded, _ := json.Marshal(part) // It was decoded from JSON.
		return string(encoded)
	}
	m := p.Manifest
	return []AnswerSource{
		{"duty.reference", identity(m.Reference)}, {"duty.validator", identity(m.Validators)}, {"programs.comparison", identity(m.Checking)},
		{"tab.format", m.Format.Accepted()},
	}
}

// SuiteFamilies are those from which a whole suite can be proposed. Varied samples make none, the built-in problem
// has its own, and each test needs an answer.
func (p View) SuiteFamilies() []problem.Family {
	return slices.DeleteFunc(slices.Clone(p.Families), func(f problem.Family) bool { return !p.Custom() || !p.Solvable || f.Name == custom.VariedFamily })
}

// NeedsTests reports whether a version with no test is refused.
func (p View) NeedsTests() bool { return p.PublishedAnywhere || !p.Custom() }

// CheckTitle tidies a problem's title, and refuses one that is empty or too long.
func CheckTitle(title string) (string, error) {
	title, err := shorttext.OneLine(title, "name", problem.MaxNameLength)
	if err == nil && title == "" {
		err = message.New("problem.no-title")
	}
	return title, err
}

// Statement reads the problem's current statement. The built-in problem's comes with the judge.
func (p View) Statement(q store.Queries) (s problem.Statement, err error) {
	if p.Custom() {
		return q.Statement(p.ID)
	}
	for _, locale := range message.Locales() {
		s.Texts = append(s.Texts, problem.StatementText{Language: string(locale), Format: problem.Markdown, Source: expansion.Statement(locale)})
	}
	return s, nil
}

// MaxPoints bounds the points of a group of tests, of a problem in an assignment, and of an override.
const MaxPoints = 10_000
