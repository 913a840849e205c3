package statement

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// FileURL is the address of one of a statement's files.
func FileURL(base, name string) string { return base + (&url.URL{Path: name}).EscapedPath() }

// fileIndex finds a statement's files by the names that its text may use.
type fileIndex struct {
	base string
	// paths has each file under its whole path, and under each ending of it that leaves folders out.
	paths map[string]string
}

func newFileIndex(files []string, base string) fileIndex {
	index := fileIndex{base: base, paths: map[string]string{}}
	for _, file := range files {
		index.paths[file] = file
	}
	for _, file := range files {
		for _, ending, more := strings.Cut(file, "/"); more; _, ending, more = strings.Cut(ending, "/") {
			index.paths[ending] = cmp.Or(index.paths[ending], file)
		}
	}
	return index
}

// find gives the path of the file that a text refers to. The reference may lack the extension and the folder, as it
// does in LaTeX.
func (f fileIndex) find(reference string) (string, bool) {
	name, err := url.PathUnescape(reference)
	if err != nil {
		name = reference
	}
	name = strings.TrimPrefix(strings.TrimLeft(path.Clean(name), "./"), "attachments/")
	for _, extension := range slices.Concat([]string{""}, problem.ImageExtensions(), []string{".pdf"}) {
		if file, ok := f.paths[name+extension]; ok {
			return file, true
		}
	}
	return "", false
}

// link points a picture or a link at the problem's own file. A picture that is not among the files, such as one on
// another host, is replaced by its description. A file that browsers cannot draw becomes a link.
func (f fileIndex) link(node *html.Node) {
	attribute := func(key string) *string {
		if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key }); at >= 0 {
			return &node.Attr[at].Val
		}
		return new("")
	}
	switch {
	case node.Type != html.ElementNode:
	case node.Data == "a":
		if name, ok := f.find(*attribute("href")); ok {
			*attribute("href") = FileURL(f.base, name)
		}
	case node.Data == "img":
		name, ok := f.find(*attribute("src"))
		if problem.IsImage(name) {
			*attribute("src") = FileURL(f.base, name)
			return
		}
		node.AppendChild(&html.Node{Type: html.TextNode, Data: "[" + cmp.Or(name, *attribute("alt"), *attribute("src")) + "]"})
		if node.Data, node.Attr = "span", nil; ok {
			node.Data, node.Attr = "a", []html.Attribute{{Key: "href", Val: FileURL(f.base, name)}}
		}
	}
}

var (
	// spacedDestination is the end of a link, such as ](Screenshot (1).png "A title"). Its group is the name.
	spacedDestination = regexp.MustCompile(`\A\]\( *((?:[^()<>\n]|\([^()<>\n]*\))+?)(?: +"[^"\n]*")? *\)`)
	// spacedAddress is an HTML tag up to an address with a space inside it, which is the group.
	spacedAddress = regexp.MustCompile(`<(?i:img|a)\s(?:[^<>]*?\s)?(?i:src|href)\s*=\s*("[^"<>]*[^"<> ] +[^"<> ][^"<>]*"|'[^'<>]*[^'<> ] +[^'<> ][^'<>]*')`)
)

// escapeSpacesInAddresses keeps the sanitiser from dropping an address such as src="my picture.png".
func escapeSpacesInAddresses(raw []byte) []byte {
	return spacedAddress.ReplaceAllFunc(raw, func(tag []byte) []byte {
		start := spacedAddress.FindSubmatchIndex(tag)[2]
		return slices.Concat(tag[:start], bytes.ReplaceAll(tag[start:], []byte(" "), []byte("%20")))
	})
}

// spacedLinkParser takes ![](my picture.png), which CommonMark leaves as text. Since f[i](x + y) must stay text, the
// name has to be that of a picture or of one of the statement's files.
type spacedLinkParser struct{ files fileIndex }

func (spacedLinkParser) Trigger() []byte { return []byte{']'} }

func (p spacedLinkParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	const maxDestinationBytes = 4 * program.MaxFileNameBytes
	line, position := block.PeekLine()
	match := spacedDestination.FindSubmatchIndex(line[:min(len(line), maxDestinationBytes)])
	if match == nil {
		return nil
	}
	name := string(line[match[2]:match[3]])
	file, known := p.files.find(name)
	if !strings.Contains(name, " ") || !known && !problem.IsImage(name) {
		return nil
	}
	// goldmark parses the link as if its name were a plain word, and the true name is put in afterwards.
	disguised := bytes.Clone(line[:match[1]])
	copy(disguised[match[2]:], strings.Repeat("x", len(name)))
	node := parser.NewLinkParser().Parse(parent, disguisedLine{block, position.Start, disguised}, pc)
	destination := []byte(FileURL("./", cmp.Or(file, name)))
	switch link := node.(type) {
	case *ast.Link:
		link.Destination = destination
	case *ast.Image:
		link.Destination = destination
	}
	return node
}

// disguisedLine is a reader whose current line seems to hold other content from the offset start on.
type disguisedLine struct {
	text.Reader
	start   int
	content []byte
}

func (d disguisedLine) PeekLine() ([]byte, text.Segment) {
	line, position := d.Reader.PeekLine()
	if offset := position.Start - d.start; offset >= 0 && offset < len(d.content) {
		line = d.content[offset:]
	}
	return line, position
}
