package main

import (
	"slices"
	"testing"
)

// .ci/package tries the rest of becomeService, which only the installed binary does.
func TestACommandGetsTheServicesSettings(t *testing.T) {
	settings := parseSettings("#JUDGE_JOBS=1\n; JUDGE_ADDR=:1\n\n JUDGE_DATA = \"/srv/the judge\" \r\nJUDGE_NATS_TOKEN='a=b#c'\nJUDGE_LANGUAGES=theirs\nPATH=/opt/bin")
	got := serviceEnvironment([]string{"PATH=/root/bin", "HOME=/root", "TMPDIR=/root/tmp", "LANG=ko_KR", "JUDGE_LANGUAGES=mine", "JUDGE_DATA="}, settings)
	want := []string{"HOME=/nonexistent", "JUDGE_AS_SERVICE=1", "JUDGE_DATA=/srv/the judge", "JUDGE_LANGUAGES=mine", "JUDGE_NATS_TOKEN=a=b#c",
		"LANG=ko_KR", "PATH=/opt/bin", "TMPDIR=/tmp", "XDG_CACHE_HOME=/var/cache/judge"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
