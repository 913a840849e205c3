package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
)

func unzip(t *testing.T, headers ...zip.FileHeader) ([]File, []string, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, header := range headers {
		if _, err := writer.CreateRaw(&header); err != nil {
			t.Fatal(err)
		}
	}
	writer.Close()
	return Unzip(bytes.NewReader(archive.Bytes()), int64(archive.Len()), textfile.CP949)
}

func named(names ...string) (headers []zip.FileHeader) {
	for _, name := range names {
		headers = append(headers, zip.FileHeader{Name: name})
	}
	return headers
}

func TestZipsAsArchiversMakeThem(t *testing.T) {
	files, clutter, err := unzip(t, named("t/", "t/10.in", "t/2.IN", `t\1.in`, "t/out/1.out", "t/.DS_Store", "__MACOSX/t/._1.in", "t/README",
		"t/sample/\xc7\xd1.in", "t/sample/\u1112\u1161\u11ab.ans")...)
	tests, others := Pair(files, false)
	var got []string
	for _, test := range tests {
		got = append(got, fmt.Sprint(test.Name, " ", len(test.Answers), " ", test.Sample))
	}
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"1 1 false", "2 0 false", "10 0 false", "sample/한 1 true"}; !slices.Equal(got, want) {
		t.Errorf("the tests are %q, want %q", got, want)
	}
	if len(clutter) != 2 {
		t.Errorf("the clutter is %q, want two files", clutter)
	}
	if !slices.Equal(others, []string{"README"}) {
		t.Errorf("the files that are no tests are %q, want README", others)
	}
}

func TestZipsPastTheLimitsAreRefused(t *testing.T) {
	for want, headers := range map[string][]zip.FileHeader{
		"zip.too-many":  slices.Repeat(named("a"), MaxEntries+1),
		"zip.too-deep":  named(strings.Repeat("a/", MaxDepth+1) + "1.in"),
		"zip.outside":   named("a/../../1.in"),
		"zip.too-large": {{Name: "1.in", UncompressedSize64: MaxUnpackedBytes / 2}, {Name: "2.in", UncompressedSize64: MaxUnpackedBytes/2 + 1}},
		"zip.encrypted": {{Name: "1.in", Flags: 1}},
	} {
		_, _, err := unzip(t, headers...)
		if refusal, _ := errors.AsType[message.Message](err); refusal.ID != want {
			t.Errorf("want %s, got %v", want, err)
		}
	}
	if _, _, err := Unzip(strings.NewReader("PK\x03\x04 cut short"), 14, ""); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a cut zip gave %v", err)
	}
}
