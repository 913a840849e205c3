package authoring

import (
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/judging/catalog"
	"judge/internal/judging/importer"
	"judge/internal/judging/unittest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// NewUnitTests is a change to a problem's unit tests. A source with no files leaves what the problem has.
type NewUnitTests struct {
	Framework string
	Tests     program.Source
	// Reference comes with the tests, since neither can be tried without the other.
	Reference program.Source
}

// SetUnitTests makes the cases of some unit tests the problem's only tests. Cases that it had keep their visibility and
// points. The warnings name the cases that were left out.
func (svc *Service) SetUnitTests(ctx context.Context, actor access.Actor, problemID string, given NewUnitTests) (warnings []message.Message, err error) {
	err = svc.reviseLab(ctx, actor, problemID, func(p problemset.View, m *problem.Manifest) (change message.Message, err error) {
		framework, err := unittest.FindFramework(given.Framework)
		if err != nil {
			return change, err
		}
		var tests problem.UnitTests
		if m.Lab.UnitTests != nil {
			tests = *m.Lab.UnitTests
		}
		if tests.Framework = framework.ID; len(given.Tests.Files) > 0 {
			files, _ := inUTF8(given.Tests)
			stored, err := catalog.Put(svc.files.Put).Program(program.Source{Files: files})
			if tests.Files = stored.Files; err != nil {
				return change, err
			}
		}
		if len(given.Reference.Files) > 0 {
			p.Manifest.Lab, given.Reference.Language = problem.Lab{UnitTests: &tests}, framework.Language
			reference, err := svc.storeProgram(p, NewProgram{Role: Reference, Source: given.Reference})
			if m.Reference = &reference; err != nil {
				return change, err
			}
		}
		earlier := casesOf(*m)
		warnings, err = svc.learnCases(ctx, m, tests)
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID == "unit.hides-nothing" || err == nil && mayReveal(earlier, casesOf(*m)) {
			// What a rule hid has another name now. Showing only the cases that were shown before reveals nothing.
			tests.Visible, tests.Hidden = visibilityRules(earlier)
			warnings, err = svc.learnCases(ctx, m, tests)
			warnings = append(warnings, message.New("unit.new-cases-hidden"))
		}
		return message.New("change.unit-tests", "Framework", framework.Name, "Number", len(m.Tests)), err
	})
	return warnings, err
}

// mayReveal reports whether a case that has become visible may be one that was hidden, under its old name or another.
func mayReveal(before, after []UnitCase) bool {
	lacks := func(cases []UnitCase, visible bool) func(UnitCase) bool {
		names := map[string]bool{}
		for _, c := range cases {
			names[c.Name] = c.Visible == visible
		}
		return func(c UnitCase) bool { return c.Visible == visible && !names[c.Name] }
	}
	return slices.ContainsFunc(before, lacks(after, false)) && slices.ContainsFunc(after, lacks(before, true))
}

// learnCases runs the tests on the reference, if there is one, and lets no other right solution stand in for it.
func (svc *Service) learnCases(ctx context.Context, m *problem.Manifest, tests problem.UnitTests) ([]message.Message, error) {
	if examples := m.Examples; m.Reference != nil {
		m.Examples = nil
		defer func() { m.Examples = examples }()
	}
	return importer.SetUnitTests(ctx, m, tests, svc.tools(), svc.files)
}

// relearnCases follows a change to the reference, or to the files around it. It refuses one that would lose a case.
func (svc *Service) relearnCases(ctx context.Context, m *problem.Manifest) error {
	earlier := m.Tests
	warnings, err := svc.learnCases(ctx, m, *m.Lab.UnitTests)
	lost := testsMissingFrom(m.Tests, earlier, inputOf)
	if err != nil || len(lost) == 0 {
		return err
	}
	var cause string
	if at := slices.IndexFunc(warnings, func(w message.Message) bool { return w.Args["Name"] == lost[0].Name }); at >= 0 {
		cause = warnings[at].Args["Cause"]
	}
	return message.New("lab.cases-lost", "Names", nameList(lost), "Cause", cause)
}
