package app

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
)

const maxProblemIDLength = 40

var (
	validProblemID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	notInProblemID = regexp.MustCompile(`[^a-z0-9_]+`)
	accents        = regexp.MustCompile(`\p{Mn}`)
)

// NewProblem names a problem to add. An empty ID is made from the name, with a number if that is taken.
type NewProblem struct {
	ID, Name string
	Publish  bool
	// Choice is for an upload that holds more than the package.
	Choice bundle.Choice
	// feedback, unless empty, is the level that a package asks for.
	feedback problem.Feedback
}

// chooseID refuses an id that was asked for and cannot be had.
func chooseID(q store.Queries, wanted NewProblem) (string, error) {
	id := strings.ToLower(strings.TrimSpace(wanted.ID))
	if id != "" && (!validProblemID.MatchString(id) || len(id) > maxProblemIDLength) {
		return "", message.New("problem.bad-id", "Limit", maxProblemIDLength)
	}
	base := notInProblemID.ReplaceAllString(accents.ReplaceAllString(norm.NFD.String(strings.ToLower(wanted.Name)), ""), "-")
	base = cmp.Or(id, strings.Trim(base[:min(len(base), maxProblemIDLength-5)], "-_"), "problem")
	for n, candidate := 2, base; ; n, candidate = n+1, base+"-"+strconv.Itoa(n) {
		_, err := q.Problem(candidate)
		if taken, err := found(err); !taken {
			return candidate, err
		} else if id != "" {
			return "", message.New("problem.id-taken", "Name", id)
		}
	}
}

// addProblem stores a whole problem within a transaction, and gives its id.
func (a *App) addProblem(q store.Queries, wanted NewProblem, title string, manifest problem.Manifest, s problem.Statement, change string) (string, error) {
	id, err := chooseID(q, wanted)
	if err = cmp.Or(err, checkManifest(&manifest)); err != nil {
		return "", err
	}
	stored := store.ProblemRow{ID: id, Title: cmp.Or(title, id), Feedback: cmp.Or(wanted.feedback, problem.WithDiagnosis), Published: wanted.Publish, CreatedAt: a.now()}
	if err := errors.Join(q.SaveProblem(stored), q.SaveStatement(id, s, a.now())); err != nil {
		return "", err
	}
	_, err = q.AddVersion(id, manifest, message.New(change), a.now())
	return id, err
}

// CreateProblem adds an empty draft, and returns its id.
func (a *App) CreateProblem(ctx context.Context, actor Actor, wanted NewProblem) (id string, err error) {
	manifest := problem.Manifest{Kind: problem.CustomKind, Limits: problem.Limits{CPUMillis: 2000, MemoryMiB: 512, OutputMiB: 8}}
	wanted.Publish = false
	err = a.change(ctx, actor, func(q store.Queries) (message.Message, error) {
		title, err := checkTitle(wanted.Name)
		if err == nil {
			id, err = a.addProblem(q, wanted, title, manifest, problem.Statement{}, "change.created")
		}
		return message.New("log.problem-added", "Problem", id), err
	})
	return id, err
}

// customProblem is for use cases that change what the built-in problem has fixed.
func (a *App) customProblem(ctx context.Context, actor Actor, id string) (Problem, error) {
	p, err := a.taughtProblem(ctx, actor, id)
	if err == nil && !p.Custom() {
		err = ErrNotFound
	}
	return p, err
}

// Publish shows a draft to students.
func (a *App) Publish(ctx context.Context, actor Actor, id string) error {
	return a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		p, err := a.problemFor(q, actor, id)
		if err != nil || p.Published {
			return entry, err
		}
		if p.TestCount == 0 {
			return entry, message.New("problem.no-tests")
		}
		p.Published = true
		return message.New("log.hidden-false", "Problem", id), q.SaveProblem(p.ProblemRow)
	})
}
