// Package infer proposes an input format from a problem's tests.
//
// It works in three steps. A search finds the simplest layout of lines and counts that the smaller tests share
// (search.go). One pass over all tests gathers what each place of that layout holds (columns.go). The format is then
// written with the bounds that were seen (write.go), and each property that it could have, such as being sorted or a
// tree, is kept if every test has it.
//
// A proposal errs on the narrow side, since an input that the statement forbids is worse than none. The exception is a
// large bound that only hidden tests show: it is rounded outwards, so that no generated input gives a hidden value away.
package infer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/format/inputformat"
)

// Tests beyond these sizes, one by one and together, are left out. The proposal says so.
const (
	MaxTestBytes  = 32 << 20
	MaxTotalBytes = 256 << 20
)

const (
	// The layout and the properties are searched on the smallest tests: this many bytes of them, but at least one.
	searchedBytes = 256 << 10
	// maxRounds is how often the search starts again with a larger test that its result did not fit.
	maxRounds = 6
)

// Test is one input to learn from.
type Test struct {
	Name   string
	Sample bool
	Size   int64
	Read   func() ([]byte, error)
}

// Propose gives the text of a format that the tests fit. It refuses, with a message.Message, if it finds none.
func Propose(ctx context.Context, tests []Test) (string, error) {
	all := slices.SortedStableFunc(slices.Values(tests), func(a, b Test) int { return cmp.Compare(a.Size, b.Size) })
	used := firstBytes(slices.DeleteFunc(slices.Clone(all), func(t Test) bool { return t.Size > MaxTestBytes }), MaxTotalBytes, 0)
	if !slices.ContainsFunc(used, func(t Test) bool { return t.Size > 0 }) {
		return "", message.New("infer.no-tests")
	}
	p := &proposal{ctx: ctx, tests: used}
	for _, test := range firstBytes(used, searchedBytes, 1) {
		if err := p.addSearched(test); err != nil {
			return "", err
		}
	}
	header := fmt.Sprintf("# Proposed from the tests. The bounds and properties are only what all %d of them have in common,\n", len(used)) +
		"# so compare them with the statement.\n"
	if len(used) < len(all) {
		header += fmt.Sprintf("# The %d largest tests were left out.\n", len(all)-len(used))
	}
	if len(p.searched) == len(used) && p.reflow() {
		header += "# The tests break their lines in different places. This follows the first sample.\n"
	}
	text, err := p.write()
	return header + text, err
}

func firstBytes(tests []Test, most int64, atLeast int) []Test {
	for i, test := range tests {
		if most -= test.Size; most < 0 && i >= atLeast {
			return tests[:i]
		}
	}
	return tests
}

// proposal is the state of one call of Propose.
type proposal struct {
	ctx      context.Context
	tests    []Test
	searched []*document
}

func (p *proposal) addSearched(test Test) error {
	d, err := load(test)
	p.searched = append(p.searched, d)
	return err
}

// reflow is for tests that are the same few numbers on different lines, as programs that read with scanf allow. It
// gives them all the lines of the first sample, and reports whether it did.
func (p *proposal) reflow() bool {
	const mostWords = 30
	model := p.searched[max(0, slices.IndexFunc(p.searched, func(d *document) bool { return d.Sample }))]
	count, differ := len(slices.Concat(model.words...)), false
	for _, d := range p.searched {
		words := slices.Concat(d.words...)
		if len(words) != count || count > mostWords || !allNumbers(words) {
			return false
		}
		differ = differ || !slices.EqualFunc(d.words, model.words, func(a, b []string) bool { return len(a) == len(b) })
	}
	if !differ {
		return false
	}
	if found, err := findLayout(p.ctx, p.searched); err == nil && !slices.ContainsFunc(found, step.isVague) {
		return false
	}
	for i, d := range p.searched {
		var content []byte
		words := slices.Concat(d.words...)
		for _, line := range model.words {
			content, words = append(content, strings.Join(words[:len(line)], " ")+"\n"...), words[len(line):]
		}
		p.searched[i], p.tests[i].Read = newDocument(d.Test, content), func() ([]byte, error) { return content, nil }
	}
	return true
}

// write searches until the result fits every test. A test that it does not fit joins those that are searched.
func (p *proposal) write() (string, error) {
	var layout []step
	var found *survey
	for round := 1; ; round++ {
		var text string
		var wrong *misfit
		var err error
		if found == nil {
			if layout, err = findLayout(p.ctx, p.searched); err != nil {
				return "", err
			}
			found, wrong, err = p.survey(layout)
		}
		if wrong == nil && err == nil {
			text = p.withProperties(layout, found)
			wrong, err = p.firstMisfit(text)
		}
		switch {
		case err != nil || wrong == nil:
			return text, err
		case round == maxRounds || slices.ContainsFunc(p.searched, func(d *document) bool { return d.Name == wrong.Name }):
			return "", message.New("infer.misfit", "Name", wrong.Name, "Cause", wrong.cause)
		}
		if err := p.addSearched(wrong.Test); err != nil {
			return "", err
		}
	}
}

// misfit is a test that a layout or a format does not fit.
type misfit struct {
	Test
	cause string
}

func (p *proposal) survey(layout []step) (*survey, *misfit, error) {
	found := &survey{columns: map[*shape][]*column{}, runs: map[*block]*runs{}}
	for _, test := range p.tests {
		d, err := load(test)
		if err = cmp.Or(p.ctx.Err(), err); err != nil {
			return nil, nil, err
		}
		if c := (cursor{document: d, survey: found}); !c.steps(layout) || !c.ended() {
			return nil, &misfit{Test: test}, nil
		}
	}
	return found, nil, nil
}

// withProperties tries the properties that the writer offers, one by one, and keeps those that the searched tests have.
func (p *proposal) withProperties(layout []step, found *survey) string {
	decided := map[string]bool{}
	for {
		text, offered := writeFormat(layout, found, decided)
		if offered == "" || p.ctx.Err() != nil {
			return text
		}
		decided[offered] = true
		text, _ = writeFormat(layout, found, decided)
		format, err := inputformat.Parse(text)
		decided[offered] = err == nil && !slices.ContainsFunc(p.searched, func(d *document) bool { return format.Check(d.content) != nil })
	}
}

func (p *proposal) firstMisfit(text string) (*misfit, error) {
	format, err := inputformat.Parse(text)
	if err != nil {
		return nil, message.New("infer.unwritable")
	}
	for _, test := range p.tests {
		content, err := test.Read()
		if err = cmp.Or(p.ctx.Err(), err); err != nil {
			return nil, err
		}
		if refusal := format.Check(content); refusal != nil {
			return &misfit{test, refusal.Error()}, nil
		}
	}
	return nil, nil
}
