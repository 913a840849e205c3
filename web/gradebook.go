package web

import (
	"cmp"
	"html"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/service/gradebook"
)

type gradebookView struct {
	gradebook.Layout
	Page     gradebook.Page
	Address  bookAddress
	Sections sectionFilter
	LMS      lmsView

	// query is the Address's, which every problem's cell links with.
	query  string
	locale message.Locale
	// notes saves wording the same states for thousands of cells.
	notes map[gradebook.State]string
}

func (s *Server) gradebookPage(c echo.Context, address bookAddress) error {
	sections, sectionsErr := s.sectionFilterOf(c)
	state, stateErr := gradebook.ParseState(address.State)
	extras, err := address.extras()
	if err = cmp.Or(sectionsErr, stateErr, err); err != nil {
		return err
	}
	book, err := s.app.Gradebook.Stream(ctxOf(c), actorOf(c), gradebook.Scope{SectionID: sections.Chosen, Extras: extras})
	if err != nil {
		return err
	}
	v := gradebookView{Layout: book.Layout(address.Open), Sections: sections, locale: localeOf(c), notes: map[gradebook.State]string{}}
	// Only what has been understood goes into the page's links, which bounds their length.
	if address.Section, address.Search = sections.Chosen, strings.Join(strings.Fields(address.Search), " "); address.Open != v.Open {
		address.Open = ""
	}
	v.Page, err = v.Layout.Page(gradebook.Query{
		Search: address.Search, State: state, Sort: address.Sort, Descending: bool(address.Descending),
		Number: int(address.Page), Size: rowsPerPage(v.Layout, address), Average: bool(address.Average),
	})
	address.Search, address.Sort, address.Page = v.Page.Query.Search, v.Page.Query.Sort, wholeNumber(v.Page.Query.Number)
	v.Address, v.query = address, address.Query()
	status, statusErr := s.app.LTI.Status(ctxOf(c), actorOf(c))
	v.LMS = lmsView{status}
	return render(s, c, "gradebook", v, cmp.Or(err, statusErr))
}

// rowsPerPage is as many as keep the page under a megabyte, even if every cell has every mark. It is the same for every
// order of the rows.
func rowsPerPage(layout gradebook.Layout, address bookAddress) int {
	const pageBytes, nameBytes, subtotalBytes, problemBytes, headingBytes, orderBytes = 950_000, 1500, 110, 330, 700, 140
	address.Sort, address.Descending, address.Page = "", false, 0
	linkBytes := len(html.EscapeString(address.Query())) + orderBytes
	room, rowBytes := pageBytes-len(layout.Groups)*(headingBytes+linkBytes), nameBytes
	for _, heading := range layout.Headings {
		if room -= headingBytes + linkBytes; heading.Problem == nil {
			rowBytes += subtotalBytes
		} else {
			rowBytes += problemBytes + len(heading.Problem.ProblemID) + linkBytes
		}
	}
	for _, rows := range []int{50, 25, 15, 10, 5, 2} {
		if rows*rowBytes <= room {
			return rows
		}
	}
	return 1
}

// Note words a figure's states, apart from those that stand in place of its points.
func (v gradebookView) Note(f gradebook.Figure) string {
	note, known := v.notes[f.States]
	if !known {
		var words []string
		for _, mark := range []struct {
			state gradebook.State
			id    string
		}{{gradebook.Late, "grade.late"}, {gradebook.Extended, "book.extended"}, {gradebook.Overridden, "grade.overridden"}, {gradebook.Stale, "stale.tag"},
			{gradebook.Unmarked, "book.unmarked"}, {gradebook.Outdated, "book.outdated"}} {
			if f.States&mark.state != 0 {
				words = append(words, v.locale.Text(message.New(mark.id)))
			}
		}
		note = strings.Join(words, ", ")
		v.notes[f.States] = note
	}
	return note
}

// CellLink leads to a mark's own page, and carries the view along.
func (v gradebookView) CellLink(userID string, cell *gradebook.Cell) string {
	query := v.query
	if cell.Repeated {
		query = strings.TrimSuffix("assignment="+url.QueryEscape(cell.AssignmentID())+"&"+query, "&")
	}
	return withQuery("/gradebook/"+url.PathEscape(userID)+"/"+url.PathEscape(cell.ProblemID), query)
}

