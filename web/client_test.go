package web

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"judge/internal/app/apptest"
)

// visitor sends requests straight to a Server, as a browser and a script would both do for one account.
type visitor struct {
	server *Server
	who    apptest.Account
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send posts fields as a multipart form. A name such as file@main.c makes a file of its value.
func (v visitor) send(method, path string, namesAndValues ...string) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fields := append([]string{"_csrf", "token"}, namesAndValues...)
	for i := 0; i < len(fields); i += 2 {
		if field, file, isFile := strings.Cut(fields[i], "@"); isFile {
			apptest.Must(io.WriteString(apptest.Must(form.CreateFormFile(field, file)), fields[i+1]))
		} else {
			apptest.Must(io.WriteString(apptest.Must(form.CreateFormField(field)), fields[i+1]))
		}
	}
	form.Close()
	request := httptest.NewRequest(method, path, &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("Authorization", "Bearer "+v.who.Token)
	request.AddCookie(&http.Cookie{Name: "_csrf", Value: "token"})
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: v.who.Session})
	return v.do(request)
}

func (v visitor) do(request *http.Request) reply {
	recorder := httptest.NewRecorder()
	v.server.ServeHTTP(recorder, request)
	return reply{recorder.Code, recorder.Header(), recorder.Body.String()}
}

func (v visitor) get(path string) reply { return v.send(http.MethodGet, path) }

func (v visitor) post(path string, namesAndValues ...string) reply {
	return v.send(http.MethodPost, path, namesAndValues...)
}

func (r reply) expect(t *testing.T, status int, parts ...string) reply {
	t.Helper()
	_, shown, _ := strings.Cut(r.body, "<main")
	for _, part := range append(parts, "") {
		if r.status != status || !strings.Contains(r.body, part) {
			t.Fatalf("want %d with %q, got %d:\n%.1200s%.600s", status, part, r.status, shown, r.body)
		}
	}
	return r
}

func (r reply) lacks(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(r.body, part) {
			t.Errorf("the reply holds %q", part)
		}
	}
}
