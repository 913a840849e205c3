package unittest

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

var (
	commentOrLiteral = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	googleTestMacro  = regexp.MustCompile(`(?m)^\s*(TEST|TEST_F|TEST_P|TYPED_TEST|TYPED_TEST_P)\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)`)
	catchMacro       = regexp.MustCompile(`(?m)^\s*(TEST_CASE|SCENARIO|TEST_CASE_METHOD)\s*\((?:[^"()]*,)?\s*("(?:\\.|[^"\\\n])*")\s*(?:,\s*"([^"]*)")?`)
	javaWord         = regexp.MustCompile(`(?s)""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|@?[\pL_$][\pL\pN_$.]*|[{}();]`)
	// beyondStating finds tests whose cases depend on more than the text shows.
	beyondStating = regexp.MustCompile(`\bTEMPLATE_\w*TEST_CASE|@RunWith\b|\babstract\s+class\b|\bextends\s+\w*Test`)
)

// Stated reads the cases from the text of tests in Java or C++, which cannot be run without a solution. A parameterised
// test is one case. ok is false if the text does not tell all of them.
func Stated(framework Framework, tests []program.File) (learned Learned, ok bool) {
	for _, file := range tests {
		extension, name := path.Ext(file.Path), path.Base(file.Path)
		if !slices.Contains([]string{".java", ".cpp", ".cc", ".cxx"}, extension) || strings.HasPrefix(name, "catch_amalgamated") {
			continue
		}
		code := commentOrLiteral.ReplaceAllStringFunc(string(file.Content), func(text string) string {
			if text[0] == '/' {
				return " "
			}
			return text
		})
		if beyondStating.MatchString(code) {
			return Learned{}, false
		}
		switch {
		case extension == ".java":
			learned.readJava(file.Path, code)
		case framework.ID == "catch2":
			learned.readCatch(file.Path, code)
		default:
			learned.readGoogleTest(file.Path, code)
		}
	}
	return learned, len(learned.Cases) > 0
}

// state keeps only enough cases for Arrange to refuse that there are too many.
func (l *Learned) state(c Case, skipped bool) {
	if skipped {
		l.Skipped = append(l.Skipped, c)
	} else if len(l.Cases) <= problem.MaxTests && !slices.Contains(l.Cases, c) {
		l.Cases = append(l.Cases, c)
	}
}

func (l *Learned) readGoogleTest(file, code string) {
	// An id is a filter, which may match all of a test's instances.
	filters := map[string]string{"TEST_P": "*/SUITE.NAME/*:SUITE.NAME/*", "TYPED_TEST": "SUITE/*.NAME", "TYPED_TEST_P": "*/SUITE/*.NAME"}
	for _, match := range googleTestMacro.FindAllStringSubmatch(code, -1) {
		c := Case{ID: match[2] + "." + match[3], Name: match[2] + "." + match[3], File: file}
		if filter, has := filters[match[1]]; has {
			c.ID = strings.NewReplacer("SUITE", match[2], "NAME", match[3]).Replace(filter)
		}
		l.state(c, strings.Contains("."+c.Name, ".DISABLED_"))
	}
}

func (l *Learned) readCatch(file, code string) {
	for _, match := range catchMacro.FindAllStringSubmatch(code, -1) {
		name, err := strconv.Unquote(match[2])
		if err != nil {
			name = strings.Trim(match[2], `"`)
		}
		if match[1] == "SCENARIO" {
			name = "Scenario: " + name
		}
		l.state(Case{ID: name, Name: name, File: file}, strings.Contains(match[3], "[."))
	}
}

// javaScope is a pair of braces, which has a class if it is the body of one.
type javaScope struct {
	class    string
	disabled bool
}

func (l *Learned) readJava(file, code string) {
	var (
		prefix, previous string
		open             []javaScope
		// next gathers what is said of the declaration that is being read.
		next   javaScope
		isTest bool
	)
	for _, word := range javaWord.FindAllString(code, -1) {
		annotation := word[strings.LastIndexAny(word, "@.")+1:]
		switch {
		case previous == "package":
			prefix = word + "."
		case previous == "class":
			next.class = word
		case word[0] == '@':
			isTest = isTest || slices.Contains([]string{"Test", "ParameterizedTest", "RepeatedTest", "TestFactory"}, annotation)
			next.disabled = next.disabled || annotation == "Disabled" || annotation == "Ignore"
		case word == "(" && isTest && previous[0] != '@':
			c, disabled := javaCase(prefix, open, previous)
			c.File = file
			l.state(c, disabled || next.disabled)
			next, isTest = javaScope{}, false
		case word == "{" && !isTest:
			open, next = append(open, next), javaScope{}
		case word == "}" && !isTest && len(open) > 0:
			open = open[:len(open)-1]
		}
		previous = word
	}
}

func javaCase(prefix string, open []javaScope, method string) (c Case, disabled bool) {
	var classes []string
	for _, scope := range open {
		classes, disabled = append(classes, scope.class), disabled || scope.disabled
	}
	return Case{ID: prefix + strings.Join(classes, "$") + "#" + method, Name: strings.Join(append(classes, method), ".")}, disabled
}
