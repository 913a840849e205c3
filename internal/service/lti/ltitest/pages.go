package ltitest

import (
	"cmp"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"judge/internal/base/testenv"
)

// view is one of the platform's pages. Its form submits itself.
type view struct {
	Title, Frame, Target string
	Form                 *Form
}

var layout = template.Must(template.New("").Parse(`<!doctype html>
<meta charset="utf-8"><title>{{.Title}}</title><link rel="icon" href="data:,"><h1 id="platform">{{.Title}}</h1>
{{if .Frame}}<iframe id="tool" name="tool" style="width: 100%; height: 80vh" {{if not .Form}}src="{{.Frame}}"{{end}}></iframe>
<script>addEventListener("message", event => {
  if (event.data?.subject === "org.imsglobal.lti.close") document.getElementById("tool").outerHTML = '<p id="closed">Closed</p>'
})</script>{{end}}
{{with .Form}}<form method="{{.Method}}" action="{{.Action}}" target="{{$.Target}}">
{{range $name, $values := .Fields}}<input type="hidden" name="{{$name}}" value="{{index $values 0}}">{{end}}
</form><script>document.forms[0].submit()</script>{{end}}`))

func (v view) write(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	return layout.Execute(w, v)
}

func (p *Platform) addPage(page func() view) (address string) {
	defer p.lock()()
	id := p.newID("page")
	p.pages[id] = page
	return p.url + "/pages/" + id
}

func (p *Platform) showPage(w http.ResponseWriter, r *http.Request) error {
	if page := p.pages[r.PathValue("page")]; page != nil {
		return page().write(w)
	}
	return refuse(http.StatusNotFound, "not_found", "there is no such page")
}

// Page is an answer as a browser would get it, after any redirects that the client follows.
type Page struct {
	URL    *url.URL
	Status int
	Header http.Header
	Body   string

	t      testing.TB
	framed bool
}

// Form is a page's form. Change its fields to fill it in.
type Form struct {
	Method, Action string
	Fields         url.Values

	t      testing.TB
	origin string
	framed bool
}

// Get opens a page.
func Get(t testing.TB, client *http.Client, address string) Page {
	t.Helper()
	return Form{Method: http.MethodGet, Action: address, t: t}.Submit(client)
}

// Submit sends the form with the headers by which a browser says where it came from.
func (f Form) Submit(client *http.Client) Page {
	f.t.Helper()
	request := testenv.Must(http.NewRequestWithContext(f.t.Context(), f.Method, f.Action, nil))
	if f.Method == http.MethodPost {
		request = testenv.Must(http.NewRequestWithContext(f.t.Context(), f.Method, f.Action, strings.NewReader(f.Fields.Encode())))
		request.Header.Set("Content-Type", formType)
		request.Header.Set("Origin", f.origin)
	} else if len(f.Fields) > 0 {
		request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+f.Fields.Encode(), "&")
	}
	site, destination := "cross-site", "document"
	if f.origin == originOf(request.URL) {
		site = "same-origin"
	}
	if f.framed {
		destination = "iframe"
	}
	request.Header.Set("Sec-Fetch-Site", site)
	request.Header.Set("Sec-Fetch-Dest", destination)
	request.Header.Set("Sec-Fetch-Mode", "navigate")
	request.Header.Set("Accept", "text/html")
	answer, err := client.Do(request)
	if err != nil {
		f.t.Fatal(err)
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if err != nil {
		f.t.Fatal(err)
	}
	return Page{URL: answer.Request.URL, Status: answer.StatusCode, Header: answer.Header, Body: string(body), t: f.t, framed: f.framed}
}

// Form returns the page's first form, or the first with all the named fields, holding the values of its inputs.
// A form with a target leaves the frame.
func (p Page) Form(with ...string) Form {
	p.t.Helper()
	for node := range testenv.Must(html.Parse(strings.NewReader(p.Body))).Descendants() {
		if node.Type != html.ElementNode || node.Data != "form" {
			continue
		}
		attributes := attributesOf(node)
		form := Form{
			Method: strings.ToUpper(cmp.Or(attributes.Get("method"), http.MethodGet)), Fields: url.Values{},
			Action: testenv.Must(p.URL.Parse(attributes.Get("action"))).String(),
			t:      p.t, origin: originOf(p.URL), framed: p.framed && attributes.Get("target") == "",
		}
		var names []string
		for field := range node.Descendants() {
			a := attributesOf(field)
			names = append(names, a.Get("name"))
			unticked := (a.Get("type") == "radio" || a.Get("type") == "checkbox") && !a.Has("checked")
			if field.Data == "input" && a.Has("name") && !unticked {
				form.Fields.Add(a.Get("name"), a.Get("value"))
			}
		}
		if containsAll(names, with...) {
			return form
		}
	}
	p.t.Fatalf("%s (%d) has no form with the fields %q:\n%s", p.URL, p.Status, with, p.Body)
	return Form{}
}

func attributesOf(node *html.Node) url.Values {
	attributes := url.Values{}
	for _, a := range node.Attr {
		attributes.Set(a.Key, a.Val)
	}
	return attributes
}

func originOf(u *url.URL) string { return u.Scheme + "://" + u.Host }
