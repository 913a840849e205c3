package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/format/gradesheet"
	"judge/internal/format/roster"
	"judge/internal/format/sheet"
	"judge/internal/service/gradebook"
)

// maxDoubtsShown is how many students of each kind of doubt are named.
const maxDoubtsShown = 200

// exportAddress is the query of a file for Canvas or Moodle, and of the page that offers it.
type exportAddress struct {
	Platform   string   `form:"platform"`
	Assignment string   `form:"assignment"`
	Section    string   `form:"section"`
	Match      string   `form:"match"`
	OnlyKnown  checkbox `form:"only-known"`
	Scale      string   `form:"scale"`
}

var platforms = []roster.Platform{roster.Canvas, roster.Moodle}

// matchName is what the address calls one of Moodle's ids.
func matchName(kind roster.IDKind) string {
	return strings.TrimPrefix(string(kind), string(roster.Moodle)+"-")
}

func matchNames() (names []string) {
	for _, kind := range gradesheet.MoodleKeys {
		names = append(names, matchName(kind))
	}
	return names
}

func (a exportAddress) choices() (gradebook.ExportChoices, error) {
	check := func(name, value string, choices ...string) error {
		if value != "" && !slices.Contains(choices, value) {
			return message.New("book.bad-choice", "Name", name, "Choices", strings.Join(choices, ", "))
		}
		return nil
	}
	choices := gradebook.ExportChoices{Platform: roster.Platform(a.Platform), Assignment: a.Assignment, OnlyKnown: bool(a.OnlyKnown)}
	if at := slices.Index(matchNames(), a.Match); at >= 0 {
		choices.Key = gradesheet.MoodleKeys[at]
	}
	return choices, cmp.Or(check("platform", a.Platform, string(roster.Canvas), string(roster.Moodle)),
		check("match", a.Match, matchNames()...), check("scale", a.Scale, "points", "percent"))
}

// link leads to the page, with the address's platform, assignment and section.
func (a exportAddress) link() string {
	values := url.Values{}
	for name, value := range map[string]string{"platform": a.Platform, "assignment": a.Assignment, "section": a.Section} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return withQuery("/gradebook/export", values.Encode())
}

// PlatformExportLink carries along the gradebook's section and its opened assignment.
func (v gradebookView) PlatformExportLink() string {
	address := exportAddress{Section: v.Address.Section}
	if opened := v.Opened(); opened != nil {
		address.Assignment = opened.ID
	}
	return address.link()
}

type platformExportView struct {
	gradebook.PlatformExport
	Address  exportAddress
	Sections sectionFilter

	book gradebook.Stream
}

func (s *Server) platformExport(c echo.Context, address exportAddress) (v platformExportView, err error) {
	choices, choicesErr := address.choices()
	if v.Sections, err = s.sectionFilterOf(c); cmp.Or(choicesErr, err) != nil {
		return v, cmp.Or(choicesErr, err)
	}
	scope := gradebook.Scope{SectionID: v.Sections.Chosen, Extras: gradebook.Extras{Unopened: true}}
	if v.book, err = s.app.Gradebook.Stream(ctxOf(c), actorOf(c), scope); err != nil {
		return v, err
	}
	if v.PlatformExport, err = v.book.ForPlatform(choices); err == nil && address.Assignment != "" {
		address.Assignment = v.Chosen[0].ID
	}
	v.Address = address
	return v, err
}

func (s *Server) platformExportPage(c echo.Context, address exportAddress) error {
	v, err := s.platformExport(c, address)
	return render(s, c, "platform-export", v, err)
}

func (s *Server) exportFor(platform roster.Platform) func(echo.Context, exportAddress) error {
	return func(c echo.Context, address exportAddress) error {
		address.Platform = string(platform)
		v, err := s.platformExport(c, address)
		if err != nil {
			return err
		}
		inPercent, file := address.Scale == "percent", address.Platform
		if address.Assignment != "" {
			file = v.Chosen[0].Heading + " " + file
		}
		if inPercent {
			file += "-percent"
		}
		table, tableErr := v.Table(inPercent)
		name, err := s.exportName(c, v.book, file+".csv")
		if err = cmp.Or(tableErr, err); err != nil {
			return err
		}
		// A script sees no page, and the file has no room for a remark.
		for header, count := range map[string]int{
			"Judge-Unmatched": len(v.Unmatched), "Judge-Guessed": len(v.Guessed), "Judge-Pending": v.Pending,
			"Judge-Held": v.Held, "Judge-Unreleased": len(v.Unreleased),
		} {
			c.Response().Header().Set(header, strconv.Itoa(count))
		}
		return sheet.WriteCSV(download(c, name, csvType), table)
	}
}

// Platforms are the page's tabs.
func (platformExportView) Platforms() []roster.Platform { return platforms }

// LinkFor leads to the same grades for a platform.
func (v platformExportView) LinkFor(platform roster.Platform) string {
	v.Address.Platform = string(platform)
	return v.Address.link()
}

// Matches are the values of the field match.
func (platformExportView) Matches() []string { return matchNames() }

// Match is the one that the file has in its first column.
func (v platformExportView) Match() string { return matchName(v.Key) }

// Renamed are the file's assignments whose headings are not their titles.
func (v platformExportView) Renamed() []gradebook.ExportedAssignment {
	return slices.DeleteFunc(slices.Clone(v.Chosen), func(a gradebook.ExportedAssignment) bool { return a.Heading == a.Title })
}

// OffersPercent reports whether the file is for Moodle, and has an assignment that a new grade item would not fit.
func (v platformExportView) OffersPercent() bool {
	return v.Platform == roster.Moodle && (v.AboveMaximum() ||
		slices.ContainsFunc(v.Chosen, func(a gradebook.ExportedAssignment) bool { return a.Possible != gradesheet.MoodleMaximum }))
}

// AboveMaximum reports whether the platform would refuse the points.
func (v platformExportView) AboveMaximum() bool {
	return v.Platform == roster.Moodle && v.Highest > gradesheet.MoodleMaximum
}

// PendingLink leads to the students whose grades wait.
func (v platformExportView) PendingLink() string {
	return bookAddress{State: "pending", Section: v.Sections.Chosen, Open: v.Address.Assignment}.link()
}

// doubtList is the first of some students, and the number of the rest.
type doubtList struct {
	Shown []gradebook.Doubt
	More  int
	// Linked means that the reader may open the students' pages.
	Linked bool
}

// Listed cuts a list of students short.
func (platformExportView) Listed(doubts []gradebook.Doubt, linked bool) doubtList {
	shown := min(len(doubts), maxDoubtsShown)
	return doubtList{doubts[:shown], len(doubts) - shown, linked}
}
