// Package statement turns a problem's text into HTML that is safe to show, and has pandoc, where it is
// installed, convert LaTeX and typeset formulas.
package statement

import (
	"bytes"
	"cmp"
	"html/template"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"judge/internal/job"
)

var (
	sanitiser = newSanitiser()
	// Samples always follow the text, so the marks that place them are dropped.
	sampleMarks = strings.NewReplacer("{{nextsample}}", "", "{{remainingsamples}}", "")
)

func newSanitiser() *bluemonday.Policy {
	mathML := strings.Fields(`math semantics annotation mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot
		munder mover munderover mtable mtr mtd mstyle mpadded mphantom`)
	policy := bluemonday.UGCPolicy()
	policy.AllowNoAttrs().OnElements(mathML...)
	policy.AllowAttrs(strings.Fields("display mathvariant stretchy form accent columnalign linethickness displaystyle width")...).
		Matching(regexp.MustCompile(`^[\w.% -]+$`)).OnElements(mathML...)
	policy.AllowAttrs("class").Matching(regexp.MustCompile(`^formula( display)?$`)).OnElements("span")
	return policy
}

// newMarkdown passes raw HTML on, as CommonMark does, for the sanitiser to judge.
func newMarkdown(mathML map[string]string) goldmark.Markdown {
	const priority = 500
	return goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(formulaParser{}, priority))),
		goldmark.WithRendererOptions(markdownhtml.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(formulaRenderer(mathML), priority))))
}

// Render gives a Markdown text as HTML whose pictures and links to files start with base.
func Render(text job.Text, s job.Statement, base string) (template.HTML, error) {
	var raw bytes.Buffer
	if err := newMarkdown(text.MathML).Convert([]byte(sampleMarks.Replace(text.Source)), &raw); err != nil {
		return "", err
	}
	// Parsing closes whatever the text left open, so that it cannot swallow the rest of the page.
	nodes, err := html.ParseFragment(sanitiser.SanitizeReader(&raw), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	var page strings.Builder
	for i := 0; i < len(nodes) && err == nil; i++ {
		for _, node := range append(slices.Collect(nodes[i].Descendants()), nodes[i]) {
			link(node, slices.Concat(s.Files, s.Attachments), base)
		}
		err = html.Render(&page, nodes[i])
	}
	return template.HTML(page.String()), err
}

// find also takes a name with no extension or folder, as LaTeX writes it.
func find(files []job.File, reference string) (string, bool) {
	name, err := url.PathUnescape(reference)
	name = strings.TrimPrefix(strings.TrimLeft(path.Clean(name), "./"), "attachments/")
	for _, extension := range slices.Concat([]string{""}, job.ImageExtensions(), []string{".pdf"}) {
		for _, matches := range []func(job.File) bool{
			func(f job.File) bool { return f.Path == name+extension },
			func(f job.File) bool { return strings.HasSuffix(f.Path, "/"+name+extension) },
		} {
			if at := slices.IndexFunc(files, matches); err == nil && at >= 0 {
				return files[at].Path, true
			}
		}
	}
	return "", false
}

// FileURL is the address of one of a statement's files.
func FileURL(base, name string) string { return base + (&url.URL{Path: name}).EscapedPath() }

// link points a picture or a link at the problem's own file. A picture that is none, such as one on another
// host, becomes its description, and one that browsers cannot draw becomes a link.
func link(node *html.Node, files []job.File, base string) {
	attribute := func(key string) *string {
		if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key }); at >= 0 {
			return &node.Attr[at].Val
		}
		return new("")
	}
	switch {
	case node.Type != html.ElementNode:
	case node.Data == "a":
		if name, ok := find(files, *attribute("href")); ok {
			*attribute("href") = FileURL(base, name)
		}
	case node.Data == "img":
		name, ok := find(files, *attribute("src"))
		if job.IsImage(name) {
			*attribute("src") = FileURL(base, name)
			return
		}
		node.AppendChild(&html.Node{Type: html.TextNode, Data: "[" + cmp.Or(name, *attribute("alt"), *attribute("src")) + "]"})
		if node.Data, node.Attr = "span", nil; ok {
			node.Data, node.Attr = "a", []html.Attribute{{Key: "href", Val: FileURL(base, name)}}
		}
	}
}
