package web

import (
	"context"
	"errors"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/value/program"
)

// leavesAfter is the context of a client that goes away once the server has looked so many times.
type leavesAfter struct {
	context.Context
	looks *int
}

func (l leavesAfter) Err() error {
	if *l.looks--; *l.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestAbandonedColouringStopsAndIsNotRemembered(t *testing.T) {
	source, looks := program.SingleFile("", "rust", []byte(strings.Repeat("let x = 1;\n", 20))), 10
	if _, err := highlight(leavesAfter{t.Context(), &looks}, source); !errors.Is(err, context.Canceled) || looks != -1 {
		t.Errorf("the lexer took %d steps after the client left, and gave %v", -1-looks, err)
	}
	if html := apptest.Must(highlight(t.Context(), source)); strings.Count(string(html), colouredKeyword) != 20 {
		t.Errorf("the next view is not coloured throughout:\n%s", html)
	}
}
