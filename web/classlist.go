package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
)

// listedPerson is someone as a staff list shows them.
type listedPerson struct {
	store.User
	// Section is the name of theirs, if they have one.
	Section string
	// Namesake means that someone else in the course has the same display name.
	Namesake bool
}

// classList is the course's people, for a staff page that names some of them and can be narrowed to a section.
type classList struct {
	sectionFilter
	// People are those of the chosen section, by family name.
	People []listedPerson
	byID   map[string]listedPerson
}

// classListOf is empty for a student.
func (s *Server) classListOf(c echo.Context) (list classList, err error) {
	if !actorOf(c).SeesAll() {
		return list, nil
	}
	if list.sectionFilter, err = s.sectionFilterOf(c); err != nil {
		return list, err
	}
	users, err := s.app.Courses.People(ctxOf(c), actorOf(c))
	bearers := map[string]int{}
	for _, user := range users {
		bearers[user.DisplayName()]++
	}
	list.byID = make(map[string]listedPerson, len(users))
	for _, user := range users {
		person := listedPerson{User: user, Section: list.NameOf(user.SectionID), Namesake: bearers[user.DisplayName()] > 1}
		if list.byID[user.ID] = person; user.IsIn(list.Chosen) {
			list.People = append(list.People, person)
		}
	}
	return list, err
}

// Person finds anyone in the course, whichever section is chosen.
func (l classList) Person(id string) listedPerson { return l.byID[id] }

// Has reports whether someone is in the chosen section.
func (l classList) Has(id string) bool { return l.byID[id].IsIn(l.Chosen) }
