package program

import (
	"context"
	"regexp"

	"judge/internal/base/message"
)

// Harness is what a problem builds around every solution: its included files, and the driver that calls the solution.
type Harness interface {
	// Key is equal for harnesses that add the same to every source.
	Key() string
	// Around gives the additions for a source, whose Language is set. It refuses, with a message.Message, a source that it
	// cannot be built around. That is the source's compile error.
	Around(ctx context.Context, source Source) (Additions, error)
}

// UnitTested is a Harness that may have unit tests.
type UnitTested interface {
	// Framework is the id of the framework that tests a solution in the language, or "".
	Framework(language string) string
}

// Additions are what a Harness adds to one source. The zero value adds nothing.
type Additions struct {
	// Name, unless empty, is the path that a source of one file is compiled under. The files of any other keep their paths.
	Name string
	// Files are in UTF-8, and replace the source's files of the same path.
	Files []File
	// Entry, unless empty, is the one of Files that the program starts from. Otherwise that is one named main, if any.
	Entry string
	// Apart are the source's files that are there to be read or included, and are not given to the compiler.
	Apart []string
	// Mismatch, unless zero, is said after a compile error in Entry, which means that the source lacks what Entry calls.
	Mismatch message.Message
	// Noise, unless nil, matches the compiler's messages that only Entry causes, which are not shown.
	Noise *regexp.Regexp
	// Notice, unless zero, tells the student of a guess that was made about their files.
	Notice message.Message
	// Tests are an instructor's unit tests, and Expected the paths that their problem's own solution has.
	Tests    []File
	Expected []string
}
