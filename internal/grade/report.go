package grade

import (
	"slices"

	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem"
)

// conclude turns the results of a finished session into its report.
func (s *session) conclude() job.Report {
	report := s.report
	first, failed := report.FirstFailure()
	report.Verdict, report.Score, report.Peak = problem.Accepted, s.tally.percent(s.scoring.Max), &job.Peak{}
	if s.suite.Scoring != nil {
		report.Ruling, report.Points = s.tally.root.verdict, s.tally.root.score
		if s.scoring.Legacy && report.Ruling != problem.Accepted {
			report.Score, report.Points = 0, 0
		}
		// A package can accept, with the whole score, a program that fails a test.
		failed = failed && (report.Ruling != problem.Accepted || report.Score < fullScore)
	}
	if failed {
		report.Verdict = first.Verdict
		report.Notices = append(report.Notices, s.program.FailureNotices()...)
		report.Notices = append(report.Notices, s.program.speedNotices(report.Tests)...)
	}
	for _, g := range s.suite.Groups {
		if standing, ok := s.tally.groups[g.Name]; ok && g.Points > 0 {
			if report.Score == 0 {
				standing.score = 0
			}
			report.Groups = append(report.Groups, job.GroupScore{Name: g.Name, Earned: standing.score, Possible: g.Points})
		}
	}
	for _, t := range report.Tests {
		report.Peak.CPUMillis = max(report.Peak.CPUMillis, t.Usage.CPUMillis)
		report.Peak.MemoryKiB = max(report.Peak.MemoryKiB, t.Usage.MemoryKiB)
	}
	return report
}

// FailureNotices are worth saying only after a failed run.
func (p *Program) FailureNotices() []message.Message { return p.build.Program.FailureNotices() }

// speedNotices point a program that was too slow to a faster way of running the same source, if this judge offers one.
// They rest on the tests' verdicts alone, which a student sees anyway.
func (p *Program) speedNotices(tests []job.TestResult) []message.Message {
	if !slices.ContainsFunc(tests, func(t job.TestResult) bool { return t.Verdict == problem.TimeLimit }) {
		return nil
	}
	for _, offered := range p.grader.Languages().Offered() {
		if offered.ID == p.build.toolchain.Faster() {
			return []message.Message{message.New("notice.faster-language", "Language", offered.Name)}
		}
	}
	return nil
}
