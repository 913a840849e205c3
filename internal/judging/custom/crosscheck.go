package custom

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"judge/internal/base/message"
	"judge/internal/judging/grade"
	"judge/internal/value/problem"
)

// secondOpinions is how many accepted solutions beside the reference are asked about an input. Each has to be compiled,
// but a few often share their method, and then agree even on an input that the statement forbids.
const secondOpinions = 8

// CrossCheck implements problem.CrossChecker. It passes over a solution that cannot run here or is too slow for the case.
func (p solving) CrossCheck(ctx context.Context, c problem.Case) error {
	if len(p.manifest.Checking.Checkers) > 0 && !p.manifest.Checking.Interactive {
		// An input that breaks a promise of the statement may have no right output, which makes every program wrong.
		if judgement, err := p.judged().Check(ctx, c, c.Answer.Content); err != nil {
			return err
		} else if judgement.Verdict != problem.Accepted {
			return message.New("input.reference-failed", "Verdict", judgement.Verdict, "Said", judgement.StaffNote)
		}
	}
	if err := p.refuseUnheardOfAnswer(ctx, c.Answer.Content); err != nil {
		return err
	}
	asked := 0
	for _, example := range p.manifest.Examples {
		if !example.Expected.Right() || slices.Equal(example.Files, p.manifest.Reference.Files) || asked == secondOpinions {
			continue
		}
		solution, err := p.tools.CompileSolution(ctx, example.Program, p.manifest)
		if errors.As(err, new(message.Message)) {
			continue
		} else if err != nil {
			return err
		}
		verdict, err := p.opinionOf(ctx, solution, c)
		if solution.Close(); err != nil {
			return err
		}
		switch verdict {
		case problem.Accepted:
			asked++
		case problem.WrongAnswer, problem.RuntimeError:
			return message.New("input.solutions-disagree", "Name", example.Path(), "Verdict", verdict)
		}
	}
	return nil
}

var (
	// noSolution matches what programs print where there is nothing to find: -1, a word, or nothing.
	noSolution = regexp.MustCompile(`^\s*(?:-1|\pL*)\s*$`)
	quantities = regexp.MustCompile(`^\s*\d[\d\s.]*$`)
)

// refuseUnheardOfAnswer refuses an answer that says that there is no solution, if every test's is a quantity. Statements
// often promise a solution, and validators seldom check that. An instructor's own format or generator is trusted.
func (p solving) refuseUnheardOfAnswer(ctx context.Context, answer []byte) error {
	const enoughTests, readBytes = 5, 4 << 10
	if m := p.manifest; m.Format.Accepted() != "" || m.Generator != nil || m.Checking.Interactive || len(p.suite.Tests) < enoughTests || !noSolution.Match(answer) {
		return nil
	}
	for _, test := range p.suite.Tests {
		c, err := test.Load(ctx)
		if err != nil {
			return err
		}
		if start, err := c.Answer.Head(readBytes); err != nil || !quantities.Match(start) {
			return err
		}
	}
	return message.New("input.unheard-of-answer", "Text", truncated(answer, maxQuotedReason))
}

// opinionOf gives the solution's verdict on the case. It gives none for a solution that fails the first test as well,
// such as one for another version of its language.
func (p solving) opinionOf(ctx context.Context, solution *grade.Program, c problem.Case) (problem.Verdict, error) {
	outcome, err := solution.Try(ctx, p.judged(), c, p.suite.Limits)
	if err != nil || outcome.Verdict == problem.Accepted || len(p.suite.Tests) == 0 {
		return outcome.Verdict, err
	}
	first, err := p.suite.Tests[0].Load(ctx)
	if err != nil {
		return "", err
	}
	if onFirst, err := solution.Try(ctx, p.judged(), first, p.suite.Limits); err != nil || onFirst.Verdict != problem.Accepted {
		return "", err
	}
	return outcome.Verdict, nil
}
