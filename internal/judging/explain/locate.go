package explain

import (
	"context"

	"judge/internal/value/report"
)

// locate finds the line at which the run went wrong, or nil.
func (e *explainer) locate(context.Context, runResult) (*report.Location, error) {
	return nil, nil
}
