package report

import (
	"bytes"
	"slices"
	"strings"

	"judge/internal/base/textfile"
	"judge/internal/value/problem"
)

// The limits of a Difference.
const (
	// MaxDifferenceRows is the most rows that it has.
	MaxDifferenceRows = 30
	// It starts at the top if the mark is within linesFromTop lines of it, and otherwise linesBefore the mark.
	linesFromTop, linesBefore = 12, 3
	// maxLineBytes is how much it keeps of a line.
	maxLineBytes = 240
	// It looks this far past the mark for lines that match again.
	linesAhead, bytesAhead = 64, 1 << 20
)

// Difference is the expected output and the program's, aligned line by line around the first difference that counts.
type Difference struct {
	Rows []Row `json:"rows"`
	// More means that lines follow the last row.
	More bool `json:"more,omitempty"`
	// SpacingCounts is false if the comparison ignores how much white space there is, and of which kind.
	SpacingCounts bool `json:"spacing_counts,omitempty"`
}

// Row has a line of each output, or of one if the other has none to match it.
type Row struct {
	Expected *Line `json:"expected,omitempty"`
	Got      *Line `json:"got,omitempty"`
	// Differs is false for lines that the comparison takes to be the same.
	Differs bool `json:"differs,omitempty"`
}

// Line is a line of an output, or a part of a long one. Its texts may hold control characters.
type Line struct {
	Number int `json:"number"`
	// Text, Mark and Rest follow one another, and include the line end if there is one.
	Text string `json:"text"`
	// Marked means that the first difference comes after Text. Mark is empty if something is lacking there.
	Marked bool   `json:"marked,omitempty"`
	Mark   string `json:"mark,omitempty"`
	Rest   string `json:"rest,omitempty"`
	// CutStart and CutEnd mean that the line goes on in that direction.
	CutStart bool `json:"cut_start,omitempty"`
	CutEnd   bool `json:"cut_end,omitempty"`
}

// LacksLineEnd reports whether the output ends in the middle of this line.
func (l Line) LacksLineEnd() bool { return !l.CutEnd && !strings.HasSuffix(l.Text+l.Mark+l.Rest, "\n") }

// IsWhole reports whether the rows hold all of both outputs.
func (d Difference) IsWhole() bool {
	isPart := func(l *Line) bool { return l != nil && (l.CutStart || l.CutEnd) }
	return !d.More && d.StartsAtTop() && !slices.ContainsFunc(d.Rows, func(r Row) bool { return isPart(r.Expected) || isPart(r.Got) })
}

// StartsAtTop reports whether no line comes before the first row.
func (d Difference) StartsAtTop() bool {
	isLater := func(l *Line) bool { return l != nil && l.Number > 1 }
	return len(d.Rows) == 0 || !isLater(d.Rows[0].Expected) && !isLater(d.Rows[0].Got)
}

// NewDifference aligns an output with the answer around a mismatch between them.
func NewDifference(c problem.Comparison, m problem.Mismatch, answer problem.File, output []byte) (*Difference, error) {
	// Up to the mismatch the answer is much like the output, which is in memory already.
	expected, err := answer.Head(m.Answer.To + bytesAhead + 1)
	if err != nil {
		return nil, err
	}
	context := linesFromTop
	if max(m.Answer.Line, m.Output.Line) > linesFromTop {
		context = linesBefore
	}
	wanted, got := passageAround(expected, m.Answer, context), passageAround(output, m.Output, context)
	d := &Difference{SpacingCounts: c.SpaceSensitive}
	for _, pair := range align(c, wanted.before, got.before, false) {
		d.Rows = append(d.Rows, Row{Expected: pair.expected.kept(), Got: pair.got.kept()})
	}
	pairs := align(c, wanted.after, got.after, wanted.more || got.more)
	room := MaxDifferenceRows - len(d.Rows)
	d.More, pairs = wanted.more || got.more || len(pairs) > room, pairs[:min(len(pairs), room)]
	for i, pair := range pairs {
		row := Row{Expected: pair.expected.kept(), Got: pair.got.kept(), Differs: i == 0 || pair.differs(c)}
		// When the first difference is a missing or extra line, the right line that follows it is not marked.
		if row.Differs && pair.expected.holds(m.Answer) {
			row.Expected = pair.expected.keptAround(m.Answer)
		}
		if row.Differs && pair.got.holds(m.Output) {
			row.Got = pair.got.keptAround(m.Output)
		}
		d.Rows = append(d.Rows, row)
	}
	return d, nil
}

