package grade

import (
	"context"
	"errors"

	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/value/program"
)

// CompileCompanion is Grader.CompileSolution for another solution of the same problem, at the same priority.
func (p *Program) CompileCompanion(ctx context.Context, code program.Code) (*Program, error) {
	return p.grader.CompileSolution(ctx, code, p.harness, p.priority)
}

// load gives the source with what its harness adds.
func (p *Program) load(ctx context.Context) (program.Source, error) {
	source, err := p.code.Load(ctx)
	if err != nil || p.harness == nil {
		return source, err
	}
	source.Language = p.build.toolchain.ID()
	source.Added, err = p.harness.Around(ctx, source)
	return source, err
}

// compile gives a compile error for a source that the harness refuses.
func (p *Program) compile(ctx context.Context) (language.Build, error) {
	source, err := p.load(ctx)
	if refusal, refused := errors.AsType[message.Message](err); refused {
		return language.Build{Notices: []message.Message{refusal}}, nil
	} else if err != nil {
		return language.Build{}, err
	}
	return p.build.toolchain.Compile(ctx, source)
}
