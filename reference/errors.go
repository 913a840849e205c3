package reference

import "fmt"

// Cause is a kind of fault in a board.
type Cause string

// The causes, each with the fields of ParseError that it fills.
const (
	NumberCount   Cause = "number-count"   // Subject, Got, Want
	NotANumber    Cause = "not-a-number"   // Subject, Got
	OutOfRange    Cause = "out-of-range"   // Subject, Got, Want as the maximum
	RowLength     Cause = "row-length"     // Got, Want
	TooFewRows    Cause = "too-few-rows"   // Got, Want
	TooManyRows   Cause = "too-many-rows"  // Want
	BadCell       Cause = "bad-cell"       // Got
	UnknownPlayer Cause = "unknown-player" // Got, Want as P
	NoCastle      Cause = "no-castle"      // Got
)

// ParseError says where and why a text is not a board. Lines and columns count characters from 1.
type ParseError struct {
	Line, Column int
	Cause        Cause
	// Subject is the name that the statement uses, such as N or S2.
	Subject string
	Got     string
	Want    int
}

func (e *ParseError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.reason())
}

func (e *ParseError) reason() string {
	switch e.Cause {
	case NumberCount:
		return fmt.Sprintf("%s: want %d numbers, got %s", e.Subject, e.Want, e.Got)
	case NotANumber:
		return fmt.Sprintf("%s: %q is not a whole number", e.Subject, e.Got)
	case OutOfRange:
		return fmt.Sprintf("%s: %s is outside 1 to %d", e.Subject, e.Got, e.Want)
	case RowLength:
		return fmt.Sprintf("want %d cells in the row, got %s", e.Want, e.Got)
	case TooFewRows:
		return fmt.Sprintf("want %d rows, got %s", e.Want, e.Got)
	case TooManyRows:
		return fmt.Sprintf("text follows the last of %d rows", e.Want)
	case BadCell:
		return fmt.Sprintf("%q is not '.', '#' or a player's digit", e.Got)
	case UnknownPlayer:
		return fmt.Sprintf("a castle of player %s, but P is %d", e.Got, e.Want)
	default:
		return fmt.Sprintf("player %s has no castle", e.Got)
	}
}
