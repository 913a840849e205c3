package language

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

var (
	// diagnostic is the first line of a message of gcc or javac, and errorDetail a further line of javac's that is no quote.
	diagnostic  = regexp.MustCompile(`^(/[^:]+)((?::\d+)+): (?:fatal )?(error|warning|note): +(.*)`)
	errorDetail = regexp.MustCompile(`^ +(?:symbol|location|required|found|reason): `)
	linkError   = regexp.MustCompile("undefined reference to .*")
	// literal finds the values that a compiler repeats from an expression.
	literal = regexp.MustCompile(`"(?:\\.|[^"\\])*"|\\'(?:\\.|[^'\\])*\\'|\b\d[\w.+-]*`)
	// testsOwnName finds where javac names a variable or a class of the tests, and gcc the class that is made for a case.
	testsOwnName = regexp.MustCompile(`variable \S+ of type|\w+_Test::`)
)

// withoutTests rewrites a compiler's messages that touch on the unit tests, so that they say what the solution lacks and
// quote no line, value or name of a case. concealed is false if they were about the solution alone.
func (s cleanSource) withoutTests(messages []byte) (_ []byte, concealed bool) {
	if !bytes.Contains(messages, []byte(testsFolder)) {
		return messages, false
	}
	own := map[string]bool{}
	for _, file := range s.files() {
		own[sourceDir+"/"+file.Path] = !isReserved(file.Path)
	}
	var errors []string
	inError := false
	for line := range strings.SplitSeq(string(messages), "\n") {
		match := diagnostic.FindStringSubmatch(line)
		switch {
		case match != nil && own[match[1]] && (match[3] == "error" || match[3] == "note" && len(errors) > 0):
			errors, inError = append(errors, match[1]+match[2]+": "+match[3]+": "+scrubbed(match[4])), true
		case match != nil:
			if inError = match[3] == "error"; inError {
				errors = append(errors, "tests: error: "+scrubbed(match[4]))
			}
		case inError && errorDetail.MatchString(line) && !s.namesTest(line):
			errors[len(errors)-1] += "\n" + scrubbed(line)
		case linkError.MatchString(line) && !strings.HasPrefix(line, " "):
			errors, inError = append(errors, "tests: error: "+linkError.FindString(line)), false
		}
	}
	var kept bytes.Buffer
	for i, text := range errors {
		if slices.Index(errors, text) == i {
			kept.WriteString(text + "\n")
		}
	}
	return kept.Bytes(), true
}

func scrubbed(text string) string {
	return testsOwnName.ReplaceAllStringFunc(literal.ReplaceAllString(text, "…"), func(found string) string {
		if strings.HasPrefix(found, "variable") {
			return "class"
		}
		return ""
	})
}

// namesTest is true of javac's line that gives a class of the tests as the place of an error.
func (s cleanSource) namesTest(line string) bool {
	_, class, isPlace := strings.Cut(line, "location: class ")
	return isPlace && !mentions(s.ownFiles(), class[strings.LastIndex(class, ".")+1:])
}