// JudgedByChecker reports whether a checker program rejected the output. Expected is then only one right output.
func (f Failure) JudgedByChecker() bool {
	return f.Cause.ID == "checker.rejected" || f.Cause.ID == "checker.said"
}

// SideBySide is the Difference of a wrong answer. If none is known, as with a checker program or in a report of an
// earlier release, it is the starts of the two outputs with nothing marked. It is nil for any other run.
func (f Failure) SideBySide() *Difference {
	if f.Difference != nil {
		return f.Difference
	}
	compared := strings.HasPrefix(f.Cause.ID, "compare.") || strings.HasPrefix(f.Cause.ID, "mismatch.")
	if f.Expected.Text == "" || !compared && !f.JudgedByChecker() {
		return nil
	}
	wanted, got := f.Expected.lines(), f.Got.lines()
	rows := max(len(wanted), len(got))
	if f.Expected.Cut {
		rows = min(rows, len(wanted))
	}
	if f.Got.Cut {
		rows = min(rows, len(got))
	}
	d := &Difference{Rows: make([]Row, min(rows, MaxDifferenceRows)), More: f.Expected.Cut || f.Got.Cut || rows > MaxDifferenceRows}
	for i := range d.Rows {
		if i < len(wanted) {
			d.Rows[i].Expected = wanted[i].kept()
		}
		if i < len(got) {
			d.Rows[i].Got = got[i].kept()
		}
	}
	return d
}

func (e Excerpt) lines() []*outputLine {
	lines := passageAround([]byte(e.Text), problem.Place{Line: 1}, 0).after
	if last := len(lines) - 1; e.Cut && last >= 0 {
		lines[last].cut = !bytes.HasSuffix(lines[last].text, []byte("\n"))
	}
	return lines
}

// outputLine is a whole line with its line end, unless it is cut.
type outputLine struct {
	number, offset int
	text           []byte
	cut            bool
}

// passage is the lines before a place, and those from its own line on.
type passage struct {
	before, after []*outputLine
	// more means that the text goes on past them.
	more bool
}

func passageAround(text []byte, place problem.Place, context int) (p passage) {
	read := text[:min(len(text), place.To+bytesAhead)]
	number, offset := 0, 0
	for content := range bytes.Lines(read) {
		if len(p.after) == linesAhead {
			break
		}
		if number++; number >= place.Line-context {
			line := &outputLine{number: number, offset: offset, text: content, cut: len(read) < len(text) && !bytes.HasSuffix(content, []byte("\n"))}
			if number < place.Line {
				p.before = append(p.before, line)
			} else {
				p.after = append(p.after, line)
			}
		}
		offset += len(content)
	}
	p.more = offset < len(text)
	return p
}

func (l *outputLine) holds(place problem.Place) bool { return l != nil && l.number == place.Line }

// kept is the start of the line, or nil for no line.
func (l *outputLine) kept() *Line {
	if l == nil {
		return nil
	}
	end := textfile.CharacterStart(l.text, min(len(l.text), maxLineBytes))
	return &Line{Number: l.number, Text: validText(l.text[:end]), CutEnd: l.cut || end < len(l.text)}
}

// keptAround is the part of the line that is near a place, with that place marked.
func (l *outputLine) keptAround(place problem.Place) *Line {
	from, to := max(0, place.From-l.offset), max(0, place.To-l.offset)
	start, end := 0, len(l.text)
	if end > maxLineBytes {
		start = textfile.CharacterStart(l.text, max(0, from-maxLineBytes/4))
		end = textfile.CharacterStart(l.text, min(end, to+maxLineBytes/4))
	}
	return &Line{
		Number: l.number, Marked: true, Text: validText(l.text[start:from]), Mark: validText(l.text[from:to]), Rest: validText(l.text[to:max(to, end)]),
		CutStart: start > 0, CutEnd: l.cut || end < len(l.text),
	}
}

func validText(text []byte) string { return strings.ToValidUTF8(string(text), "\uFFFD") }
