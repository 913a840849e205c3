package course

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/value/problem"
)

// MaxSections is how many sections a course may have.
const MaxSections = 200

var errTooManySections = message.New("section.too-many", "Limit", MaxSections)

// Sections lists the course's sections, by name.
func (svc *Service) Sections(ctx context.Context, actor access.Actor) ([]store.Section, error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	return svc.db.ReadAs(ctx, actor).Sections()
}

// SaveSection renames the section with the given id or, if that is empty, adds one. It returns the id.
func (svc *Service) SaveSection(ctx context.Context, actor access.Actor, id, name string) (string, error) {
	section := store.Section{ID: uuid.NewString()}
	err := svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		sections, err := q.Sections()
		if err == nil && id != "" {
			section, err = sectionWithID(sections, id)
		}
		if err != nil {
			return entry, err
		}
		before := section.Name
		if section.Name, err = shorttext.OneLine(name, "name", problem.MaxNameLength); err != nil {
			return entry, err
		}
		key := roster.SectionKey(section.Name)
		switch taken := slices.IndexFunc(sections, func(s store.Section) bool { return s.ID != id && roster.SectionKey(s.Name) == key }); {
		case key == "":
			return entry, message.New("section.no-name")
		case taken >= 0:
			return entry, message.New("section.name-taken", "Name", sections[taken].Name)
		case id == "" && len(sections) >= MaxSections:
			return entry, errTooManySections
		case id == "":
			entry = message.New("log.section-added", "Name", section.Name)
		case section.Name != before:
			section.OriginalName = cmp.Or(section.OriginalName, before)
			entry = message.New("log.section-renamed", "Before", before, "After", section.Name)
		}
		return entry, q.SaveSection(section)
	})
	return section.ID, err
}

// DeleteSection deletes a section with its dates. Its members are then in no section.
func (svc *Service) DeleteSection(ctx context.Context, actor access.Actor, id string) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		sections, err := q.Sections()
		if err != nil {
			return entry, err
		}
		section, err := sectionWithID(sections, id)
		if err != nil {
			return entry, err
		}
		return message.New("log.section-deleted", "Name", section.Name), q.DeleteSection(id)
	})
}

func sectionWithID(sections []store.Section, id string) (store.Section, error) {
	if at := slices.IndexFunc(sections, func(s store.Section) bool { return s.ID == id }); at >= 0 {
		return sections[at], nil
	}
	return store.Section{}, store.ErrNotFound
}

// moveEntry is the log's entry for someone whose section has changed. A name is empty for no section.
func moveEntry(user store.User, from, to string) message.Message {
	switch {
	case from == "":
		return message.New("log.section-joined", "Name", user.Name, "After", to)
	case to == "":
		return message.New("log.section-left", "Name", user.Name, "Before", from)
	}
	return message.New("log.section-moved", "Name", user.Name, "Before", from, "After", to)
}
