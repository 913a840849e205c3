package web

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/certificate"
	"judge/internal/base/certificate/certificatetest"
	"judge/internal/core/store"
)

// secureSite is a Server that speaks HTTPS on a real port, and one signed-in client.
type secureSite struct {
	t      *testing.T
	origin string
	client *http.Client
	who    apptest.Account
}

func serveHTTPS(t *testing.T, judge *apptest.Judge, http2 bool) secureSite {
	pair := certificatetest.New("judge.example")
	server := apptest.Must(New(judge.App, Config{Certificate: apptest.Must(certificate.OpenFiles(pair.Save(t, t.TempDir())))}))
	listener := apptest.Must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, listener) }()
	t.Cleanup(func() {
		if stop(); <-stopped != nil {
			t.Error("the server did not stop cleanly")
		}
	})
	return secureSite{t, "https://" + listener.Addr().String(), certificatetest.Client(t, pair.Certificate, "judge.example", http2), judge.User("teacher", store.Instructor)}
}

func (s secureSite) open(method, path string, body io.Reader, header http.Header) (*http.Response, func() reply) {
	request := apptest.Must(http.NewRequestWithContext(s.t.Context(), method, s.origin+path, body))
	request.Header = header
	request.Header.Set("Authorization", "Bearer "+s.who.Token)
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: s.who.Session})
	response := apptest.Must(s.client.Do(request))
	return response, func() reply {
		defer response.Body.Close()
		return reply{response.StatusCode, response.Header, string(apptest.Must(io.ReadAll(response.Body)))}
	}
}

// upload submits a program, after a field of padding.
func (s secureSite) upload(padding int) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	apptest.Must(apptest.Must(form.CreateFormFile("padding", "padding.bin")).Write(make([]byte, padding)))
	apptest.Must(io.WriteString(apptest.Must(form.CreateFormField("problem")), "expansion"))
	apptest.Must(apptest.Must(form.CreateFormFile("file", "main.c")).Write(anySource.Main().Content))
	form.Close()
	_, read := s.open(http.MethodPost, "/api/v1/submissions", &body, http.Header{"Content-Type": {form.FormDataContentType()}}) //nolint:bodyclose // read closes it.
	return read()
}

func TestTheJudgeSpeaksHTTPS(t *testing.T) {
	t.Parallel()
	for _, major := range []int{1, 2} {
		t.Run(fmt.Sprint("HTTP", major), func(t *testing.T) {
			t.Parallel()
			judge := apptest.Start(t, app.Config{})
			site := serveHTTPS(t, judge, major == 2)
			response, read := site.open(http.MethodGet, "/people", nil, http.Header{}) //nolint:bodyclose // read closes it.
			read().expect(t, http.StatusOK, site.origin+"/join?code=")
			if response.ProtoMajor != major {
				t.Errorf("it speaks %s", response.Proto)
			}
			if cookies := response.Cookies(); len(cookies) == 0 || !cookies[0].Secure {
				t.Errorf("the cookies are not secure: %v", cookies)
			}

			// This is several of HTTP/2's windows.
			sent := site.upload(8<<20).expect(t, http.StatusAccepted)
			_, id, _ := strings.Cut(sent.body, `"id":"`)
			id, _, _ = strings.Cut(id, `"`)
			response, _ = site.open(http.MethodGet, "/submissions/"+id, nil, http.Header{"Accept": {"text/event-stream"}})
			defer response.Body.Close()
			events := bufio.NewReader(response.Body)
			if first := apptest.Must(events.ReadString('\n')) + apptest.Must(events.ReadString('\n')); !strings.Contains(first, `"last":false`) {
				t.Errorf("an update should come before the verdict, and the first is %q", first)
			}
			finishNext(t, judge, false, wrong)
			finishNext(t, judge, true, explained)
			if rest := string(apptest.Must(io.ReadAll(events))); !strings.Contains(rest, `"last":true`) {
				t.Errorf("the stream should last until the verdict, and gave %q", rest)
			}
		})
	}
}

func TestAJudgeThatIsTheFrontBelievesOnlyNamedProxies(t *testing.T) {
	t.Parallel()
	server := apptest.Must(New(apptest.Start(t, app.Config{}).App, Config{
		PublicURL: apptest.Must(url.Parse("https://judge.example")), Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.5/32")},
		Certificate: apptest.Must(certificate.OpenFiles(certificatetest.New("judge.example").Save(t, t.TempDir()))),
	}))
	server.echo.GET("/address", func(c echo.Context) error {
		return c.String(http.StatusOK, c.RealIP()+" "+server.provenAddress(c.Request()).String())
	})
	for peer, want := range map[string]string{"127.0.0.1": "127.0.0.1", "10.9.9.9": "10.9.9.9", "10.0.0.5": "10.1.2.5"} {
		request := httptest.NewRequest(http.MethodGet, "/address", nil)
		request.RemoteAddr, request.Header["X-Forwarded-For"], request.TLS = peer+":1", []string{"10.1.2.5"}, &tls.ConnectionState{}
		if got := (visitor{server: server}).do(request).body; got != want+" "+want {
			t.Errorf("for the throttle and for an exam's room, %s is taken for %s, want %s", peer, got, want)
		}
	}
}

func TestPlainHTTPIsRedirected(t *testing.T) {
	t.Parallel()
	public := apptest.Must(url.Parse("https://judge.example"))
	for _, c := range []struct {
		public                        *url.URL
		port, method, from, token, to string
	}{
		{public, "8443", "GET", "http://other.example/a%2Fb?code=1", "", "https://judge.example/a%2Fb?code=1"},
		{public, "443", "GET", "http://judge.example//other.example", "", "https://judge.example//other.example"},
		{nil, "443", "HEAD", "http://judge.example:8080/", "", "https://judge.example/"},
		{nil, "8443", "GET", "http://[::1]/x", "", "https://[::1]:8443/x"},
		{public, "443", "POST", "http://judge.example/signin", "", ""},
		{public, "443", "GET", "http://judge.example/api/v1/problems", "Bearer x", ""},
	} {
		request, recorder := httptest.NewRequest(c.method, c.from, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", c.token)
		RedirectToHTTPS(c.public, c.port).ServeHTTP(recorder, request)
		if got := recorder.Header().Get("Location"); got != c.to || (recorder.Code == http.StatusBadRequest) != (c.to == "") {
			t.Errorf("%s %s gives %d to %q, want %q", c.method, c.from, recorder.Code, got, c.to)
		}
	}
}
