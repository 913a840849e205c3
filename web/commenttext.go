package web

import (
	"bytes"
	"context"
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"judge/internal/base/bounded"
)

// commentMarkdown is CommonMark without what does harm in a remark about code. HTML stays text, as vector<std::string> must.
// There are no headings, so "# this" and a line above "---" stay as typed, and no link definitions, so "[i]: x" does.
// Unlike a statement it needs no child process: without tables and definitions, its work on a comment of the greatest
// length takes milliseconds.
var commentMarkdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800), util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(webLinkParser{parser.NewLinkParser()}, 200),
			util.Prioritized(starEmphasisParser{parser.NewEmphasisParser()}, 500), util.Prioritized(extension.NewLinkifyParser(), 999)),
		parser.WithASTTransformers(util.Prioritized(picturesAsLinks{}, 100)))),
	goldmark.WithRendererOptions(markdownhtml.WithHardWraps()))

// webLinkParser makes a link only of an address on the web or in the judge, so that a call such as table[0](x) stays as typed.
type webLinkParser struct{ parser.InlineParser }

var webLinkEnd = regexp.MustCompile(`^\]\((https?://|mailto:|/\w)`)

// Parse implements parser.InlineParser.
func (p webLinkParser) Parse(parent ast.Node, block text.Reader, state parser.Context) ast.Node {
	if line, _ := block.PeekLine(); bytes.HasPrefix(line, []byte("](")) && !webLinkEnd.Match(line) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, state)
}

// CloseBlock implements parser.CloseBlocker. It turns the brackets that began no link back into text.
func (p webLinkParser) CloseBlock(parent ast.Node, block text.Reader, state parser.Context) {
	p.InlineParser.(parser.CloseBlocker).CloseBlock(parent, block, state)
}

// starEmphasisParser leaves __init__ and a*b*c as typed. It takes no underscore, and no star within a Latin word or a number.
type starEmphasisParser struct{ parser.InlineParser }

var starsInProduct = regexp.MustCompile(`^[\w)\]]\*+[\w(]`)

// Trigger implements parser.InlineParser.
func (starEmphasisParser) Trigger() []byte { return []byte{'*'} }

// Parse implements parser.InlineParser.
func (p starEmphasisParser) Parse(parent ast.Node, block text.Reader, state parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if !starsInProduct.Match(block.Source()[max(0, segment.Start-1):]) {
		return p.InlineParser.Parse(parent, block, state)
	}
	stars := len(line) - len(bytes.TrimLeft(line, "*"))
	block.Advance(stars)
	return ast.NewTextSegment(segment.WithStop(segment.Start + stars))
}

// picturesAsLinks keeps a comment from making its reader's browser ask another host for anything.
type picturesAsLinks struct{}

// Transform implements parser.ASTTransformer.
func (picturesAsLinks) Transform(document *ast.Document, _ text.Reader, _ parser.Context) {
	var pictures []*ast.Image
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if picture, ok := node.(*ast.Image); ok && entering {
			pictures = append(pictures, picture)
		}
		return ast.WalkContinue, nil
	})
	for _, picture := range pictures {
		link := ast.NewLink()
		link.Destination = picture.Destination
		for picture.HasChildren() {
			link.AppendChild(link, picture.FirstChild())
		}
		if !link.HasChildren() {
			link.AppendChild(link, ast.NewString(picture.Destination))
		}
		picture.Parent().ReplaceChild(picture.Parent(), picture, link)
	}
}

const maxCachedCommentBytes = 4 << 20

var renderedComments = bounded.NewCache(maxCachedCommentBytes, func(html template.HTML) int { return len(html) + bounded.EntryBytes })

// commentHTML renders a comment's Markdown.
func commentHTML(markdown string) (template.HTML, error) {
	return renderedComments.Get(context.Background(), []byte(markdown), func() (template.HTML, error) {
		var html strings.Builder
		err := commentMarkdown.Convert([]byte(markdown), &html)
		return template.HTML(html.String()), err
	})
}

// itemHTML renders the one line of a rubric's item. One that Markdown would make a list or a quote of stays as typed.
func itemHTML(title string) (template.HTML, error) {
	html, err := commentHTML(title)
	if inner, isParagraph := strings.CutPrefix(string(html), "<p>"); isParagraph {
		return template.HTML(strings.TrimSuffix(inner, "</p>\n")), err
	}
	return template.HTML(template.HTMLEscapeString(title)), err
}
