package language

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
	"judge/internal/value/report"
	"judge/sandbox"
)

const (
	// maxQuotedBytes bounds each value or message that is quoted from a trace.
	maxQuotedBytes = 200
	maxFrameBytes  = 500
)

// The texts that are chosen here, and not only by a recipe.
const (
	recursionText = "line.recursion"
	fullStackText = "line.full-stack"
)

// traceRecipe says how to read the report that a run-time writes to standard error when a program goes wrong.
// docs/languages.md describes the keys, and the groups that their patterns may have.
type traceRecipe struct {
	Report        pattern     `yaml:"report"`
	Frame         pattern     `yaml:"frame"`
	InnermostLast bool        `yaml:"innermost_last"`
	Renumbers     pattern     `yaml:"renumbers"`
	Kinds         []errorKind `yaml:"kinds"`
}

// errorKind gives plain words to the errors that match. The pattern's named groups are the text's arguments.
type errorKind struct {
	Say   string  `yaml:"say"`
	Match pattern `yaml:"match"`
	// Vague means that the second build can say more.
	Vague bool `yaml:"vague"`
}

func (r traceRecipe) check() error {
	has := func(p pattern, groups ...string) error {
		compiled, err := regexp.Compile(string(p))
		for _, group := range groups {
			if err == nil && compiled.SubexpIndex(group) < 0 {
				err = fmt.Errorf("the pattern %q needs a group named %s", p, group)
			}
		}
		return err
	}
	if r.Report == "" {
		return nil
	}
	err := errors.Join(has(r.Report, "error", "frames"), has(r.Frame, "file", "line"), has(r.Renumbers))
	for _, kind := range r.Kinds {
		if err = errors.Join(err, has(kind.Match)); !message.Known(kind.Say) {
			err = errors.Join(err, fmt.Errorf("there is no text %q to say", kind.Say))
		}
	}
	return err
}

// match is one match of a pattern that has named groups.
type match struct {
	end int
	// groups holds the groups that took part. Of several with one name, it holds the first.
	groups map[string]string
	// fromError runs from the start of the group named error to the end of the match.
	fromError string
}

func (p pattern) namedMatches(text string) []match {
	if p == "" {
		return nil
	}
	expression := p.compiled()
	var matches []match
	for _, bounds := range expression.FindAllStringSubmatchIndex(text, -1) {
		m := match{end: bounds[1], groups: map[string]string{}}
		for i, name := range slices.Backward(expression.SubexpNames()) {
			if start := bounds[2*i]; name != "" && start >= 0 {
				if m.groups[name] = text[start:bounds[2*i+1]]; name == "error" {
					m.fromError = text[start:m.end]
				}
			}
		}
		matches = append(matches, m)
	}
	return matches
}

func (m match) has(group string) bool { return m.groups[group] != "" }

// Finding is a line at which a run went wrong. Its zero value is no line.
type Finding struct {
	report.Location
	// Vague means that the second build may add the values that the trace lacks.
	Vague bool
}

// Found is false for the zero Finding.
func (f Finding) Found() bool { return f.Line > 0 }

// OverflowsStack reports whether the run used up its stack.
func (f Finding) OverflowsStack() bool {
	return f.What.ID == recursionText || f.What.ID == fullStackText
}

// SameLine reports whether both findings are about one line.
func (f Finding) SameLine(other Finding) bool { return f.File == other.File && f.Line == other.Line }

// traceReader finds one program's lines in the traces of its runs.
type traceReader struct {
	trace traceRecipe
	files []ownFile
}

// ownFile is one of the student's files.
type ownFile struct {
	// compiledAs is its path for the compiler, and sentAs the one that the student knows.
	compiledAs, sentAs string
	// code is its content, with spaces in place of comments.
	code  []byte
	lines int
	// renumbered means that the source tells the compiler to count its lines in another way.
	renumbered bool
}

// ReadTrace gives the line of the source that the trace of a crashed run points to, if it has a trace.
func (t *Toolchain) ReadTrace(source program.Source, crashed sandbox.Result) Finding {
	return t.recipe.traceReader(t.recipe.Trace, source).read(crashed)
}

func (r recipe) traceReader(trace traceRecipe, given program.Source) traceReader {
	reader := traceReader{trace: trace}
	source, err := r.layOut(given)
	if err != nil || len(given.Files) == 0 {
		return reader
	}
	for _, file := range source.ownFiles() {
		reader.files = append(reader.files, ownFile{
			compiledAs: file.Path, sentAs: file.Path, code: withoutComments(file.Content, r.regions(file.Content)),
			lines: 1 + bytes.Count(bytes.TrimSuffix(file.Content, []byte("\n")), []byte("\n")), renumbered: trace.Renumbers.matches(file.Content),
		})
	}
	if r.Framework != nil {
		given, _ = r.withTests(given)
	}
	if !source.replaces(source.name) {
		reader.files[0].sentAs = cmp.Or(given.Main().Path, source.name)
	}
	return reader
}

