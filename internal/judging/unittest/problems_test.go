package unittest_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/unittest"
	"judge/internal/value/job"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

const (
	threeCases = `
-- problem.yaml --
-- unit_tests/test_sign.py --
import unittest
from sign import sign
class Sign(unittest.TestCase):
    def test_positive(self): self.assertEqual(sign(5), 1)
    def test_negative(self): self.assertEqual(sign(-5), -1)
    def test_zero(self): self.assertEqual(sign(0), 0)
`
	rightSign  = "def sign(n): return (n > 0) - (n < 0)\n"
	withRight  = "-- submissions/accepted/sign.py --\n" + rightSign
	plainRules = "-- judge.yaml --\nunit_tests: {framework: unittest}\n"
)

func python(text string) program.Source { return program.SingleFile("", program.Python, []byte(text)) }

func TestPointsAndVisibilitySurviveAnExport(t *testing.T) {
	im := mustImport(t, "unittest", threeCases+withRight+`
-- judge.yaml --
unit_tests:
  framework: unittest
  visible: Sign.test_positive
  points: {Sign: 2, test_zero: 6}
`)
	graded, shown := gradeFor(t, im, python("def sign(n): return 1 if n >= 0 else -1"))
	if graded.Score != 40 || strings.Contains(shown, "zero") || strings.Contains(shown, "negative") {
		t.Errorf("want 4 of 10 points, and no hidden name: %s", shown)
	}
	for _, format := range []icpc.Format{icpc.Newest, icpc.Legacy} {
		open := func(hash blob.Hash) (io.ReadCloser, error) {
			content, err := im.Files.Read(hash)
			return io.NopCloser(bytes.NewReader(content)), err
		}
		var zipped bytes.Buffer
		export := icpc.Export{ID: "sign", Title: "Sign", Manifest: im.Manifest, Format: format, Open: open}
		export.ToLaTeX = func(text string) (string, message.Message) { return text, message.Message{} }
		if err := testenv.Must(icpc.Pack(export)).Write(&zipped); err != nil {
			t.Fatal(err)
		}
		again, err := importTree(t, "unittest", testenv.Must(bundle.ZipTree(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()), "")))
		if err != nil || !reflect.DeepEqual(again.Manifest, im.Manifest) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", format, err, again.Manifest, im.Manifest)
		}
	}
}

func TestASolutionInAnotherLanguageIsRefused(t *testing.T) {
	im := mustImport(t, "unittest", threeCases+withRight+plainRules)
	_, shown := gradeFor(t, im, program.SingleFile("sign.c", "c", []byte("int main(void) {}")))
	requireWords(t, shown, `"CE"|cannot be solved in`)
	if len(im.Manifest.Groups) > 0 {
		t.Errorf("cases that weigh the same have groups: %v", im.Manifest.Groups)
	}
	if needs := job.Needs(im.Manifest)[job.Grade]; len(needs) != 1 || !slices.Contains(im.Grader.Languages().Abilities(), needs[0]) {
		t.Errorf("grading needs %q, and this machine offers %q", needs, im.Grader.Languages().Abilities())
	}
}

func TestTestsAreReadInTheEncodingThatTheyDeclare(t *testing.T) {
	im := mustImport(t, "unittest", plainRules+`-- submissions/accepted/greeting.py --
word = "안녕"
-- unit_tests/test_greeting.py --
# -*- coding: cp949 -*-
import unittest, greeting
class Greeting(unittest.TestCase):
    def test_word(self): self.assertEqual(greeting.word, "`+"\xbe\xc8\xb3\xe7"+`")
`)
	if got := caseNames(im.Manifest); got != "Greeting.test_word" {
		t.Errorf("the cases are %q: %v", got, im.Warnings)
	}
}

func TestAMistakeIsNamedFromTheCasesThatFail(t *testing.T) {
	im := mustImport(t, "unittest", threeCases+withRight+plainRules+`mistakes:
  - {id: zero, solution: wrong_answer/zero.py, name: Zero is positive, hint: Try zero.}
-- submissions/wrong_answer/zero.py --
def sign(n): return 1 if n >= 0 else -1
`)
	for text, named := range map[string]bool{"def sign(n): return -1 if n < 0 else 1": true, "def sign(n): return -1 if n <= 0 else 1": false} {
		if _, shown := gradeFor(t, im, python(text)); strings.Contains(shown, "mistake ") != named {
			t.Errorf("%s: want named = %v in %s", text, named, shown)
		}
	}
}

func TestWithNoReferenceTheCasesAreThoseOfTheTests(t *testing.T) {
	im := mustImport(t, "unittest", threeCases+"    @unittest.skip('later')\n    def test_later(self): pass\n"+plainRules)
	requireWords(t, fmt.Sprint(im.Warnings), "no right solution|Sign.test_later")
	for name, want := range map[string]string{"sign.py": "...", "": "..."} {
		if graded, shown := gradeFor(t, im, program.SingleFile(name, program.Python, []byte(rightSign))); marks(graded) != want {
			t.Errorf("as %q, want %s: %s", name, want, shown)
		}
	}
}

