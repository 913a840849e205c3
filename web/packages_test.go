package web

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
)

// contestZip holds two packages, one of which links to a test in the other.
func contestZip() []byte {
	var written bytes.Buffer
	archive := zip.NewWriter(&written)
	for name, content := range map[string]string{
		"first/problem.yaml": "", "first/data/secret/1.in": "shared", "two-sums/problem.yaml": "limits: {time_limit: 1}",
		"two-sums/data/secret/1.in": "../../../first/data/secret/1.in", "two-sums/data/secret/1.ans": "",
	} {
		header := &zip.FileHeader{Name: "contest/" + name}
		if strings.HasPrefix(content, "../") {
			header.SetMode(fs.ModeSymlink)
		}
		apptest.Must(apptest.Must(archive.CreateHeader(header)).Write([]byte(content)))
	}
	archive.Close()
	return written.Bytes()
}

func TestAPackageIsTakenFromAContestAndExportedInBothFormats(t *testing.T) {
	t.Parallel()
	class := apptest.Start(t, app.Config{}).Work()
	instructor := class.User("instructor", store.Instructor)
	b := openBrowser(t, class)
	b.become(instructor)
	for _, c := range []struct{ linksWithin, want string }{{"", "leaves the package"}, {"contest", "imported, as a draft"}} {
		b.visit("/new-problem")
		b.upload("[name=zip]", "contest.zip", contestZip())
		b.click("#contest summary")
		b.fill("[name=package]", "two-sums", "[name=links-within]", c.linksWithin)
		b.look("import-from-a-contest")
		b.follow("#import button")
		b.wait("[data-ended=true]")
		b.expect("#progress", c.want)
	}

	teacher := visitor{apptest.Must(New(class.App, Config{})), instructor}
	const address = "/problems/two-sums/package.zip"
	teacher.get("/problems/two-sums/tests").expect(t, http.StatusOK, address+`"`, address+`?format=legacy"`)
	for query, version := range map[string]string{"": "2025-09", "?format=legacy": "legacy"} {
		got := teacher.get(address+query).expect(t, http.StatusOK)
		files := apptest.Must(zip.NewReader(strings.NewReader(got.body), int64(len(got.body))))
		config, input := apptest.Must(fs.ReadFile(files, "twosums/problem.yaml")), apptest.Must(fs.ReadFile(files, "twosums/data/secret/1-secret-1.in"))
		if !bytes.Contains(config, []byte("version: "+version)) {
			t.Errorf("%q does not give the format %s:\n%s", query, version, config)
		}
		if string(input) != "shared" {
			t.Errorf("%q gives the input %q", query, input)
		}
		if name := got.header.Get("Content-Disposition"); !strings.HasSuffix(name, "=twosums.zip") {
			t.Errorf("%q is sent as %q", query, name)
		}
	}
	teacher.get(address+"?format=other").expect(t, http.StatusUnprocessableEntity, "2025-09 or legacy")
}
