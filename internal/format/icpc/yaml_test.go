package icpc_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/format/bundle"
)

func expectRefusal(t *testing.T, text string, parts ...string) {
	t.Helper()
	_, err := read(t, blob.Temporary(t.TempDir()), apptest.Package(text))
	expectSaid(t, err, parts...)
}

func expectSaid(t *testing.T, said error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if said == nil || !strings.Contains(said.Error(), part) {
			t.Errorf("want %q, got %.300v", part, said)
		}
	}
}

func TestAFaultInYAMLIsGivenWithItsLineKeyAndFix(t *testing.T) {
	const config, group = "problem.yaml", "data/secret/testdata.yaml"
	for _, fault := range []struct{ name, file, text, place, fix string }{
		{"tab", config, "name: R\nauthor: M\nlimits:\n\tmemory: 128\n  output: 4", "line 4 (memory)", "spaces"},
		{"unit", config, "name: R\nlimits:\n  memory: 256MB", "line 3 (limits.memory)", "whole number of MiB"},
		{"seconds", config, "limits:\n  time_limit: 2s", "line 2 (limits.time_limit)", "number of seconds"},
		{"fraction", config, "limits:\n  output: 0.5", "line 2 (limits.output)", "whole number of MiB"},
		{"colon", config, "name: Week 3: Ratios", "line 1 (name)", `name: "Week 3: Ratios"`},
		{"sign", config, "name: R\nauthor: @mina", "line 2 (author)", `author: "@mina"`},
		{"star", config, "name: R\nsource: *star", "line 2 (source)", `source: "*star"`},
		{"quote", config, "license: cc0\nname: \"Ratios\nauthor: M", "line 2 (name)", "Close"},
		{"bracket", config, "name: R\nkeywords: [a, b\nauthor: M", "line 2 (keywords)", "Close"},
		{"backslash", config, `name: "\sum"`, "line 1 (name)", "single quotes"},
		{"indent", config, "limits:\n    memory: 128\n  output: 4", "line 3 (output)", "Indent"},
		{"over-indent", config, "name: R\n  author: M", "line 2 (author)", "Indent"},
		{"no space", config, "name: R\nauthor:Mina\nsource: S", "line 2 (author)", "a colon and a space"},
		{"no space alone", config, "limits:\n  memory:128", "line 2 (limits)", "a colon and a space"},
		{"twice", config, "name: R\nauthor: M\nname: S", "line 3 (name)", "line 1"},
		{"list", config, "license: [a, b]", "line 1 (license)", "one value"},
		{"no keys", config, "just words", "line 1", "a colon and a space"},
		{"range", config, "name: R\nlimits:\n  memory: 99999", "line 3 (limits.memory)", "16 to 8192"},
		{"group", group, "on_reject: break\naccept_score: ten", "line 2 (accept_score)", "a number"},
		{"test", "data/secret/1.yaml", "output_validator_args: {a: b}", "line 1 (output_validator_args)", "list"},
		{"solutions", "submissions/submissions.yaml", "accepted/a.c:\n  permitted: {AC: 1}", "line 2 (accepted/a.c.permitted)", "list"},
		{"glob", "submissions/submissions.yaml", "*/a.c:\n  language: c", "line 1", `"*/a.c":`},
		{"ours", "judge.yaml", "tests:\n- path: secret/1\n  sample: maybe", "line 3 (tests.sample)", "true or false"},
	} {
		t.Run(fault.name, func(t *testing.T) {
			expectRefusal(t, "-- "+fault.file+" --\n"+fault.text+"\n"+oneTest, fault.file, fault.place, fault.fix)
		})
	}
}

func repeated(count int, pattern string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, pattern, i, i+1)
	}
	return text.String()
}

func TestAPackageThatWouldTakeUnboundedWorkIsRefused(t *testing.T) {
	const config = "-- problem.yaml --\n"
	for name, c := range map[string]struct{ text, want string }{
		"aliases":    {config + "a0: &a0 [x]\n" + repeated(30, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d, *a%[1]d]\n"), "too much YAML"},
		"own alias":  {config + "keywords: &a [*a]\n", "too much YAML"},
		"long list":  {config + "keywords: [" + strings.Repeat("a,", 200_000) + "]\n", "too much YAML"},
		"many keys":  {config + repeated(5000, "k%d: %d\n"), "too much YAML"},
		"nesting":    {config + "keywords: " + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "\n", "too much YAML"},
		"many files": {"-- big --\n#" + strings.Repeat("x", 3<<20) + "\n" + repeated(4, "-- data/secret/t%[1]d.in --\n-- data/secret/t%[1]d.ans --\n-- data/secret/t%[1]d.yaml --\n-> ../../big\n"), "too much YAML"},
		"arguments":  {config + "validator_flags: " + strings.Repeat("case_sensitive ", 1000) + "\n", "arguments"},
		"groups":     {repeated(1100, "-- data/secret/g%[1]d/1.in --\n-- data/secret/g%[1]d/1.ans --\n"), "folders of tests"},
	} {
		t.Run(name, func(t *testing.T) { expectRefusal(t, c.text+oneTest, c.want) })
	}
}

func TestFoldersNestedTooDeeplyAreRefused(t *testing.T) {
	_, err := bundle.FolderTree(fstest.MapFS{strings.Repeat("a/", 40) + "x": {}}, "")
	expectSaid(t, err, "nested deeper")
}
