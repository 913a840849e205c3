package web

import (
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
	at := slices.IndexFunc(f.Sections, func(section store.Section) bool { return section.ID == wanted || section.Name == wanted })
	if at < 0 {
		return f, store.ErrNotFound
	}
	f.Chosen = f.Sections[at].ID
	return f, nil
}
