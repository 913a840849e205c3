package main

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"judge/internal/base/testenv"
)

func TestMisspeltSettings(t *testing.T) {
	command := testenv.Must(newParser(t.Context()).Parse([]string{"serve"}))
	for name, want := range map[string]string{
		"JUDGE_ADRR": "mean JUDGE_ADDR?", "JUDGE_NO_PASSWORD": "mean JUDGE_NO_PASSWORDS?", "judge_addr": "mean JUDGE_ADDR?", "JUDGE_WALLPAPER": "--help",
		"JUDGE_ADDR": "[]", "JUDGE_TOKEN": "[]", "JUDGE_SEED": "[]", "JUDGE_SOAK": "[]", "JUDGE_AS_SERVICE": "[]", "PATH": "[]",
	} {
		if got := fmt.Sprint(misspeltSettings(command, []string{name + "=hunter2"})); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}

func TestTheServiceIsToldOfVariables(t *testing.T) {
	got := settingsHint("--acme needs --public-url; drop --acme, or see --help for a--b.")
	if !strings.HasSuffix(got, "/etc/default/judge, as variables: --acme = JUDGE_ACME, --public-url = JUDGE_PUBLIC_URL.\n") || settingsHint("See --help.") != "" {
		t.Errorf("the hint is %q", got)
	}
}

func TestWherePlainHTTPIsAMistake(t *testing.T) {
	for _, c := range []struct {
		public string
		port   int
		want   bool
	}{{"https://judge.test", 443, true}, {"https://judge.test:8443", 8443, true}, {"https://judge.test", 8080, false}, {"http://judge.test:8080", 8080, false}} {
		if got := expectsHTTPS(testenv.Must(url.Parse(c.public)), c.port); got != c.want {
			t.Errorf("%s on port %d gives %t", c.public, c.port, got)
		}
	}
}
