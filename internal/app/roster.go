package app

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"judge/internal/course"
	"judge/internal/message"
	"judge/internal/sheet"
	"judge/internal/store"
)

const maxEmailLength = 254

var roundedNumber = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)

// RosterAction is what importing a row does.
type RosterAction string

// A row that is Skipped has its reason in its note.
const (
	Added     RosterAction = "added"
	Updated   RosterAction = "updated"
	Unchanged RosterAction = "unchanged"
	Skipped   RosterAction = "skipped"
)

// RosterRow is one person of a roster, and the account that they have or would get.
type RosterRow struct {
	course.Person
	Action RosterAction
	User   User
	Note   message.Message
}

// Roster is what importing a file does.
type Roster struct {
	Layout course.Layout
	// Headings has the header's text, or else the first row's, for each column.
	Headings []string
	Rows     []RosterRow
	// Absent are active students whom the file does not list. They are left as they are.
	Absent []User
	// IgnoredSheets counts a workbook's other sheets that do not have the same header.
	IgnoredSheets int
}

// Count is the number of rows with an action.
func (r Roster) Count(action RosterAction) int {
	return len(slices.DeleteFunc(slices.Clone(r.Rows), func(row RosterRow) bool { return row.Action != action }))
}

// ImportRoster previews a class list, or with apply imports it. columns, unless nil, replaces the guessed ones.
// Importing the same list again changes nothing.
func (a *App) ImportRoster(ctx context.Context, actor Actor, raw []byte, columns map[course.Field]int, apply bool) (roster Roster, err error) {
	if err := actor.mustTeach(); err != nil {
		return roster, err
	}
	tables, err := sheet.Read(raw)
	if err != nil {
		return roster, err
	}
	var rows [][]string
	for _, table := range tables {
		if layout := course.Guess(table); rows == nil || layout.Weight() > roster.Layout.Weight() {
			rows, roster.Layout = table, layout
		}
	}
	first := slices.IndexFunc(rows, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) != "" })
	if first < 0 {
		return roster, message.New("roster.empty")
	}
	if roster.Headings = rows[max(first, roster.Layout.HeaderRow)]; columns != nil {
		roster.Layout.Columns, roster.Layout.Ambiguous = columns, nil
	}
	if !roster.Layout.Identifies() {
		return roster, nil
	}
	people := roster.gather(tables, rows)
	err = a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		users, err := q.Users()
		a.planRoster(&roster, people, users)
		if err != nil || !apply || roster.Count(Added)+roster.Count(Updated) == 0 {
			return entry, err
		}
		for _, row := range roster.Rows {
			if row.Action == Added || row.Action == Updated {
				if err := q.SaveUser(row.User); err != nil {
					return entry, err
				}
			}
		}
		return message.New("log.roster", "Added", roster.Count(Added), "Updated", roster.Count(Updated)), nil
	})
	return roster, err
}

// gather reads the chosen table, and any other with its header, as when each section has a sheet.
func (r *Roster) gather(tables [][][]string, chosen [][]string) (people []course.Person) {
	for _, table := range tables {
		layout := r.Layout
		if len(table) > 0 && &table[0] != &chosen[0] {
			layout.HeaderRow = slices.IndexFunc(table, func(row []string) bool { return slices.Equal(row, r.Headings) })
			if layout.HeaderRow < 0 {
				r.IgnoredSheets++
				continue
			}
		}
		people = append(people, layout.People(table)...)
	}
	return people
}

// directory finds accounts by anything that identifies a person.
type directory map[[2]string]User

// keysOf ignores a number's leading zeros, which a spreadsheet may have dropped.
func keysOf(u User) (keys [][2]string) {
	for _, key := range [][2]string{{"number", strings.ToLower(strings.TrimLeft(u.StudentNumber, "0"))}, {"name", u.Name}, {"email", strings.ToLower(u.Email)}} {
		if key[1] != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func (d directory) add(u User) {
	for _, key := range keysOf(u) {
		d[key] = u
	}
}

func (a *App) planRoster(roster *Roster, people []course.Person, users []User) {
	known, listedAt := directory{}, map[string]int{}
	for _, user := range users {
		known.add(user)
	}
	for _, person := range people {
		row := a.planRow(person, known)
		if earlier, twice := listedAt[row.User.ID]; twice {
			row.Action, row.Note = Skipped, message.New("roster.twice", "Row", earlier)
		} else if row.Action != Skipped {
			listedAt[row.User.ID] = person.Row
			known.add(row.User)
		}
		roster.Rows = append(roster.Rows, row)
	}
	roster.Absent = slices.DeleteFunc(activeStudents(users), func(u User) bool { return listedAt[u.ID] > 0 })
}

func (a *App) planRow(p course.Person, known directory) RosterRow {
	wanted := User{Name: plainUserName(strings.ReplaceAll(cmp.Or(p.Login, p.Number, p.Email), "'", "")), FullName: p.FullName, StudentNumber: p.Number, Email: p.Email}
	skip := func(note message.Message) RosterRow { return RosterRow{Person: p, Action: Skipped, Note: note} }
	switch {
	case p.Odd:
		return skip(message.New("roster.odd"))
	case wanted.Name == "":
		return skip(message.New("roster.no-identity"))
	case roundedNumber.MatchString(p.Number):
		return skip(message.New("roster.rounded"))
	case !validUserName.MatchString(wanted.Name):
		return skip(message.New("account.bad-name"))
	case utf8.RuneCountInString(p.FullName) > MaxNameLength || len(p.Number) > MaxNameLength || len(p.Email) > maxEmailLength:
		return skip(message.New("too-long.name", "Limit", MaxNameLength))
	}
	var match User
	for _, key := range keysOf(wanted) {
		user, ok := known[key]
		otherNumber := user.StudentNumber != "" && p.Number != "" && keysOf(user)[0] != keysOf(wanted)[0]
		if ok && (match.ID != "" && match.ID != user.ID || otherNumber || user.Role != Student) {
			return skip(message.New("roster.clash", "Name", user.Name))
		} else if ok {
			match = user
		}
	}
	if match.ID == "" {
		wanted.ID, wanted.Role, wanted.Active, wanted.CreatedAt = newID(), Student, true, a.now()
		return RosterRow{Person: p, Action: Added, User: wanted}
	}
	return planUpdate(p, match)
}

func planUpdate(p course.Person, existing User) RosterRow {
	row := RosterRow{Person: p, Action: Unchanged, User: existing}
	row.User.FullName, row.User.Email = cmp.Or(p.FullName, existing.FullName), cmp.Or(p.Email, existing.Email)
	if len(p.Number) > len(existing.StudentNumber) {
		row.User.StudentNumber = p.Number
	}
	if row.User != existing {
		row.Action, row.Note = Updated, message.New("roster.matched", "Name", existing.Name, "FullName", existing.DisplayName())
	}
	if !existing.Active {
		row.Note = message.New("roster.inactive")
	}
	return row
}
