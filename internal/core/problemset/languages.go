package problemset

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/judging/harness"
	"judge/internal/value/program"
)

// Languages lists those of all the languages in which the actor may submit to the problem.
func (p View) Languages(all program.Languages) program.Languages {
	all = slices.DeleteFunc(all.Offered(), func(l program.Language) bool { return !harness.Takes(p.Manifest, l.ID) })
	if p.Assignment == nil || len(p.Assignment.Languages) == 0 || p.actor.SeesAll() {
		return all
	}
	return slices.DeleteFunc(all, func(l program.Language) bool { return !slices.Contains(p.Assignment.Languages, l.ID) })
}

// CheckSource cleans a source's file names and settles its language and its encoding, which may be empty. It refuses,
// with a message.Message, a source that cannot be graded.
func (p View) CheckSource(source program.Source, all program.Languages) (program.Source, error) {
	source = withCleanPaths(source).WithEncoding(cmp.Or(source.Encoding, p.actor.Encoding))
	if err := cmp.Or(p.Limits.CheckCode(source), source.Check()); err != nil {
		return source, err
	}
	language, err := all.Choose(strings.TrimSpace(source.Language), source.Main().Path)
	// Where an extension fits two languages, as .py does, the one that the assignment allows is meant.
	if allowed, refusal := p.Languages(all).Choose(source.Language, source.Main().Path); refusal == nil {
		language = allowed
	}
	source.Language = language.ID
	// An assignment's own list of languages is enforced when a submission is admitted.
	p.Assignment = nil
	if taken := p.Languages(all).IDs(); err == nil && !slices.Contains(taken, language.ID) {
		err = message.New("source.language-not-taken", "Language", language.Name, "Offered", strings.Join(taken, ", "))
	}
	return source, err
}

// withCleanPaths leaves a lone file only its name, since some browsers send the whole path on the student's computer.
func withCleanPaths(source program.Source) program.Source {
	source.Files = slices.Clone(source.Files)
	for i, file := range source.Files {
		if file.Path == "" {
			continue
		}
		name := bundle.CleanName(file.Path)
		if len(source.Files) == 1 {
			name = path.Base(name)
		}
		source.Files[i].Path = strings.TrimSpace(textfile.Printable([]byte(name)))
	}
	return source
}
