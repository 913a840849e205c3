package statement

import (
	"bytes"
	"errors"
	"maps"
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
)

// maxHTMLBytes bounds a rendered text, which references and padded tables can make far longer than its source.
const maxHTMLBytes = 4 << 20

var (
	// Samples always follow the text, so the marks that place them are dropped.
	sampleMarks = strings.NewReplacer("{{nextsample}}", "", "{{remainingsamples}}", "")

	errTooLong = errors.New("the HTML is too long")
)

// document is a Markdown text with everything else that its HTML depends on.
type document struct {
	Source string
	MathML map[string]string
	// Files are the paths of the statement's pictures and attachments, whose addresses start with Base.
	Files []string
	Base  string
}

// page is a rendered document.
type page struct {
	HTML string
	// Formulas are those of the text, sorted, each once and with its dollar signs.
	Formulas []string
	// Refusal, unless empty, is the id of the message that says why there is no HTML.
	Refusal string
}

func (p page) size() int {
	size := len(p.HTML)
	for _, formula := range p.Formulas {
		size += len(formula)
	}
	return size
}

// layOut renders the document. Nothing in it bounds its time or memory, so it must run only through layoutTask.
func (d document) layOut() page {
	files, formulas := newFileIndex(d.Files, d.Base), formulaRenderer{mathML: d.MathML, written: map[string]string{}}
	var raw, finished limitedBuffer
	if err := newMarkdown(files, formulas).Convert([]byte(sampleMarks.Replace(d.Source)), &raw); err != nil {
		return page{Refusal: "statement.too-long"}
	}
	// Parsing closes whatever the text left open, so that it cannot swallow the rest of the page.
	safe := newSanitiser().SanitizeReader(bytes.NewReader(escapeSpacesInAddresses(raw.content.Bytes())))
	nodes, err := html.ParseFragment(safe, &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	if err != nil {
		return page{Refusal: "statement.too-deep"}
	}
	for _, top := range nodes {
		for _, node := range append(slices.Collect(top.Descendants()), top) {
			files.link(node)
		}
		if err := html.Render(&finished, top); err != nil {
			return page{Refusal: "statement.too-long"}
		}
	}
	return page{HTML: finished.content.String(), Formulas: slices.Sorted(maps.Keys(formulas.written))}
}

// newMarkdown passes raw HTML on, as CommonMark does, for the sanitiser to judge.
func newMarkdown(files fileIndex, formulas formulaRenderer) goldmark.Markdown {
	// goldmark's own parsers of links and of tables both have the priority 200, and a lower number goes first.
	const ahead, ordinary = 199, 500
	return goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote),
		goldmark.WithParserOptions(
			parser.WithInlineParsers(util.Prioritized(spacedLinkParser{files}, ahead), util.Prioritized(formulaParser{}, ordinary)),
			parser.WithParagraphTransformers(util.Prioritized(&formulaTableParser{}, ahead))),
		goldmark.WithRendererOptions(markdownhtml.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(formulas, ordinary))))
}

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

// limitedBuffer refuses to hold more than maxHTMLBytes.
type limitedBuffer struct{ content bytes.Buffer }

func (b *limitedBuffer) Write(more []byte) (int, error) {
	if b.content.Len()+len(more) > maxHTMLBytes {
		return 0, errTooLong
	}
	return b.content.Write(more)
}
