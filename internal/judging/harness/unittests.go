package harness

import (
	"context"

	"judge/internal/value/program"
)

// Framework implements program.UnitTested.
func (h harness) Framework(language string) string {
	if tests := h.manifest.Lab.UnitTests; tests != nil && Takes(h.manifest, language) {
		return tests.Framework
	}
	return ""
}

func (h harness) withUnitTests(ctx context.Context, added program.Additions) (program.Additions, error) {
	tests := h.manifest.Lab.UnitTests
	loaded, err := program.Program{Files: tests.Files}.In(h.files).Load(ctx)
	added.Tests, added.Expected = loaded.Files, tests.Expected
	return added, err
}
