package problemset

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/judging/harness"
	"judge/internal/value/program"
)

// Languages lists those of all the languages in which the actor may submit to the problem.
func (p View) Languages(all program.Languages) program.Languages {
	all = slices.DeleteFunc(all.Offered(), func(l program.Language) bool { return !harness.Takes(p.Manifest, l.ID) })
	if p.Assignment == nil || len(p.Assignment.Languages) == 0 || p.actor.SeesAll() {
		return all.Offered()
	}
	return slices.DeleteFunc(all.Offered(), func(l program.Language) bool { return !slices.Contains(p.Assignment.Languages, l.ID) })
}

// CheckSource cleans a source's file name and settles its language and its encoding, which may be empty. It refuses,
// with a message.Message, a source that cannot be graded.
func (p View) CheckSource(source program.Source, all program.Languages) (program.Source, error) {
	source = source.WithEncoding(cmp.Or(source.Encoding, p.actor.Encoding))
	if source.Main().Path != "" {
		source = source.WithMainPath(strings.TrimSpace(textfile.Printable([]byte(path.Base(bundle.CleanName(source.Main().Path))))))
	}
	if err := cmp.Or(p.Limits.CheckCode(source), source.Check()); err != nil {
		return source, err
	}
	language, err := all.Choose(strings.TrimSpace(source.Language), source.Main().Path)
	// Where an extension fits two languages, as .py does, the one that the assignment allows is meant.
	if allowed, refusal := p.Languages(all).Choose(source.Language, source.Main().Path); refusal == nil {
		language = allowed
	}
	source.Language = language.ID
	return source, err
}
