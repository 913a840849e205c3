package authoring

import (
	"context"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/value/problem"
)

// TestEdit is the new state of the test that had the given number.
type TestEdit struct {
	Number            int
	Name, Note, Group string
	Sample, Retire    bool
	// Position orders the tests. One that is moved onto another's position goes to the side that it was moving toward.
	Position float64
}

// EditTests applies one edit for each test of the version that it is based on.
func (svc *Service) EditTests(ctx context.Context, actor access.Actor, problemID string, basedOn int, edits []TestEdit) error {
	return svc.revise(ctx, actor, problemID, basedOn, func(p problemset.View, manifest *problem.Manifest) (message.Message, error) {
		if manifest.Lab.UnitTests != nil {
			return message.Message{}, errCasesOnly
		}
		complete := len(edits) == p.TestCount
		for i, edit := range edits {
			complete = complete && edit.Number == i+1
		}
		if !complete {
			return message.Message{}, message.New("problem.changed-meanwhile")
		}
		manifest.Tests = nil
		var retired []string
		for _, edit := range slices.SortedStableFunc(slices.Values(edits), byPosition) {
			test := p.Manifest.Tests[edit.Number-1]
			if edit.Retire {
				retired = append(retired, test.Name)
				continue
			}
			test.Name, test.Note, test.Group, test.Sample = edit.Name, edit.Note, edit.Group, edit.Sample
			manifest.Tests = append(manifest.Tests, test)
		}
		if len(retired) > 0 {
			return message.New("change.tests-retired", "Count", len(retired), "Names", shorttext.Brief([]byte(strings.Join(retired, ", ")))), nil
		}
		return message.New("change.tests-edited"), nil
	})
}

func byPosition(a, b TestEdit) int {
	key := func(e TestEdit) []float64 { return []float64{e.Position, e.Position - float64(e.Number)} }
	return slices.Compare(key(a), key(b))
}
