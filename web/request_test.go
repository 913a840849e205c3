package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"judge/internal/app/apptest"
)

// A folder may have more files than a process may hold open.
func TestAFolderAtTheLimitIsReadWithNoFileHeldOpen(t *testing.T) {
	const count = 5000
	var body strings.Builder
	for i := range count {
		fmt.Fprintf(&body, "--x\r\nContent-Disposition: form-data; name=\"folder\"; filename=\"%0250d.in\"\r\nContent-Type: application/octet-stream\r\n\r\n%999d\r\n", i, i)
	}
	request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body.String()+"--x--"))
	request.Header.Set("Content-Type", "multipart/form-data; boundary=x")
	c := echo.New().NewContext(request, httptest.NewRecorder())
	defer discardUploads(c)
	if err := readBody(c, packageBodyLimit); err != nil {
		t.Fatal(err)
	}
	before, end := len(apptest.Must(os.ReadDir("/dev/fd"))), make([]byte, 4)
	for i, file := range uploads(c, "folder") {
		if _, err := file.Content.ReadAt(end, file.Size-4); err != nil || string(end) != fmt.Sprintf("%4d", i) {
			t.Fatalf("%s ends in %q: %v", file.Name, end, err)
		}
	}
	if opened := len(apptest.Must(os.ReadDir("/dev/fd"))) - before; opened > count/10 {
		t.Errorf("%d files were left open", opened)
	}
}
