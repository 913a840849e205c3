package web

import (
	"embed"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"judge/internal/base/message"
)

//go:embed templates
var templateFiles embed.FS

// templates holds each page, with the layout and the parts, once for each locale.
type templates map[message.Locale]map[string]*template.Template

// sharedTemplates are parsed once, since that is most of what a Server costs to make, and they never change.
var sharedTemplates = sync.OnceValues(parseTemplates)

func parseTemplates() (templates, error) {
	pages, err := fs.Glob(templateFiles, "templates/pages/*.html")
	if err != nil {
		return nil, err
	}
	all := templates{}
	for _, locale := range message.Locales() {
		parts, err := template.New("").Funcs(functions(locale)).ParseFS(templateFiles, "templates/parts/*.html")
		if err != nil {
			return nil, err
		}
		all[locale] = map[string]*template.Template{}
		for _, file := range pages {
			name := strings.TrimSuffix(path.Base(file), ".html")
			if all[locale][name], err = parsePage(file, locale, parts); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// templateCall finds the name of a template that another one calls, as a parse tree prints it.
var templateCall = regexp.MustCompile(`\{\{template "([^"]+)"`)

// parsePage gives a page with the layout, and with only the parts that it reaches. Each page needs its own copy of a part,
// since html/template rewrites it. Copies of all parts would be most of the server's memory, and slow every collection.
func parsePage(file string, locale message.Locale, parts *template.Template) (*template.Template, error) {
	page, err := template.New("layout.html").Funcs(functions(locale)).ParseFS(templateFiles, "templates/layout.html", file)
	if err != nil {
		return nil, err
	}
	for unread := page.Templates(); len(unread) > 0; unread = unread[1:] {
		for _, call := range templateCall.FindAllStringSubmatch(unread[0].Tree.Root.String(), -1) {
			part := parts.Lookup(call[1])
			if part == nil || page.Lookup(call[1]) != nil {
				continue
			}
			added, err := page.AddParseTree(call[1], part.Tree.Copy())
			if err != nil {
				return nil, err
			}
			unread = append(unread, added)
		}
	}
	return page, nil
}
