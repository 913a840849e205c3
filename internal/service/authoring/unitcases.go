package authoring

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/judging/unittest"
	"judge/internal/value/problem"
)

// UnitCase is what an instructor decides of one case of the unit tests.
type UnitCase struct {
	Name    string
	Visible bool
	Points  float64
}

// Cases lists those of the problem's unit tests, in the order of its tests.
func (l Lab) Cases() []UnitCase { return casesOf(l.Problem.Manifest) }

// Cases is empty unless the problem has unit tests.
func (s Suite) Cases() []UnitCase { return casesOf(s.Problem.Manifest) }

func casesOf(m problem.Manifest) (cases []UnitCase) {
	if m.Lab.UnitTests == nil || m.Scoring == nil {
		return nil
	}
	points := map[string]float64{}
	for _, rule := range m.Scoring.Rules {
		points[rule.Group] = rule.Accept
	}
	for _, test := range m.Tests {
		cases = append(cases, UnitCase{Name: test.Name, Visible: test.Sample, Points: points[test.Group]})
	}
	return cases
}

// visibilityRules show the visible cases by their names, and so hide any that is added later.
func visibilityRules(cases []UnitCase) (visible, hidden []string) {
	for _, c := range cases {
		if c.Visible {
			visible = append(visible, c.Name)
		}
	}
	if len(visible) == 0 {
		return nil, []string{"*"}
	}
	return visible, nil
}

// EditCases sets the visibility and points of every case, in the order in which the version that it is based on has them.
// It runs nothing.
func (svc *Service) EditCases(ctx context.Context, actor access.Actor, problemID string, basedOn int, edits []UnitCase) error {
	return svc.revise(ctx, actor, problemID, basedOn, func(_ problemset.View, m *problem.Manifest) (message.Message, error) {
		change, present := message.New("change.cases"), casesOf(*m)
		if len(present) == 0 || len(edits) != len(present) {
			return change, message.New("problem.changed-meanwhile")
		}
		edits = slices.Clone(edits)
		for i := range edits {
			edits[i].Name = present[i].Name
		}
		if slices.Equal(edits, present) {
			// A package's own rules may be wider than names, so a form that was not changed must not replace them.
			return change, nil
		}
		return change, svc.arrangeCases(m, edits)
	})
}

// arrangeCases writes the unit tests' rules so that the cases come out as wanted. One case's name can also match another
// case, which then gets rules of its own.
func (svc *Service) arrangeCases(m *problem.Manifest, wanted []UnitCase) error {
	var learned unittest.Learned
	tests, byName := *m.Lab.UnitTests, map[string]UnitCase{}
	m.Lab.UnitTests, tests.Points = &tests, nil
	tests.Visible, tests.Hidden = visibilityRules(wanted)
	price := func(c UnitCase) {
		if tests.Points == nil {
			tests.Points = map[string]float64{}
		}
		tests.Points[c.Name] = c.Points
	}
	for i, test := range m.Tests {
		id, err := svc.files.Read(test.Input)
		if err != nil {
			return err
		}
		learned.Cases = append(learned.Cases, unittest.Case{ID: string(id), Name: test.Name, File: test.Note})
		if byName[test.Name] = wanted[i]; wanted[i].Points != 1 {
			price(wanted[i])
		}
	}
	var astray []UnitCase
	for range 2 {
		for _, c := range astray {
			if price(byName[c.Name]); !byName[c.Name].Visible {
				tests.Hidden = append(tests.Hidden, c.Name)
			}
		}
		if err := unittest.CheckRules(tests); err != nil {
			return err
		}
		if _, err := unittest.Arrange(m, learned, svc.files.Put); err != nil {
			return err
		}
		if astray = slices.DeleteFunc(casesOf(*m), func(c UnitCase) bool { return c == byName[c.Name] }); len(astray) == 0 {
			return nil
		}
	}
	return message.New("lab.cases-alike", "Name", astray[0].Name)
}
