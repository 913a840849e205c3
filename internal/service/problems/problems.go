package problems

import (
	"context"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// Find gives a problem that the actor may see.
func (svc *Service) Find(ctx context.Context, actor access.Actor, id string) (problemset.View, error) {
	return svc.problems.ForMember(ctx, actor, id)
}

// Listed is a problem's outline.
type Listed struct{ store.ProblemRow }

// Name is the problem's title.
func (l Listed) Name() message.Message { return problemset.Title(l.Title) }

// List gives the problems that the actor may see.
func (svc *Service) List(ctx context.Context, actor access.Actor) ([]Listed, error) {
	problems, err := svc.problems.Visible(svc.db.ReadAs(ctx, actor), actor)
	listed := make([]Listed, len(problems))
	for i, p := range problems {
		listed[i].ProblemRow = p
	}
	return listed, err
}

// Samples gives the tests that anyone who can see the problem may read. An interactive problem's files are
// its interactor's secret, so its statement has dialogues instead. A case of unit tests has only its id for an input.
func (svc *Service) Samples(p problemset.View) ([]problemset.TestContent, error) {
	var samples []problemset.TestContent
	for _, test := range p.Manifest.Tests {
		if !test.Sample || p.Interactive() || p.Manifest.Lab.UnitTests != nil {
			continue
		}
		for _, shown := range test.Shown {
			if strings.HasPrefix(shown.Path, ".in") {
				test.Input = shown.Hash
			} else {
				test.Answer = shown.Hash
			}
		}
		content, err := p.StoredContent(svc.files, test)
		if err != nil {
			return nil, err
		}
		samples = append(samples, content)
	}
	return samples, nil
}
