package course

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/format/sheet"
)

// RosterAction is what importing a row does.
type RosterAction string

// Only a row that is Added or Updated changes anything.
const (
	Added     RosterAction = "added"
	Updated   RosterAction = "updated"
	Unchanged RosterAction = "unchanged"
	// Skipped is for a row that cannot be used. Its note has the reason.
	Skipped RosterAction = "skipped"
	// LeftOut is for a row that the instructor does not want.
	LeftOut RosterAction = "left-out"
	// Conflicting is for a row whose conflict the instructor has not settled.
	Conflicting RosterAction = "conflict"
)

// RosterRow is one person of a roster, and the account that they have or would get.
type RosterRow struct {
	roster.Person
	// Key names the row by its sheet and its number, whichever columns are chosen.
	Key    string
	Action RosterAction
	User   store.User
	Note   message.Message
	// Conflict is set, even once it is settled, if the row matches an account that may be someone else's.
	Conflict *RosterConflict
}

// RosterConflict is a row's doubtful match, and the ways to settle it.
type RosterConflict struct {
	Reason  message.Message
	Account store.User
	// MayBeSame is false if another row has that account, or it is a staff member's.
	MayBeSame bool
	// SeparateName is the sign-in name that a separate account would get, or "" if there can be none.
	SeparateName string
}

// SeparateAccount settles a conflict by giving the row an account of its own.
const SeparateAccount = "separate"

// RosterChoices is what the instructor decided in the preview. Its maps are by RosterRow.Key.
type RosterChoices struct {
	// Encoding, unless empty, replaces the actor's.
	Encoding textfile.Encoding
	// Columns, unless nil, replaces the guessed ones.
	Columns map[roster.Field]int
	LeftOut map[string]bool
	// Settled has SeparateAccount, or the id of the account that the row's person owns. An id that is not that of
	// the row's conflict settles nothing, so a choice never applies to an account that the instructor did not see.
	Settled map[string]string
}

// Roster is what importing a file does.
type Roster struct {
	// Encoding is the one that the file was read in. It is empty for a workbook, and for text in Unicode.
	Encoding textfile.Encoding
	// Garbled means that some of its bytes meant nothing in that encoding.
	Garbled bool
	Layout  roster.Layout
	// Headings has the header's text, or else the first row's, for each column.
	Headings []string
	Rows     []RosterRow
	// Absent are active students whom the file does not list. They are left as they are.
	Absent []store.User
	// IgnoredSheets counts a workbook's other sheets that do not have the same header.
	IgnoredSheets int
}

// Count is the number of rows with an action.
func (r Roster) Count(action RosterAction) (count int) {
	for i := range r.Rows {
		if r.Rows[i].Action == action {
			count++
		}
	}
	return count
}

// ImportRoster previews a class list, or with apply imports it. Importing the same list again changes nothing.
func (svc *Service) ImportRoster(ctx context.Context, actor access.Actor, raw []byte, choices RosterChoices, apply bool) (Roster, error) {
	if err := actor.MustTeach(); err != nil {
		return Roster{}, err
	}
	roster, err := readRoster(raw, cmp.Or(choices.Encoding, actor.Encoding), choices.Columns)
	if err != nil || len(roster.Rows) == 0 {
		return roster, err
	}
	if !apply {
		return roster, svc.planRoster(svc.db.ReadAs(ctx, actor), actor, &roster, choices)
	}
	err = svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if err := svc.planRoster(q, actor, &roster, choices); err != nil || roster.Count(Added)+roster.Count(Updated) == 0 {
			return entry, err
		}
		for _, row := range roster.Rows {
			if err := svc.saveRosterRow(q, actor, row); err != nil {
				return entry, err
			}
		}
		return message.New("log.roster", "Added", roster.Count(Added), "Updated", roster.Count(Updated)), nil
	})
	return roster, err
}

// saveRosterRow stores one row's account. If the row settles a conflict by changing an account, the log records what
// the account was called before.
func (svc *Service) saveRosterRow(q store.CourseQueries, actor access.Actor, row RosterRow) error {
	if row.Action != Added && row.Action != Updated {
		return nil
	}
	if err := q.SaveUser(row.User, svc.db.Now()); err != nil || row.Conflict == nil || row.Action == Added {
		return err
	}
	return svc.db.Log(q, actor, message.New("log.roster-settled", "Name", row.User.Name, "Before", describe(row.Conflict.Account), "After", describe(row.User)))
}

// readRoster finds the people in a file. Its rows have no action yet, and there are none if no column identifies people.
func readRoster(raw []byte, encoding textfile.Encoding, columns map[roster.Field]int) (plan Roster, err error) {
	tables, err := sheet.Read(raw, encoding)
	if err != nil {
		return plan, err
	}
	if plan.Encoding = sheet.AssumedEncoding(raw, encoding); plan.Encoding != "" {
		text, _ := encoding.Decode(raw) // sheet.Read has decoded it without an error.
		plan.Garbled = text.HasInvalidBytes()
	}
	chosen := -1
	for i, table := range tables {
		if layout := roster.Guess(table); len(table) > 0 && (chosen < 0 || layout.Weight() > plan.Layout.Weight()) {
			chosen, plan.Layout = i, layout
		}
	}
	if chosen < 0 {
		return plan, message.New("roster.empty")
	}
	first := slices.IndexFunc(tables[chosen], func(row []string) bool { return len(row) > 0 })
	header := tables[chosen][max(first, plan.Layout.HeaderRow)]
	// A column may have values and no heading.
	plan.Headings = make([]string, len(slices.MaxFunc(tables[chosen], func(a, b []string) int { return len(a) - len(b) })))
	if copy(plan.Headings, header); columns != nil {
		plan.Layout.Columns, plan.Layout.Ambiguous = columns, nil
	}
	if err := plan.gather(tables, chosen, header); err != nil {
		return plan, err
	}
	if len(plan.Rows) == 0 && plan.Layout.HeaderRow == len(tables[chosen])-1 {
		return plan, message.New("roster.only-header")
	}
	return plan, nil
}

// gather reads the chosen table, and any other with its header, as when each section has a sheet.
func (r *Roster) gather(tables [][][]string, chosen int, header []string) error {
	if !r.Layout.Identifies() {
		return nil
	}
	for i, table := range tables {
		layout := r.Layout
		if len(table) > 0 && i != chosen {
			layout.HeaderRow = slices.IndexFunc(table, func(row []string) bool { return slices.Equal(row, header) })
			if layout.HeaderRow < 0 {
				r.IgnoredSheets++
				continue
			}
		}
		people := layout.People(table)
		if len(r.Rows)+len(people) > sheet.MaxRows+maxRowsOfTotals {
			return sheet.TooLarge()
		}
		r.Rows = slices.Grow(r.Rows, len(people))
		for _, person := range people {
			r.Rows = append(r.Rows, RosterRow{Person: person, Key: fmt.Sprintf("%d.%d", i+1, person.Row)})
		}
	}
	students := 0
	for _, row := range r.Rows {
		if !row.Odd && row.Number+row.Login+row.Email != "" {
			students++
		}
	}
	if students > sheet.MaxRows {
		return sheet.TooLarge()
	}
	return nil
}

// maxRowsOfTotals is the room, beyond the limit on students, for rows such as totals and footnotes.
const maxRowsOfTotals = 100