// RowAnchor is the place of the figure that a link to a row scrolls to: the first of the one opened assignment, or else
// the very first.
func (v gradebookView) RowAnchor() (place int) {
	for _, group := range v.Groups {
		if group.Assignment != nil && group.Assignment.ID == v.Open {
			return place
		}
		place += len(group.Headings)
	}
	return 0
}

// sortControl is a column's heading as a link.
type sortControl struct {
	// Order is the value of aria-sort, and empty unless the rows are sorted by this column.
	Order, Link string
}

// SortBy starts with the highest points, or the first name. The column that is sorted by turns round.
func (v gradebookView) SortBy(key string) (control sortControl) {
	next := v.Address
	next.Sort, next.Page = key, 0
	next.Descending = key != gradebook.ByName && key != gradebook.ByNumber && key != gradebook.BySection
	if key == v.Address.Sort {
		if control.Order, next.Descending = "ascending", !v.Address.Descending; v.Address.Descending {
			control.Order = "descending"
		}
	}
	if control.Link = next.link(); key != gradebook.ByName && key != gradebook.ByTotal {
		// The column may be far to the right, unlike those two, which are always in view.
		control.Link += "#sorted"
	}
	return control
}

// OpenLink leads to the same rows with an assignment, or all or none, opened.
func (v gradebookView) OpenLink(open string) string {
	next := v.Address
	next.Open = open
	if key := next.Sort; strings.Contains(key, ".") && open != gradebook.OpenAll && !strings.HasPrefix(key, open+".") && !strings.HasPrefix(key, ".") {
		// The problem that the rows are sorted by goes out of view.
		next.Sort, next.Descending, next.Page = "", false, 0
	}
	if next.State != "" || open == gradebook.OpenAll || v.Open == gradebook.OpenAll {
		// The pages are no longer the same ones.
		next.Page = 0
	}
	return next.link()
}

// PageLink is empty if there is no page so many further on.
func (v gradebookView) PageLink(step int) string {
	next := v.Address
	if next.Page += wholeNumber(step); next.Page < 1 || (int(next.Page)-1)*v.Page.Query.Size >= v.Page.Matches {
		return ""
	}
	return next.link()
}

// pageChoice is one of the pages of rows.
type pageChoice struct {
	Number  int
	Link    string
	Current bool
}

// Pages lists the first, the last and those near this one. One with no Number stands for a gap.
func (v gradebookView) Pages() (pages []pageChoice) {
	const near = 2
	current, last := v.Page.Query.Number, (v.Page.Matches+v.Page.Query.Size-1)/v.Page.Query.Size
	for number := 1; number <= last && last > 1; number++ {
		if number == 1 || number == last || max(number-current, current-number) <= near {
			pages = append(pages, pageChoice{number, v.PageLink(number - current), number == current})
		} else if pages[len(pages)-1].Number != 0 {
			pages = append(pages, pageChoice{})
		}
	}
	return pages
}

// FirstRow counts from 1, among all the matches.
func (v gradebookView) FirstRow() int { return (v.Page.Query.Number-1)*v.Page.Query.Size + 1 }

// AverageLink leads to the same view with its averages.
func (v gradebookView) AverageLink() string {
	next := v.Address
	next.Average = true
	return next.link()
}

// UnfilteredLink leads to the same columns for the whole class.
func (v gradebookView) UnfilteredLink() string {
	return bookAddress{Open: v.Address.Open, Show: v.Address.Show}.link()
}

// Filtered reports whether the view leaves out some of the class.
func (v gradebookView) Filtered() bool {
	return v.Address.Search != "" || v.Address.State != "" || v.Address.Section != ""
}

// ExportLink asks for a file with the view's columns and section.
func (v gradebookView) ExportLink(file string) string {
	return withQuery("/exports/"+file, bookAddress{Open: v.Open, Show: v.Address.Show, Section: v.Address.Section}.Query())
}

// MaxSearchLength is in characters.
func (gradebookView) MaxSearchLength() int { return gradebook.MaxSearchLength }
