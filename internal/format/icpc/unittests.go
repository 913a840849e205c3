package icpc

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/message"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const unitTestsFolder = "unit_tests"

// writtenUnitTests is problem.UnitTests as judge.yaml has it.
type writtenUnitTests struct {
	Framework string             `yaml:"framework"`
	Visible   patterns           `yaml:"visible,omitempty"`
	Hidden    patterns           `yaml:"hidden,omitempty"`
	Points    map[string]float64 `yaml:"points,omitempty"`
}

// patterns may be written as one, without a list around it.
type patterns []string

func (p *patterns) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*p = patterns{node.Value}
		return nil
	}
	return node.Decode((*[]string)(p))
}

// readUnitTests leaves the manifest with no tests, since the cases can only be learned by running them.
func (r *reader) readUnitTests() error {
	written := r.extras.UnitTests
	switch {
	case written == nil && len(r.under(unitTestsFolder)) > 0 && len(r.under("data")) == 0:
		return message.New("unit.no-framework")
	case written == nil:
		return nil
	case written.Framework == "":
		return message.New("unit.no-framework")
	case r.Manifest.Lab.Function != nil:
		return message.New("unit.and-signature")
	}
	if slices.ContainsFunc(r.paths, func(name string) bool {
		return hasTop(name, "data", "output_validator", "output_validators", "input_validators")
	}) {
		r.Warn("unit.data-ignored")
	}
	files, err := r.labFiles(unitTestsFolder)
	r.Manifest.Lab.UnitTests = &problem.UnitTests{Framework: written.Framework, Files: files, Visible: written.Visible, Hidden: written.Hidden, Points: written.Points}
	return err
}

// unlessUnitTested skips steps that are about inputs and outputs.
func (r *reader) unlessUnitTested(steps ...func() error) func() error {
	return func() (err error) {
		for i := 0; i < len(steps) && err == nil && r.Manifest.Lab.UnitTests == nil; i++ {
			err = cmp.Or(r.ctx.Err(), steps[i]())
		}
		return err
	}
}

func (w *writer) addUnitTests() {
	tests := w.Manifest.Lab.UnitTests
	w.warn("export.unit-tests")
	w.scale = 1
	w.extras.UnitTests = &writtenUnitTests{Framework: tests.Framework, Visible: tests.Visible, Hidden: tests.Hidden, Points: tests.Points}
	w.addFolder(unitTestsFolder, program.Program{Name: unitTestsFolder, Files: tests.Files})
}
