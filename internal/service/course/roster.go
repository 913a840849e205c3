package course

import (
	"cmp"
	"context"
	"errors"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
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
	Conflict  *RosterConflict
	Placement Placement
	// GetsIdentifiers means that someone who is in the course already gets ids of the roster's platform, or other ones.
	GetsIdentifiers bool

	// identifiers are all that the row has of its platform's, and newIdentifiers those that are not yet stored.
	identifiers, newIdentifiers roster.Identifiers
	// sheet is the name of the row's sheet, and before is what the row's account was, if it has one.
	sheet  string
	before store.Account
	// fromElsewhere means that the account is in another course, and not yet in this one.
	fromElsewhere bool
}

// RosterConflict is a row's doubtful match, and the ways to settle it.
type RosterConflict struct {
	Reason  message.Message
	Account store.User
	// Elsewhere means that the account is not in the course. Account then has no more than its id.
	Elsewhere bool
	// MayBeSame is false if another row has that account, or it is a staff member's or clearly someone else's.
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
	// Section, unless empty, names the section of everyone in the file, whatever its columns say.
	Section string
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
	// Origin is zero unless the file is from a platform to which grades can be exported.
	Origin roster.Origin
	// Headings has the header's text, or else the first row's, for each column.
	Headings []string
	Rows     []RosterRow
	// Absent are active students whom the file does not list. They are left as they are.
	Absent []store.User
	// IgnoredSheets counts a workbook's other sheets that do not have the same header.
	IgnoredSheets int
	// SeveralSheets means that the rows come from more than one, so that their names could be those of sections.
	SeveralSheets bool
	// OnlySection is the one that everyone in the file has, if it was passed over because the course has no sections.
	OnlySection string
	// NewSections are those that the import adds. If they are TooManySections, it is refused.
	NewSections     []store.Section
	TooManySections bool
}

// Moves is the number of people in the course whose section changes.
func (r Roster) Moves() (count int) {
	for i := range r.Rows {
		if r.Rows[i].Placement.Moves {
			count++
		}
	}
	return count
}

// GettingIdentifiers is the number of people in the course who get ids of the roster's platform.
func (r Roster) GettingIdentifiers() (count int) {
	for i := range r.Rows {
		if r.Rows[i].GetsIdentifiers {
			count++
		}
	}
	return count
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
		err := svc.planRoster(svc.db.ReadAs(ctx, actor), actor, &roster, choices)
		roster.hideOutsiders()
		return roster, err
	}
	err = svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if err := svc.planRoster(q, actor, &roster, choices); err != nil || roster.Count(Added)+roster.Count(Updated) == 0 {
			return entry, err
		}
		return message.New("log.roster", "Added", roster.Count(Added), "Updated", roster.Count(Updated)), svc.saveRoster(q, actor, roster)
	})
	roster.hideOutsiders()
	return roster, err
}

// hideOutsiders leaves each account of another course with only the details that its row has.
func (r *Roster) hideOutsiders() {
	for i := range r.Rows {
		if row := &r.Rows[i]; row.fromElsewhere {
			name, _ := signInName(row.Person)
			if name != row.User.Name {
				name = ""
			}
			row.before, row.User.Account = store.Account{}, store.Account{Name: name, FullName: row.FullName, StudentNumber: row.Number, Email: row.Email}
		}
	}
}

func (svc *Service) saveRoster(q store.CourseQueries, actor access.Actor, roster Roster) error {
	if roster.TooManySections {
		return errTooManySections
	}
	for _, section := range roster.NewSections {
		if err := errors.Join(q.SaveSection(section), svc.db.Log(q, actor, message.New("log.section-added", "Name", section.Name))); err != nil {
			return err
		}
	}
	for _, row := range roster.Rows {
		if row.Action != Added && row.Action != Updated {
			continue
		}
		err := errors.Join(q.SaveUser(row.User, svc.db.Now()), q.SaveRosterIdentifiers(row.User.ID, row.newIdentifiers), svc.logAll(q, actor, row.logEntries()))
		if err != nil {
			return err
		}
	}
	return nil
}

// logEntries record what a row replaces. What it only fills in is left to the count of the whole import.
func (row RosterRow) logEntries() (entries []message.Message) {
	before, after := row.before, row.User.Account
	replaces := func(old, now string) bool { return old != "" && old != now }
	switch {
	case row.Conflict != nil && row.Action == Updated && before != after:
		entries = append(entries, message.New("log.roster-settled", "Name", after.Name, "Before", describe(before), "After", describe(after)))
	case replaces(before.FullName, after.FullName), replaces(before.StudentNumber, after.StudentNumber), replaces(before.Email, after.Email):
		entries = append(entries, detailsEntry(before, after))
	}
	if row.Placement.From != "" {
		entries = append(entries, moveEntry(row.User, row.Placement.From, row.Placement.Name))
	}
	return entries
}
