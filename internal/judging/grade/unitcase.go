package grade

import (
	"context"

	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
	"judge/internal/value/report"
	"judge/sandbox"
)

// UnitRun is what the run of a unit test's case has beside the rest of its Outcome. The framework's message stands for
// its output, so that programs which fail alike can be compared.
type UnitRun struct {
	language.CaseResult
	Printed []byte
}

// CheckFramework gives a *language.MissingFrameworkError if this machine cannot run unit tests in a framework.
func (g *Grader) CheckFramework(ctx context.Context, id string) error {
	_, err := g.languages.FrameworkToolchain(ctx, id)
	return err
}

// RunCase runs one case of the unit tests that the program was built with. For the id "" it lists the cases instead.
func (p *Program) RunCase(ctx context.Context, id string, limits problem.Limits) (Outcome, error) {
	request, unit := language.NewCaseRequest(id), &UnitRun{}
	outcome, err := p.run(ctx, limits, limits.Wall(p.TimeFactor()), func(ctx context.Context, command sandbox.Command) (sandbox.Result, error) {
		p.build.Program.Ask(request, &command)
		result, err := p.grader.box.Run(ctx, command)
		unit.CaseResult, unit.Printed = request.Read(result), result.Stdout
		return result, err
	})
	outcome.Unit, outcome.Stdout = unit, []byte(unit.Message)
	if outcome.Verdict == problem.RuntimeError && unit.Ending == language.CaseThrew {
		// The causes of a whole program's crash are about standard input and the like.
		outcome.Cause = message.New("unit.case-threw")
	}
	if outcome.Verdict != problem.Accepted || unit.Ending == language.CasePassed {
		return outcome, err
	}
	outcome.Verdict, outcome.Cause = problem.WrongAnswer, message.New("unit.case-"+string(unit.Ending))
	if unit.Ending == language.CaseEnded {
		outcome.Verdict = problem.RuntimeError
	}
	return outcome, err
}

func (p *Program) tryCase(ctx context.Context, c problem.Case, limits problem.Limits) (Outcome, error) {
	id, err := c.Input.Bytes()
	if err != nil {
		return Outcome{}, err
	}
	return p.RunCase(ctx, string(id), limits)
}

func (u *UnitRun) evidence() *report.UnitFailure {
	return &report.UnitFailure{Message: report.NewExcerpt([]byte(u.Message)), Printed: report.NewExcerpt(u.Printed)}
}
