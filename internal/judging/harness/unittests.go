package harness

import (
	"context"

	"judge/internal/judging/unittest"
	"judge/internal/value/program"
)

// Framework implements program.UnitTested. One that this judge does not know is asked for in any language, so that its
// absence is the judge's error and not the student's.
func (h harness) Framework(language string) string {
	tests := h.manifest.Lab.UnitTests
	if tests == nil {
		return ""
	}
	if f, err := unittest.FindFramework(tests.Framework); err == nil && f.Language != language {
		return ""
	}
	return tests.Framework
}

func (h harness) withUnitTests(ctx context.Context, added program.Additions) (program.Additions, error) {
	tests := h.manifest.Lab.UnitTests
	loaded, err := program.Program{Files: tests.Files}.In(h.files).Load(ctx)
	added.Tests, added.Expected = loaded.Files, tests.Expected
	return added, err
}
