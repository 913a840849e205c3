package course

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/value/problem"
)

// Placement is the section that a roster's row leaves its person in.
type Placement struct {
	// Name is empty for no section.
	Name string
	// Moves means that they are in the course already, and in another section, which From names, or in none.
	Moves bool
	From  string
	// Note says why the section is not simply what the row has.
	Note message.Message
}

// listsSomeone is false for a row such as a total.
func (row RosterRow) listsSomeone() bool { return !row.Odd && row.Number+row.Login+row.Email != "" }

// inOneSection reports whether all of the file's people have the same section, or none.
func (r *Roster) inOneSection() bool {
	keys := map[string]bool{}
	for _, row := range r.Rows {
		if row.listsSomeone() {
			keys[roster.SectionKey(row.Section)] = true
		}
	}
	return len(keys) <= 1
}

// sheetsAreSections reports whether it is safe to assume so: each is named like one, and nobody is on two.
func (r *Roster) sheetsAreSections() bool {
	sheetOf := map[string]string{}
	for _, row := range r.Rows {
		if !row.listsSomeone() {
			continue
		}
		identity := identityOf(row.Person)
		if earlier, seen := sheetOf[identity]; seen && earlier != row.sheet || !roster.IsSectionLike(row.sheet) {
			return false
		}
		sheetOf[identity] = row.sheet
	}
	return r.SeveralSheets
}

// readSections settles where the sections come from, and leaves each row's in its Section.
func (r *Roster) readSections(choices RosterChoices, courseHasSections bool) error {
	whole, err := shorttext.OneLine(choices.Section, "name", problem.MaxNameLength)
	if _, hasColumn := r.Layout.Columns[roster.Section]; choices.Columns == nil && !hasColumn && r.sheetsAreSections() {
		r.Layout.Columns[roster.Section] = roster.SheetColumn
	} else if choices.Columns == nil && !courseHasSections && r.inOneSection() {
		// A registrar names a section even for a course that has only one.
		if at := slices.IndexFunc(r.Rows, RosterRow.listsSomeone); at >= 0 {
			r.OnlySection = r.Rows[at].Section
		}
		delete(r.Layout.Columns, roster.Section)
		r.Layout.Ambiguous = slices.DeleteFunc(r.Layout.Ambiguous, func(f roster.Field) bool { return f == roster.Section })
	}
	column, hasColumn := r.Layout.Columns[roster.Section]
	for i := range r.Rows {
		switch row := &r.Rows[i]; {
		case whole != "" || !hasColumn:
			row.Section = whole
		case column == roster.SheetColumn:
			row.Section = row.sheet
		}
	}
	return err
}

// sectionPlanner decides which section each person of a roster is in. A file may list several for one person, in one
// cell or in several rows, and they can have only one.
type sectionPlanner struct {
	// byKey and names have the course's sections, and those that are to be added.
	byKey map[string]store.Section
	names map[string]string
	added []store.Section
	// listed has the sections that the file gives each person, by identityOf.
	listed map[string][]string
	// cells has each person's first cell whole, since what looks like a list may be one name.
	cells map[string]string
	// listers counts the people who have each key, and alone has the keys that are all that someone has.
	listers map[string]int
	alone   map[string]bool
	// spelling is the longest of each key, which has kept its leading zeros.
	spelling map[string]string
}

func newSectionPlanner(sections []store.Section, r *Roster, choices RosterChoices) *sectionPlanner {
	p := &sectionPlanner{
		byKey: map[string]store.Section{}, names: map[string]string{},
		listed: map[string][]string{}, cells: map[string]string{}, listers: map[string]int{}, alone: map[string]bool{}, spelling: map[string]string{},
	}
	for _, section := range sections {
		p.byKey[roster.SectionKey(section.Name)], p.names[section.ID] = section, section.Name
	}
	p.findRenamed(sections, r.Rows)
	split := roster.SectionSplitter(r.Headings, r.Layout.Columns[roster.Section])
	for _, row := range r.Rows {
		if row.Section == "" || !row.listsSomeone() {
			continue
		}
		identity, names := identityOf(row.Person), []string{row.Section}
		if strings.TrimSpace(choices.Section) == "" {
			names = split(row.Section)
		}
		p.cells[identity] = cmp.Or(p.cells[identity], row.Section)
		p.list(identity, names)
	}
	for _, names := range p.listed {
		if len(names) == 1 {
			p.alone[roster.SectionKey(names[0])] = true
		}
	}
	return p
}

