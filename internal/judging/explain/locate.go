package explain

import (
	"context"

	"judge/internal/value/report"
)

// locate finds the line at which the run went wrong, or nil. The words quote values from the run, so it must be one
// that the student may see.
func (e *explainer) locate(ctx context.Context, shown runResult) (*report.Location, error) {
	return e.program.Locate(ctx, e.caseOf(shown).Input, shown.Outcome, e.limits)
}
