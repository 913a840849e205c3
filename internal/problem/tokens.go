package problem

import (
	"bytes"
	"strings"

	"judge/internal/message"
)

const (
	asciiSpace     = " \t\n\v\f\r"
	maxQuotedToken = 40
)

// CompareTokens accepts output that has the answer's tokens in order, with any ASCII white space between.
func CompareTokens(answer, output []byte) Judgement {
	for position := 1; ; position++ {
		var expected, got []byte
		expected, answer = nextToken(answer)
		got, output = nextToken(output)
		switch {
		case len(expected) == 0 && len(got) == 0:
			return Judgement{Verdict: Accepted}
		case bytes.Equal(expected, got):
			continue
		case len(got) == 0 && position == 1:
			return wrong("compare.no-output")
		case len(got) == 0:
			return wrong("compare.too-short", "Position", position, "Expected", quote(expected))
		case len(expected) == 0:
			return wrong("compare.too-long", "Got", quote(got))
		default:
			return wrong("compare.different", "Position", position, "Expected", quote(expected), "Got", quote(got))
		}
	}
}

func nextToken(text []byte) (token, rest []byte) {
	text = bytes.TrimLeft(text, asciiSpace)
	end := bytes.IndexAny(text, asciiSpace)
	if end < 0 {
		return text, nil
	}
	return text[:end], text[end:]
}

func wrong(id string, namesAndValues ...any) Judgement {
	return Judgement{Verdict: WrongAnswer, Reason: message.New(id, namesAndValues...)}
}

func quote(token []byte) string {
	text := strings.ToValidUTF8(string(token[:min(len(token), maxQuotedToken)]), "\uFFFD")
	if len(token) > maxQuotedToken {
		text += "…"
	}
	return text
}
