package explain

import (
	"regexp"
	"slices"
	"strings"
)

// promptEnds are the characters after which a program waits for input.
const promptEnds = ":>?"

var (
	// request matches the words with which a program asks for input, in English at the start of a sentence, or in Korean.
	request = regexp.MustCompile(`(?i)(?:^|[.!,:>?]|\b(?:please|now))\s*(?:please|enter|input|type in|give me|how many)\b|입력\s*(?:하|해|[:>?])|넣으|넣어`)
	// statement matches a result that only starts like a request.
	statement = regexp.MustCompile(`(?i)\binput (?:is|was|has|must|cannot|error|invalid|not)\b`)
	// label matches the end of what may be a result's label and not a prompt, as in "Input 12:".
	label = regexp.MustCompile(`\d\s*[:>?]+$`)
	// leadingLabels matches what starts a line and may be short prompts, such as "Name: Score: ".
	leadingLabels = regexp.MustCompile(`(?m)^(?: *\pL[\pL ]{0,40}[:>?]+(?: |$))+`)
)

// splitPrompts parts a text into its prompts and the rest. A prompt runs from the start of a line that asks for input to
// the first of promptEnds after the request. With none of those it is the whole line, if another line follows.
//
// With onlySure, the rest keeps whatever may be a result: a sentence before the request, a request with no end, and a label.
func splitPrompts(text string, onlySure bool) (prompts []string, rest string) {
	var kept strings.Builder
	lines := filledLines(text)
	for i, line := range lines {
		for asks := !statement.MatchString(line); asks; {
			asked := request.FindStringIndex(line)
			if asked == nil {
				break
			}
			// The match may end with the prompt's own last character.
			end := strings.IndexAny(line[asked[1]-1:], promptEnds)
			if end < 0 {
				if i < len(lines)-1 && !onlySure {
					prompts, line = append(prompts, line), ""
				}
				break
			}
			after := strings.TrimLeft(line[asked[1]-1+end:], promptEnds)
			prompt, start := line[:len(line)-len(after)], 0
			if onlySure && label.MatchString(prompt) {
				start = len(prompt)
			} else if onlySure {
				start = 1 + strings.LastIndexAny(prompt[:asked[0]+1], ".!,"+promptEnds)
			}
			if kept.WriteString(prompt[:start]); start < len(prompt) {
				prompts = append(prompts, prompt[start:])
			}
			line = after
		}
		kept.WriteString(line + "\n")
	}
	return prompts, kept.String()
}

// promptSlip names a difference in the prompts, if what follows them is right.
func (o outputs) promptSlip() string {
	wanted, answer := splitPrompts(o.answer, true)
	doubtful, _ := splitPrompts(o.answer, false)
	// Where the answer has results among its prompts, the output's must be told from its prompts in the same way.
	printed, got := splitPrompts(o.got, !slices.Equal(wanted, doubtful))
	isRight := o.sameButForSpacing(answer, got) || o.sameButForPunctuation(answer, got)
	switch {
	case strings.TrimSpace(answer) == "":
		return ""
	case len(wanted) == 0 && len(printed) > 0 && (isRight || o.decoration(answer, got) != ""):
		return extraPrompt
	case !isRight || len(wanted) == 0:
		return ""
	case len(printed) == 0:
		return missingPrompt
	default:
		return promptWording
	}
}

// labelSlip names short prompts or labels that one side has and the other lacks, if all else is right. Different ones,
// such as "Even:" and "Odd:", may be the result.
func (o outputs) labelSlip() string {
	answer, got := leadingLabels.ReplaceAllString(o.answer, ""), leadingLabels.ReplaceAllString(o.got, "")
	labels := func(text string) []string {
		return strings.Fields(strings.ToLower(strings.Join(leadingLabels.FindAllString(text, -1), " ")))
	}
	// "Not prime:" for "Prime:" has more words, but no more labels.
	marks := func(words []string) int {
		return len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.ContainsAny(word, promptEnds) }))
	}
	switch wanted, printed := labels(o.answer), labels(o.got); {
	case strings.TrimSpace(answer) == "" || !o.sameTokens(answer, got):
		return ""
	case hasMore(wanted, printed) && marks(wanted) > marks(printed):
		return missingPrompt
	case len(wanted) == 0 && len(printed) > 0:
		return extraOutput
	default:
		return ""
	}
}

// hasMore reports whether the longer list is the shorter with some put in.
func hasMore(longer, shorter []string) bool {
	found := 0
	for _, word := range longer {
		if found < len(shorter) && shorter[found] == word {
			found++
		}
	}
	return found == len(shorter) && len(longer) > len(shorter)
}
