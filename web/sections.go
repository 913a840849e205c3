package web

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
)

// sectionFilter is the section to which a staff list is narrowed.
type sectionFilter struct {
	Sections []store.Section
	// Chosen is the id of one of them, or empty for the whole class.
	Chosen string
}

// sectionFilterOf reads the query parameter "section", which is a section's id or its name.
func (s *Server) sectionFilterOf(c echo.Context) (f sectionFilter, err error) {
	wanted := c.QueryParam("section")
	if f.Sections, err = s.app.Courses.Sections(ctxOf(c), actorOf(c)); err != nil || wanted == "" {
		return f, err
	}
	at := slices.IndexFunc(f.Sections, func(section store.Section) bool { return section.IsCalled(wanted) })
	if at < 0 {
		return f, store.ErrNotFound
	}
	f.Chosen = f.Sections[at].ID
	return f, nil
}

// NameOf gives a section's name, or "" for no section.
func (f sectionFilter) NameOf(id string) string {
	for _, section := range f.Sections {
		if section.ID == id {
			return section.Name
		}
	}
	return ""
}

// Keeping gives a path with the query that keeps the chosen section on the page that it leads to.
func (f sectionFilter) Keeping(path string) string {
	if f.Chosen == "" {
		return path
	}
	return path + "?section=" + url.QueryEscape(f.Chosen)
}

// pageFilter is a sectionFilter with the address of its page.
type pageFilter struct {
	sectionFilter
	Path string
}

// On is for the template section-form.
func (f sectionFilter) On(path string) pageFilter { return pageFilter{f, path} }

type sectionsView struct {
	Sections []sectionRow
	// Unplaced counts the active students who are in no section.
	Unplaced int
}

type sectionRow struct {
	store.Section
	Students int
}

func (s *Server) sectionsView(c echo.Context) (v sectionsView, err error) {
	sections, sectionsErr := s.app.Courses.Sections(ctxOf(c), actorOf(c))
	people, err := s.app.Courses.People(ctxOf(c), actorOf(c))
	students := map[string]int{}
	for _, person := range people {
		if person.Role == store.Student && person.Active {
			students[person.SectionID]++
		}
	}
	v.Unplaced = students[""]
	for _, section := range sections {
		v.Sections = append(v.Sections, sectionRow{section, students[section.ID]})
	}
	return v, cmp.Or(sectionsErr, err)
}

func (s *Server) sectionsPage(c echo.Context) error {
	v, err := s.sectionsView(c)
	return render(s, c, "sections", v, err)
}

func (s *Server) sectionPage(c echo.Context) error {
	v, err := s.sectionsView(c)
	at := slices.IndexFunc(v.Sections, func(row sectionRow) bool { return row.ID == c.Param("section") })
	if err != nil || at < 0 {
		return cmp.Or(err, store.ErrNotFound)
	}
	return render(s, c, "section", v.Sections[at], nil)
}

type sectionForm struct {
	Name string `form:"name"`
}

func (s *Server) saveSection(c echo.Context, form sectionForm) error {
	_, err := s.app.Courses.SaveSection(ctxOf(c), actorOf(c), c.Param("section"), form.Name)
	return redirectOnSuccess(c, err, "/people/sections?done=saved")
}

func (s *Server) deleteSection(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Courses.DeleteSection(ctxOf(c), actorOf(c), c.Param("section")), "/people/sections?done=section-deleted")
}
