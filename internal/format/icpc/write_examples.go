package icpc

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// otherFolder holds the solutions of which the folders that the formats define would say too much.
const otherFolder = "other"

// writtenExample is an entry of submissions.yaml.
type writtenExample struct {
	Language   string    `yaml:"language,omitempty"`
	Entrypoint string    `yaml:"entrypoint,omitempty"`
	Permitted  []string  `yaml:"permitted,omitempty,flow"`
	Required   []string  `yaml:"required,omitempty,flow"`
	Score      []float64 `yaml:"score,omitempty,flow"`
	Timed      *bool     `yaml:"use_for_time_limit,omitempty"`
}

// looserFolders are those that permit more here than in the newest format, or that it does not define.
var looserFolders = []string{problem.SlowFolder, problem.CrashFolder, problem.PartialFolder}

func codesOf(verdicts []problem.Verdict) (codes []string) {
	for _, verdict := range verdicts {
		codes = append(codes, strings.Replace(string(verdict), string(problem.RuntimeError), "RTE", 1))
	}
	return codes
}

func permittedCodes(e problem.Expectation) []string {
	if len(e.Permitted) == 0 {
		return codesOf(allVerdicts)
	}
	return codesOf(e.Permitted)
}

// examples has the reference among them.
func (w *writer) examples() (examples []problem.Example, reference int) {
	m := w.Manifest
	if m.Reference == nil {
		return m.Examples, -1
	}
	example, at := m.ReferenceExample(problem.AcceptedFolder)
	if at >= 0 {
		return m.Examples, at
	}
	return append(slices.Clone(m.Examples), example), len(m.Examples)
}

func (w *writer) addExamples() {
	examples, reference := w.examples()
	configs := map[string]writtenExample{}
	for i, example := range examples {
		folder := w.folderFor(example)
		at := w.addProgram("submissions/"+folder, example.Name, example.Program)
		written := strings.TrimPrefix(at, "submissions/")
		if i == reference {
			w.extras.Reference = written
		}
		if m := example.Mistake; example.Named() {
			w.extras.Mistakes = append(w.extras.Mistakes, writtenMistake{ID: m.ID, Solution: written, Name: m.Name, Hint: m.Hint})
		}
		usual, known := problem.FolderExpectation(folder)
		config := w.entryFor(example, known)
		if !reflect.DeepEqual(config, writtenExample{}) {
			configs[written] = config
		}
		if slices.Contains(looserFolders, folder) {
			configs[folder] = writtenExample{Permitted: permittedCodes(usual)}
		}
		if folder != example.Folder || !reflect.DeepEqual(example.Expected, usual) || len(example.Files) > 1 {
			extra := w.extras.Programs[at]
			extra.Folder, extra.Expected = example.Folder, writtenExpectation(example.Expected)
			if len(example.Files) > 1 {
				extra.Entrypoint = config.Entrypoint
			}
			w.extras.Programs[at] = extra
		}
	}
	if !slices.ContainsFunc(examples, func(e problem.Example) bool { return e.Expected.Right() }) {
		w.warn("export.no-solution")
	}
	if len(configs) > 0 && !w.legacy {
		w.addText(examplesFile, marshal(w, configs))
	}
}

// folderFor gives the folder in which other judges expect of a solution what it will get there.
func (w *writer) folderFor(example problem.Example) string {
	e, folder := example.Expected, cmp.Or(folderAliases[example.Folder], example.Folder)
	usual, known := problem.FolderExpectation(folder)
	switch {
	case e.Right():
		return problem.AcceptedFolder
	case w.legacy && e.Wrong() && w.scored() && w.acceptsEveryProgram():
		return problem.PartialFolder
	case known && (!slices.Equal(e.Permitted, usual.Permitted) || !slices.Equal(e.Required, usual.Required)):
		return otherFolder
	default:
		return allowedName(folder)
	}
}

// acceptsEveryProgram is true of legacy rules under which only the score tells a wrong solution from a right one.
func (w *writer) acceptsEveryProgram() bool {
	sample := w.rule(sampleGroup)
	return w.rule("").Verdicts == problem.AlwaysAccept || w.rule(secretGroup).Verdicts == problem.AlwaysAccept && (sample == nil || sample.Ignored)
}

// entryFor says what the example's extension does not, nor its folder if that is a known one.
func (w *writer) entryFor(example problem.Example, knownFolder bool) (config writtenExample) {
	e, first := example.Expected, example.Files[0].Path
	if example.Language == program.Python2 {
		config.Language = program.Python2
	}
	switch name := stem(path.Base(first)); {
	case path.Ext(first) == ".java" && (name != "Main" || len(example.Files) > 1):
		config.Entrypoint = name
	case len(example.Files) > 1:
		config.Entrypoint = first
	}
	if !knownFolder {
		config.Permitted, config.Required = permittedCodes(e), codesOf(e.Required)
	}
	if len(e.Points) > 0 && w.scored() {
		config.Score = []float64{slices.Min(e.Points) * w.scale, slices.Max(e.Points) * w.scale}
	}
	if e.Untimed {
		config.Timed = new(false)
	}
	return config
}