// findRenamed lets a file go on using the name that a section had at first, unless it has the present one too.
func (p *sectionPlanner) findRenamed(sections []store.Section, rows []RosterRow) {
	inFile := map[string]bool{}
	for _, row := range rows {
		inFile[roster.SectionKey(row.Section)] = true
	}
	for _, section := range sections {
		key := roster.SectionKey(section.OriginalName)
		if _, taken := p.byKey[key]; key != "" && !taken && !inFile[roster.SectionKey(section.Name)] {
			p.byKey[key] = section
		}
	}
}

// maxListedForOne is how many of one person's sections are considered.
const maxListedForOne = 20

func (p *sectionPlanner) list(identity string, names []string) {
	for _, name := range names {
		key, listed := roster.SectionKey(name), p.listed[identity]
		if len(name) > len(p.spelling[key]) {
			p.spelling[key] = name
		}
		if len(listed) < maxListedForOne && !slices.ContainsFunc(listed, func(other string) bool { return roster.SectionKey(other) == key }) {
			p.listed[identity] = append(listed, name)
			p.listers[key]++
		}
	}
}

// choose picks one of the sections that the file lists for a person, or gives "" if it lists none. Their current one
// comes first, so that a second import moves nobody.
func (p *sectionPlanner) choose(identity, currentID string) (name string, note message.Message) {
	listed, cell := p.listed[identity], p.cells[identity]
	// A section that nine in ten have, such as the lecture beside the labs, tells few apart.
	telling := slices.DeleteFunc(slices.Clone(listed), func(name string) bool { return 10*p.listers[roster.SectionKey(name)] >= 9*len(p.listed) })
	if len(telling) == 0 {
		telling = listed
	}
	idOf := func(name string) string { return p.byKey[roster.SectionKey(name)].ID }
	at := slices.IndexFunc(telling, func(name string) bool { return currentID != "" && idOf(name) == currentID })
	switch {
	case at < 0 && idOf(cell) != "" && !slices.Contains(listed, cell):
		return cell, note
	case len(telling) <= 1:
		return strings.Join(telling, ""), note
	case at < 0:
		at = slices.IndexFunc(telling, func(name string) bool { return idOf(name) != "" || p.alone[roster.SectionKey(name)] })
	}
	if at < 0 && !slices.Contains(listed, cell) && utf8.RuneCountInString(cell) <= problem.MaxNameLength {
		// None is known to be a section by itself, so the cell may be one name with a comma or an "and" in it.
		return cell, note
	}
	return telling[max(at, 0)], message.New("roster.several-sections", "Names", shorttext.Brief([]byte(strings.Join(telling, ", "))))
}

// place puts an imported row's user into their section, and adds that if it is new.
func (p *sectionPlanner) place(row *RosterRow) {
	before := row.User.SectionID
	name, note := p.choose(identityOf(row.Person), before)
	key := roster.SectionKey(name)
	name, tooLong := shorttext.OneLine(cmp.Or(p.spelling[key], name), "name", problem.MaxNameLength)
	switch section, known := p.byKey[key]; {
	case key == "":
	case known:
		row.User.SectionID = section.ID
	case tooLong != nil:
		note = message.New("roster.long-section", "Limit", problem.MaxNameLength)
	default:
		section = store.Section{ID: uuid.NewString(), Name: name}
		p.byKey[key], p.names[section.ID], p.added = section, name, append(p.added, section)
		row.User.SectionID = section.ID
	}
	row.Placement = Placement{Name: p.names[row.User.SectionID], Note: note}
	if row.Action != Added && row.User.SectionID != before {
		row.Action, row.Placement.Moves, row.Placement.From = Updated, true, p.names[before]
	}
}

// listedAgain is the note for a row whose person an earlier row has placed.
func (p *sectionPlanner) listedAgain(row *RosterRow, earlier int) message.Message {
	if len(p.listed[identityOf(row.Person)]) < 2 || row.User.SectionID == "" {
		return message.New("roster.twice", "Row", earlier)
	}
	return message.New("roster.twice-in-sections", "Row", earlier, "Section", p.names[row.User.SectionID])
}
