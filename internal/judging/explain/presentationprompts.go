package explain

import (
	"regexp"
	"strings"
)

// promptEnds are the characters after which a program waits for input.
const promptEnds = ":>?"

var (
	// request matches the words with which a program asks for input, in English at the start of a sentence, or in Korean.
	request = regexp.MustCompile(`(?i)(?:^|[.!,:>?]|\b(?:please|now))\s*(?:please|enter|input|type in|give me|how many)\b|입력\s*(?:하|해|[:>?])|넣으|넣어`)
	// statement matches a result that only starts like a request.
	statement = regexp.MustCompile(`(?i)\binput (?:is|was|has|must|cannot|error|invalid|not)\b`)
)

// splitPrompts parts a text into its prompts and the rest. A prompt runs from the start of a line that asks for input to
// the first of promptEnds after the request. With none of those it is the whole line, if another line follows.
func splitPrompts(text string) (prompts []string, rest string) {
	var kept strings.Builder
	lines := filledLines(text)
	for i, line := range lines {
		for {
			asked := request.FindStringIndex(line)
			if asked == nil || statement.MatchString(line) {
				break
			}
			// The match may end with the prompt's own last character.
			end := strings.IndexAny(line[asked[1]-1:], promptEnds)
			if end < 0 {
				if i < len(lines)-1 {
					prompts, line = append(prompts, line), ""
				}
				break
			}
			after := strings.TrimLeft(line[asked[1]-1+end:], promptEnds)
			prompts, line = append(prompts, line[:len(line)-len(after)]), after
		}
		kept.WriteString(line + "\n")
	}
	return prompts, kept.String()
}

// promptSlip names a difference in the prompts, if what follows them is right.
func (o outputs) promptSlip() string {
	wanted, answer := splitPrompts(o.answer)
	printed, got := splitPrompts(o.got)
	isRight := o.sameButForSpacing(answer, got) || o.sameButForPunctuation(answer, got)
	switch {
	case strings.TrimSpace(answer) == "":
		return ""
	case len(wanted) == 0 && len(printed) > 0 && (isRight || o.decoration(answer, got) != ""):
		return extraPrompt
	// Without the mark that ends a prompt, a line of the answer that starts with "Enter" may be a result.
	case !isRight || !strings.ContainsAny(strings.Join(wanted, ""), promptEnds):
		return ""
	case len(printed) == 0:
		return missingPrompt
	default:
		return promptWording
	}
}
