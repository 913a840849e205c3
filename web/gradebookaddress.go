package web

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/service/gradebook"
)

// bookAddress is a view of the gradebook, as the query of its address has it.
type bookAddress struct {
	Search  string `form:"q"`
	Section string `form:"section"`
	State   string `form:"state"`
	// Open is an assignment's id, "all" or "none", and Show has any of extraNames.
	Open       string      `form:"open"`
	Show       []string    `form:"show"`
	Sort       string      `form:"sort"`
	Descending checkbox    `form:"desc"`
	Average    checkbox    `form:"average"`
	Page       wholeNumber `form:"page"`
}

var extraNames = []string{"practice", "drafts", "unopened"}

func (a bookAddress) extras() (gradebook.Extras, error) {
	if slices.ContainsFunc(a.Show, func(name string) bool { return !slices.Contains(extraNames, name) }) {
		return gradebook.Extras{}, message.New("book.bad-choice", "Name", "show", "Choices", strings.Join(extraNames, ", "))
	}
	return gradebook.Extras{Practice: a.Shows("practice"), Drafts: a.Shows("drafts"), Unopened: a.Shows("unopened")}, nil
}

// Shows reports whether one of extraNames is asked for.
func (a bookAddress) Shows(extra string) bool { return slices.Contains(a.Show, extra) }

func (a bookAddress) choosesColumns() bool { return a.Open != "" || len(a.Show) > 0 }

// values leaves out what is the default.
func (a bookAddress) values() url.Values {
	values := url.Values{}
	add := func(applies bool, name, value string) {
		if applies && value != "" {
			values.Add(name, value)
		}
	}
	for name, value := range map[string]string{"q": a.Search, "section": a.Section, "state": a.State, "open": a.Open} {
		add(true, name, value)
	}
	for _, extra := range extraNames {
		add(a.Shows(extra), "show", extra)
	}
	add(a.Sort != gradebook.ByName, "sort", a.Sort)
	add(bool(a.Descending), "desc", "1")
	add(bool(a.Average), "average", "1")
	add(a.Page > 1, "page", strconv.Itoa(int(a.Page)))
	return values
}

// Query is the address's part after the question mark.
func (a bookAddress) Query() string { return a.values().Encode() }

func (a bookAddress) link() string { return withQuery("/gradebook", a.Query()) }

func withQuery(path, query string) string {
	if query == "" {
		return path
	}
	return path + "?" + query
}
