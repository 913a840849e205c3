// Package unittest makes a problem of an instructor's own unit tests.
//
// Each case is one of the manifest's tests, whose input is the case's id, and runs in a process of its own. Grading,
// limits and what students may see are therefore as for any problem. Learn finds the cases, by running the reference or
// else by reading the tests (learn.go, stated.go), and Arrange names them and gives them their points and visibility
// (arrange.go). How each framework is built and run is data in package language.
package unittest

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/judging/language"
	"judge/internal/value/problem"
)

// Framework has an ID for manifests, a Name for people, and the id of the Language that it tests.
type Framework = language.Framework

// Frameworks lists those that the judge supports, whether or not this machine has them.
func Frameworks() []Framework { return language.Frameworks() }

var notInName = regexp.MustCompile(`[\s_.-]+`)

// FindFramework takes a framework's id, name or alias, in any case. It refuses any other with a message.Message.
func FindFramework(name string) (Framework, error) {
	plain := func(name string) string { return strings.ToLower(notInName.ReplaceAllString(name, "")) }
	var ids []string
	for _, f := range Frameworks() {
		if slices.ContainsFunc(append([]string{f.ID}, f.Aliases...), func(known string) bool { return plain(known) == plain(name) }) {
			return f, nil
		}
		ids = append(ids, f.ID)
	}
	return Framework{}, message.New("unit.unknown-framework", "Name", shortened(name, problem.MaxNameLength), "Offered", strings.Join(ids, ", "))
}

// Tests reports whether unit tests can test a solution in the language.
func Tests(tests problem.UnitTests, languageID string) bool {
	f, err := FindFramework(tests.Framework)
	return err == nil && f.Language == languageID
}

// New makes the problem of a suite whose harness has unit tests.
func New(suite problem.Suite) problem.Problem { return tested{suite} }

type tested struct{ suite problem.Suite }

// Suite implements problem.Problem.
func (t tested) Suite() problem.Suite { return t.suite }

// Validate implements problem.Problem.
func (tested) Validate(context.Context, []byte, textfile.Encoding) (problem.Input, error) {
	return problem.Input{}, message.New("unit.no-inputs")
}

// Check implements problem.Problem.
func (tested) Check(context.Context, problem.Case, []byte) (problem.Judgement, error) {
	return problem.Judgement{}, errors.New("a unit test is judged by its framework, and has no output to check")
}

// shortened makes one printable line of at most limit characters. It keeps both ends, where names differ.
func shortened(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(textfile.Printable([]byte(text))), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit/2]) + "…" + string(runes[len(runes)-limit/2+1:])
}
