package grade

import (
	"context"

	"judge/internal/value/program"
)

// CompileCompanion is Grader.Compile for another program that is to run beside this one, at the same priority.
func (p *Program) CompileCompanion(ctx context.Context, code program.Code) (*Program, error) {
	return p.grader.Compile(ctx, code, p.priority)
}
