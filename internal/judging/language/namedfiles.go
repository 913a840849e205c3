package language

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
)

// asksWhereItRuns matches the usual ways in which a source uses files only on its author's machine.
var asksWhereItRuns = regexp.MustCompile(`ONLINE_JUDGE|(?m:^\s*#\s*if)|(?i:\{\$if)|\bcfg\b|(?i:exists|exist\?|is_?file|\.platform\b|getenv|environ|process\.env|\bargv\s*\.\s*length|len\(\s*(?:sys\.argv|os\.Args))`)

// namedFiles points out a file that the source reads its input from, and one that it writes its answer to. It takes
// the source without its comments, and the executable if the language makes one.
func (r recipe) namedFiles(code, executable []byte) (notices []message.Message) {
	conditional := asksWhereItRuns.Match(code)
	unused := func(file capture) bool {
		// A compiler leaves out the names in branches that are never taken.
		return strings.HasPrefix(file.text, "/dev/") || strings.HasPrefix(file.text, "/proc/") ||
			conditional && !bytes.Contains(executable, []byte(file.text))
	}
	read, written := firstMentions(r.OpensFile.captures(code)), firstMentions(r.WritesFile.captures(code))
	read, written = slices.DeleteFunc(read, unused), slices.DeleteFunc(written, unused)
	// A file that is both written and read is the program's own notes, which it may keep.
	if file, found := firstNotAmong(read, written); found {
		notices = append(notices, message.New("notice.reads-file", "Line", lineAt(code, file.offset), "Name", shorten(file.text)))
	}
	if file, found := firstNotAmong(written, read); found {
		notices = append(notices, message.New("notice.writes-file", "Line", lineAt(code, file.offset), "Name", shorten(file.text)))
	}
	return notices
}

// firstMentions bounds the work on a source that names thousands of files.
func firstMentions(files []capture) []capture {
	const most = 20
	return files[:min(len(files), most)]
}

func firstNotAmong(files, others []capture) (capture, bool) {
	for _, file := range files {
		if !slices.ContainsFunc(others, func(other capture) bool { return other.text == file.text }) {
			return file, true
		}
	}
	return capture{}, false
}
