package inputformat

import (
	"bytes"
	"maps"
	"strings"
	"unicode/utf8"

	"judge/internal/base/message"
)

// maxEmptyRepetitions bounds the work on a block whose repetitions take no input.
const maxEmptyRepetitions = 1 << 20

// extent is a stretch of an input, in bytes.
type extent struct{ start, end int }

// reader checks one input against a format, line by line.
type reader struct {
	input []byte
	// contentEnd is where the blanks at the end of the input start.
	contentEnd int
	// line is the current line without its end, at is the next byte of it to read, and next starts the line after it.
	line     extent
	at, next int
	values   values
	series   map[*field]*series
	// rules collects what the innermost block's rule is about.
	rules *blockRules
	// trying means that a form is only being tried on the line, so nothing is remembered.
	trying bool
	// outline, unless nil, records where everything stands.
	outline *outline
	// mending moves a number that is out of bounds to the nearest bound, and lists that change in mends.
	mending bool
	mends   []edit
	empty   int
}

// fault is why an input is invalid. Its place is worked out only if it is reported.
type fault struct {
	offset int
	cause  message.Message
}

func (e extent) fault(id string, namesAndValues ...any) *fault {
	return &fault{e.start, message.New(id, namesAndValues...)}
}

// Check refuses an invalid input with a message.Message that gives the line, the column and the cause. It allows any
// number of spaces between values, either kind of line end, and blank lines at the end.
func (f *Format) Check(input []byte) error {
	found := f.newReader(input).read(f)
	if found == nil {
		return nil
	}
	before := input[:min(found.offset, len(input))]
	at := place{1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])}
	located := at.fault(found.cause.ID)
	maps.Copy(located.Args, found.cause.Args)
	return located
}

// IsFault reports whether a refusal is one from Check, which quotes nothing but the input and the format.
func IsFault(refusal message.Message) bool {
	return strings.HasPrefix(refusal.ID, "input.") && refusal.Args["Column"] != ""
}

func (f *Format) newReader(input []byte) *reader {
	return &reader{
		input: input, contentEnd: len(bytes.TrimRight(input, " \t\r\n")), values: make(values, len(f.fields)), series: map[*field]*series{},
	}
}

func (r *reader) read(f *Format) *fault {
	if found := r.steps(f.steps); found != nil || r.ended() {
		return found
	}
	rest := bytes.TrimLeft(r.input[r.next:], " \t\r\n")
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return extent{start: len(r.input) - len(rest)}.fault("input.goes-on", "Text", excerpt(string(bytes.TrimSpace(line))))
}

// ended reports whether only blank lines are left.
func (r *reader) ended() bool { return r.next >= r.contentEnd }

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// nextLine moves to the next line. After the end of the input every line is empty.
func (r *reader) nextLine() {
	line, _, found := bytes.Cut(r.input[r.next:], []byte("\n"))
	r.line, r.at = extent{r.next, r.next + len(bytes.TrimSuffix(line, []byte("\r")))}, r.next
	if r.next += len(line); found {
		r.next++
	}
}

// moreOnLine skips spaces, and reports whether something follows them on the line.
func (r *reader) moreOnLine() bool {
	for r.at < r.line.end && isBlank(r.input[r.at]) {
		r.at++
	}
	return r.at < r.line.end
}

// word reads up to the next space. The result is empty at the end of the line.
func (r *reader) word() extent {
	r.moreOnLine()
	start := r.at
	for r.at < r.line.end && !isBlank(r.input[r.at]) {
		r.at++
	}
	return extent{start, r.at}
}

func (r *reader) text(e extent) []byte { return r.input[e.start:e.end] }

func (r *reader) steps(steps []step) (found *fault) {
	for _, s := range steps {
		if s.block != nil {
			found = r.block(s.block)
		} else {
			r.nextLine()
			found = r.form(r.choose(s.forms))
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// choose gives the first form that fits the line, or else the one that gets furthest along it.
func (r *reader) choose(forms []*form) *form {
	if len(forms) == 1 {
		return forms[0]
	}
	r.trying = true
	defer func() { r.trying, r.at = false, r.line.start }()
	best, furthest := forms[0], -1
	for _, f := range forms {
		r.at = r.line.start
		if found := r.form(f); found == nil {
			return f
		} else if found.offset > furthest {
			best, furthest = f, found.offset
		}
	}
	return best
}

func (r *reader) form(f *form) *fault {
	for _, field := range f.fields {
		if found := r.field(field); found != nil {
			return found
		}
	}
	if r.moreOnLine() {
		rest := extent{r.at, r.line.end}
		return rest.fault("input.line-goes-on", "Text", excerpt(string(r.text(rest))))
	}
	for _, c := range f.conditions {
		if !c.holds(r.values) {
			return &fault{r.line.end, message.New("input.condition", "Condition", c)}
		}
	}
	return nil
}

func (r *reader) field(f *field) *fault {
	if f.list == nil {
		return r.value(f)
	}
	if f.across == nil {
		delete(r.series, f)
	}
	low, high := f.list.whole(r.values)
	group := r.record(*f.list, nil)
	var count int64
	for ; count < high && r.moreOnLine(); count++ {
		start := r.at
		if found := r.value(f); found != nil {
			return found
		}
		group.add(extent{start, r.at})
	}
	if count < low || high < 0 {
		return extent{start: r.at}.fault("input.short-list", "Name", f.name, "Found", count, "Wanted", low)
	}
	return nil
}

func (r *reader) block(b *block) *fault {
	outer, start := r.rules, extent{start: r.next}
	r.rules = newBlockRules(b, r.values)
	defer func() { r.rules = outer }()
	maps.DeleteFunc(r.series, func(f *field, _ *series) bool { return f.across == b })
	low, high := b.count.whole(r.values)
	group := r.record(b.count, b)
	var count int64
	for ; r.repeatsAgain(b, count, high); count++ {
		repetition := extent{start: r.next}
		if found := r.steps(b.steps); found != nil {
			return found
		}
		if repetition.end = r.next; repetition.end == repetition.start {
			if r.empty++; r.empty > maxEmptyRepetitions {
				return repetition.fault("input.few-repetitions", "Found", count, "Wanted", high)
			}
		}
		if found := r.rules.afterRepetition(r, repetition); found != nil {
			return found
		}
		group.add(repetition)
	}
	if count < low || high < 0 {
		return extent{start: r.next}.fault("input.few-repetitions", "Found", count, "Wanted", low)
	}
	if b.sentinel != "" {
		if !r.atSentinel(b) {
			return extent{start: r.next}.fault("input.no-sentinel", "Text", b.sentinel)
		}
		r.nextLine()
	}
	return r.rules.atEnd(r.values, start)
}

func (r *reader) repeatsAgain(b *block, count, most int64) bool {
	switch {
	case count >= most:
		return false
	case b.sentinel != "":
		return !r.atSentinel(b) && !r.ended()
	default:
		return b.count.exact() || !r.ended()
	}
}

func (r *reader) atSentinel(b *block) bool {
	line, _, _ := bytes.Cut(r.input[r.next:], []byte("\n"))
	return squeeze(line) == b.sentinel
}

// squeeze puts single spaces between the words of a text, and none around them.
func squeeze(text []byte) string {
	return strings.Join(strings.FieldsFunc(string(text), func(c rune) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }), " ")
}