// read uses the report of the error that ended the run, which is the last, unless an earlier one doomed it. If the program
// survived all of them, it uses the first, since the others often follow from that one.
func (r traceReader) read(result sandbox.Result) Finding {
	text, gap := keptErrorOutput(result)
	reports := r.withoutImitations(r.trace.Report.namedMatches(text))
	reports = slices.DeleteFunc(reports, func(m match) bool { return m.has("harmless") })
	if at := slices.IndexFunc(reports, func(m match) bool { return m.has("doomed") }); at >= 0 {
		return r.interpret(reports[at])
	}
	for _, m := range slices.Backward(reports) {
		if m.has("survived") {
			continue
		}
		if m.end < gap {
			return Finding{} // A later report may be in the part that was not kept.
		}
		if found := r.interpret(m); found.Found() || !m.has("cause") {
			return found
		}
	}
	if len(reports) > 0 && reports[0].has("survived") {
		return r.interpret(reports[0])
	}
	return Finding{}
}

// keptErrorOutput joins the start and the end of standard error. If a part between them was dropped, they are joined
// at whole lines, so that a long trace reads as a shorter one, and gap is where. Otherwise gap is 0.
func keptErrorOutput(result sandbox.Result) (text string, gap int) {
	start, end := result.Stderr, result.StderrEnd
	if len(end) == sandbox.StderrEndBytes {
		start = start[:bytes.LastIndexByte(start, '\n')+1]
		// A longer line is no frame but the program's own output, at whose end a report may begin.
		end = end[bytes.IndexByte(end[:maxFrameBytes], '\n')+1:]
		gap = len(start)
	}
	return string(start) + string(end), gap
}

// withoutImitations drops the reports that the program may have printed itself: one for each time that its source has a
// report's opening words, and any whose frame the source spells out.
func (r traceReader) withoutImitations(reports []match) []match {
	var genuine []match
	seen := map[string]int{}
	for _, m := range reports {
		opening := m.groups["opening"]
		if seen[opening]++; opening != "" && seen[opening] <= r.occurrences(opening) {
			continue
		}
		frames := r.trace.Frame.namedMatches(m.groups["frames"])
		if len(frames) == 0 || r.occurrences(frames[0].groups["file"]+":"+frames[0].groups["line"]) == 0 {
			genuine = append(genuine, m)
		}
	}
	return genuine
}

func (r traceReader) occurrences(text string) (count int) {
	for _, file := range r.files {
		count += bytes.Count(file.code, []byte(text))
	}
	return count
}

// place is a line of one of the student's files.
type place struct {
	file *ownFile
	line int
}

func (r traceReader) interpret(m match) Finding {
	places := r.ownPlaces(m.groups["frames"])
	if len(places) == 0 {
		return Finding{}
	}
	at := places[0]
	what, vague := r.trace.word(m)
	if what.ID == recursionText {
		// The innermost frame is only where the stack happened to end. The call that repeats is the one to look at.
		var repeats int
		if at, repeats = commonest(places); repeats == 1 {
			what = message.New(fullStackText)
		}
	}
	if at.file.renumbered || at.line < 1 || at.line > at.file.lines {
		return Finding{}
	}
	return Finding{Location: report.Location{File: at.file.sentAs, Line: at.line, What: what, Fatal: !m.has("survived")}, Vague: vague}
}

// ownPlaces lists the frames that are in the student's files, the innermost first.
func (r traceReader) ownPlaces(frames string) []place {
	var places []place
	for _, frame := range r.trace.Frame.namedMatches(frames) {
		if file := r.fileNamed(frame.groups["file"]); file != nil {
			line, _ := strconv.Atoi(frame.groups["line"]) // What is no number gives a line that no file has.
			places = append(places, place{file, line})
		}
	}
	if r.trace.InnermostLast {
		slices.Reverse(places)
	}
	return places
}

// fileNamed takes a path in the sandbox, or a name with no folder, as the JVM gives. It is nil unless exactly one of the
// student's files is meant.
func (r traceReader) fileNamed(name string) (found *ownFile) {
	for i, file := range r.files {
		if slices.Contains([]string{sourceDir + "/" + file.compiledAs, programDir + "/" + file.compiledAs, path.Base(file.compiledAs)}, path.Clean(name)) {
			if found != nil {
				return nil
			}
			found = &r.files[i]
		}
	}
	return found
}

// commonest gives the place that occurs most often. Of several, it gives the first.
func commonest(places []place) (best place, count int) {
	counts := map[place]int{}
	for _, p := range places {
		counts[p]++
	}
	for _, p := range places {
		if counts[p] > count {
			best, count = p, counts[p]
		}
	}
	return best, count
}

// word puts an error into the words of the first kind that matches. One of no known kind keeps its own message.
func (r traceRecipe) word(m match) (what message.Message, vague bool) {
	for _, kind := range r.Kinds {
		if matches := kind.Match.namedMatches(m.fromError); len(matches) > 0 {
			var arguments []any
			for name, value := range matches[0].groups {
				arguments = append(arguments, name, quotable(value))
			}
			return message.New(kind.Say, arguments...), kind.Vague
		}
	}
	return message.New("line.error", "Message", quotable(m.groups["error"])), false
}

// quotable makes a program's text one short, printable line.
func quotable(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxQuotedBytes {
		text = strings.ToValidUTF8(text[:maxQuotedBytes], "") + "…"
	}
	return textfile.Printable([]byte(text))
}