func TestCasesAreReadFromTestsThatCannotBeCompiled(t *testing.T) {
	for _, c := range []struct{ framework, file, text, want string }{
		{"junit5", "ATest.java", `package p.q; class ATest {
			// @Test void commented() {}
			@Test @DisplayName("a { b") void first() { run(A.class, () -> { }); }
			@Disabled("later") @Test void later() {}
			@ParameterizedTest @ValueSource(ints = {1, 2}) void table(int n) {}
			@Nested class Inner { @org.junit.Test(expected = Error.class) public void deep() {} }
			void helper() {} }`, "p.q.ATest#first p.q.ATest#table p.q.ATest$Inner#deep"},
		{"gtest", "a.cc", "TEST(A, B) {}\n/* TEST(A, C) {} */\nTEST_F(A, DISABLED_D) {}\nTYPED_TEST(T, E) {}", "A.B T/*.E"},
		{"catch2", "a.cpp", "TEST_CASE(\"a \\\"b\\\"\", \"[x]\") {}\nTEST_CASE(\"c\", \"[.]\") {}\nSCENARIO(\"d\") {}", `a "b" Scenario: d`},
		{"junit4", "ATest.java", "@RunWith(Parameterized.class) class ATest { @Test void a() {} }", ""},
	} {
		learned, _ := unittest.Stated(testenv.Must(unittest.FindFramework(c.framework)), []program.File{{Path: c.file, Content: []byte(c.text)}})
		var ids []string
		for _, stated := range learned.Cases {
			ids = append(ids, stated.ID)
		}
		if got := strings.Join(ids, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.framework, got, c.want)
		}
	}
}

func TestAnInstructorSeesTheLineOfTestsThatDoNotCompile(t *testing.T) {
	_, err := importTree(t, "junit5", apptest.Package(`-- problem.yaml --
-- judge.yaml --
unit_tests: {framework: junit5}
-- submissions/accepted/Sign.java --
class Sign {}
-- unit_tests/SignTest.java --
class SignTest {
    @org.junit.jupiter.api.Test void zero() { Sign.of(0); }
}
`))
	requireWords(t, fmt.Sprint(err), "unit_tests/SignTest.java:2|Sign.of(0)")
}

func TestAJarOfTheTestsGoesBeforeTheMachines(t *testing.T) {
	testenv.Soak(t)
	jar := testenv.Must(bundle.Zip([]program.File{{Path: "META-INF/MANIFEST.MF", Content: []byte("Manifest-Version: 1.0\n")}}))
	im, err := importTree(t, "junit5", testenv.Must(bundle.FolderTree(fstest.MapFS{
		"problem.yaml":                   {},
		"judge.yaml":                     {Data: []byte("unit_tests: {framework: junit5}")},
		"submissions/accepted/Sign.java": {Data: []byte("class Sign {}")},
		"unit_tests/lib/newer.jar":       {Data: jar},
		"unit_tests/JarTest.java": {Data: []byte(`class JarTest { @org.junit.jupiter.api.Test void first() {
			String found = ClassLoader.getSystemResource("META-INF/MANIFEST.MF").toString();
			assert found.contains("newer.jar") : found; } }`)},
	}, "")))
	if err != nil || caseNames(im.Manifest) == "" {
		t.Errorf("the case does not pass: %v", err)
	}
}

func TestNamesAreFitToBeTestsNames(t *testing.T) {
	manifest := problem.Manifest{Lab: problem.Lab{UnitTests: &problem.UnitTests{}}}
	long := strings.Repeat("long ", 40)
	cases := []unittest.Case{{ID: "1", Name: "t", File: "a.py"}, {ID: "2", Name: "t", File: "b.py"}, {ID: "3", Name: ".."}, {ID: "4", Name: long}, {ID: "5", Name: strings.ToUpper(long)}}
	testenv.Must(unittest.Arrange(&manifest, unittest.Learned{Cases: cases}, blob.Temporary(t.TempDir()).Put))
	names := strings.Split(caseNames(manifest), "|")
	if !slices.Equal(names[:3], []string{"a.t", "b.t", "case"}) || len([]rune(names[4])) > problem.MaxNameLength || strings.EqualFold(names[3], names[4]) {
		t.Errorf("got %q", names)
	}
}

func TestFaultyPackagesAreRefusedWithTheCause(t *testing.T) {
	rules := func(text string) string { return "-- judge.yaml --\nunit_tests: {" + text + "}\n" }
	for id, text := range map[string]string{
		"unit.no-framework":       threeCases,
		"unit.unknown-framework":  threeCases + rules("framework: nose"),
		"unit.no-files":           plainRules,
		"unit.bad-points":         threeCases + rules("framework: unittest, points: {a: -1}"),
		"unit.no-points":          threeCases + withRight + rules(`framework: unittest, points: {"*": 0}`),
		"unit.hides-nothing":      threeCases + withRight + rules("framework: unittest, hidden: [test_zer0]"),
		"unit.reference-unusable": threeCases + plainRules + "-- submissions/accepted/sign.py --\nimport absent_library\n",
		"unit.no-cases":           threeCases + plainRules + "-- submissions/accepted/sign.py --\ndef sign(n): pass\n",
	} {
		_, err := importTree(t, "unittest", apptest.Package(text))
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID != id {
			t.Errorf("want %s, got %v", id, err)
		}
	}
}
