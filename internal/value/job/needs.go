package job

import (
	"slices"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Needs gives, for each kind of job, the languages of the problem's programs that the job runs, and the framework of its
// unit tests. A worker must have those as well as the language of the job's source. The solutions of named mistakes are left out: a worker that
// cannot run one explains without it.
func Needs(m problem.Manifest) map[Kind][]string {
	needs := map[Kind][]string{}
	for _, kind := range []Kind{Grade, Explain, CustomRun, Challenge} {
		if tests := m.Lab.UnitTests; tests != nil {
			needs[kind] = []string{program.FrameworkAbility(tests.Framework)}
		}
		programs := m.Checking.Checkers
		if kind != Grade {
			programs = slices.Concat(programs, m.InputPrograms())
		}
		for _, p := range programs {
			if id := p.Language; id != "" && id != program.ScriptLanguage && !slices.Contains(needs[kind], id) {
				needs[kind] = append(needs[kind], id)
			}
		}
	}
	return needs
}
