package grade

import (
	"slices"

	"judge/internal/base/message"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// conclude turns the results of a finished session into its report.
func (s *session) conclude() report.Report {
	graded := s.report
	first, failed := graded.FirstFailure()
	graded.Verdict, graded.Score, graded.Peak = problem.Accepted, s.tally.percent(s.scoring.Max), &report.Peak{}
	if s.suite.Scoring != nil {
		graded.Ruling, graded.Points = s.tally.root.verdict, s.tally.root.score
		if s.scoring.Legacy && graded.Ruling != problem.Accepted {
			graded.Score, graded.Points = 0, 0
		}
		// A package can accept, with the whole score, a program that fails a test.
		failed = failed && (graded.Ruling != problem.Accepted || graded.Score < fullScore)
	}
	if failed {
		graded.Verdict = first.Verdict
		graded.Notices = append(graded.Notices, s.program.FailureNotices()...)
		graded.Notices = append(graded.Notices, s.program.speedNotices(graded.Tests)...)
	}
	for _, g := range s.suite.Groups {
		if standing, ok := s.tally.groups[g.Name]; ok && g.Points > 0 {
			if graded.Score == 0 {
				standing.score = 0
			}
			graded.Groups = append(graded.Groups, report.GroupScore{Name: g.Name, Earned: standing.score, Possible: g.Points})
		}
	}
	for _, t := range graded.Tests {
		graded.Peak.CPUMillis = max(graded.Peak.CPUMillis, t.Usage.CPUMillis)
		graded.Peak.MemoryKiB = max(graded.Peak.MemoryKiB, t.Usage.MemoryKiB)
	}
	return graded
}

// FailureNotices are hints from the program's source. Show them only after a failed run.
func (p *Program) FailureNotices() []message.Message { return p.build.Program.FailureNotices() }

// speedNotices point a program that was too slow to a faster way of running the same source, if this judge offers one.
// They rest on the tests' verdicts alone, which a student sees anyway.
func (p *Program) speedNotices(tests []report.TestResult) []message.Message {
	if !slices.ContainsFunc(tests, func(t report.TestResult) bool { return t.Verdict == problem.TimeLimit }) {
		return nil
	}
	for _, offered := range p.grader.Languages().Offered() {
		if offered.ID == p.build.toolchain.Faster() {
			return []message.Message{message.New("notice.faster-language", "Language", offered.Name)}
		}
	}
	return nil
}
