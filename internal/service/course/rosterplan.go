package course

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/service/account"
	"judge/internal/value/problem"
)

// maxNamesakes is how many accounts can be made from one sign-in name: jsmith, jsmith-2, and so on.
const maxNamesakes = 9

// A roster compares numbers and emails as a first sign-in does, so that both find the same account.
var numberKey, emailKey = account.ByStudentNumber.Key, account.ByEmail.Key

// describe gives an account's details for someone who must recognise its owner.
func describe(u store.Account) string {
	details := slices.DeleteFunc([]string{u.FullName, u.StudentNumber, u.Email}, func(detail string) bool { return detail == "" })
	return cmp.Or(strings.Join(details, ", "), u.Name)
}

// rosterPlanner decides what each row of a roster does, in order, as if the rows before it were imported.
type rosterPlanner struct {
	choices                   RosterChoices
	now                       time.Time
	byNumber, byName, byEmail map[string]*store.User
	// listedAt has the number of the row that each account belongs to.
	listedAt map[string]int
	// sharedEmails are those that the roster gives to several people.
	sharedEmails map[string]bool
	outsiders    outsiders
	sections     *sectionPlanner
	// protected has the ids of the accounts whose details this instructor may not change.
	protected map[string]bool
}

// newRosterPlanner knows the course's people and the other accounts, and no roster yet.
func (svc *Service) newRosterPlanner(q store.CourseQueries, actor access.Actor) (*rosterPlanner, error) {
	p := &rosterPlanner{
		now: svc.db.Now(), listedAt: map[string]int{},
		byNumber: map[string]*store.User{}, byName: map[string]*store.User{}, byEmail: map[string]*store.User{},
	}
	users, usersErr := q.Users()
	for _, user := range users {
		p.remember(user)
	}
	var protectedErr, outsidersErr error
	p.protected, protectedErr = actor.ProtectedAccounts(q.Queries)
	p.outsiders, outsidersErr = readOutsiders(q, actor, p.protected)
	return p, cmp.Or(usersErr, protectedErr, outsidersErr)
}

func (svc *Service) planRoster(q store.CourseQueries, actor access.Actor, roster *Roster, choices RosterChoices) error {
	students, studentsErr := q.ActiveStudents()
	sections, sectionsErr := q.Sections()
	identifiers, identifiersErr := q.RosterIdentifiers()
	p, err := svc.newRosterPlanner(q, actor)
	if err := cmp.Or(studentsErr, sectionsErr, identifiersErr, err, roster.readSections(choices, len(sections) > 0)); err != nil {
		return err
	}
	p.choices, p.sharedEmails, p.sections = choices, sharedEmails(roster.Rows), newSectionPlanner(sections, roster, choices)
	// Leaving out a row leaves out the person, who may be listed again for another section.
	leftOut := map[string]bool{}
	for _, row := range roster.Rows {
		leftOut[identityOf(row.Person)] = leftOut[identityOf(row.Person)] || choices.LeftOut[row.Key]
	}
	for i := range roster.Rows {
		row := &roster.Rows[i]
		p.plan(row)
		switch {
		case leftOut[identityOf(row.Person)] && row.Action != Skipped:
			row.Action, row.Note = LeftOut, message.Message{}
		case row.Action != Skipped && row.Action != Conflicting:
			p.listedAt[row.User.ID] = row.Row
			p.sections.place(row)
			row.planIdentifiers(identifiers[row.User.ID])
			p.remember(row.User)
		}
	}
	roster.NewSections, roster.TooManySections = p.sections.added, len(p.sections.added) > 0 && len(sections)+len(p.sections.added) > MaxSections
	roster.Absent = slices.DeleteFunc(students, func(u store.User) bool { return p.listedAt[u.ID] > 0 })
	return nil
}

// planIdentifiers finds which of the row's ids are to be stored. They belong to the enrolment, so even an account that
// this instructor may not change gets them.
func (row *RosterRow) planIdentifiers(known roster.Identifiers) {
	if row.newIdentifiers = row.identifiers.NewTo(known); len(row.newIdentifiers) > 0 && row.Action != Added {
		row.Action, row.GetsIdentifiers = Updated, true
	}
}

// identityOf gives a key that is equal for two rows of the same person. A student number is enough by itself; a
// sign-in name or an email is not, since two people may have been given the same one.
func identityOf(person roster.Person) string {
	return cmp.Or(numberKey(person.Number), strings.ToLower(person.Login+" "+person.Email+" "+person.FullName))
}

// sharedEmails finds stand-ins such as hidden@example.edu, which rows with different numbers or sign-in names have.
func sharedEmails(rows []RosterRow) map[string]bool {
	owners, shared := map[string]string{}, map[string]bool{}
	for _, row := range rows {
		email, owner := emailKey(row.Email), cmp.Or(numberKey(row.Number), account.PlainName(row.Login))
		if email == "" || owner == "" {
			continue
		}
		if earlier, seen := owners[email]; seen && earlier != owner {
			shared[email] = true
		}
		owners[email] = owner
	}
	return shared
}

func (p *rosterPlanner) remember(user store.User) {
	if before := p.byName[user.Name]; before != nil {
		delete(p.byNumber, numberKey(before.StudentNumber))
		delete(p.byEmail, emailKey(before.Email))
	}
	p.byName[user.Name] = &user
	if key := numberKey(user.StudentNumber); key != "" {
		p.byNumber[key] = &user
	}
	if user.Email != "" {
		p.byEmail[emailKey(user.Email)] = &user
	}
}

// signInName gives the name that a row asks for, and the cell that it comes from.
func signInName(person roster.Person) (name string, from roster.Cell) {
	plain := func(text string) string { return account.PlainName(strings.ReplaceAll(text, "'", "")) }
	switch {
	case person.Login != "":
		from = roster.Cell{Field: roster.Login, Text: person.Login}
	case person.Email != "" && !account.ValidName(plain(person.Number)):
		from = roster.Cell{Field: roster.Email, Text: person.Email}
	default:
		from = roster.Cell{Field: roster.Number, Text: person.Number}
	}
	return plain(from.Text), from
}

func aboutCell(prefix string, cell roster.Cell) message.Message {
	return message.New(prefix+string(cell.Field), "Text", shorttext.Brief([]byte(cell.Text)))
}

// unusable gives the reason why a row can make no account, if there is one.
func unusable(person roster.Person, name string, from roster.Cell) message.Message {
	switch {
	case person.Odd:
		return message.New("roster.odd")
	case name == "" && person.Dropped.Text != "":
		return aboutCell("roster.dropped-", person.Dropped)
	case name == "":
		return message.New("roster.no-identity")
	case utf8.RuneCountInString(person.FullName) > problem.MaxNameLength || len(person.Number) > problem.MaxNameLength || len(person.Email) > account.MaxEmailLength:
		return message.New("too-long.name", "Limit", problem.MaxNameLength)
	case roster.IsRounded(person.Number):
		return message.New("roster.rounded")
	case !account.ValidName(name):
		return aboutCell("roster.bad-", from)
	}
	return message.Message{}
}

func (p *rosterPlanner) plan(row *RosterRow) {
	name, from := signInName(row.Person)
	if row.Note = unusable(row.Person, name, from); !row.Note.IsZero() {
		row.Action = Skipped
		return
	}
	account, by := p.match(row.Person, name)
	switch {
	case account == nil:
		p.planNewcomer(row, name)
	case account.Role != store.Student && by != roster.Login:
		row.Action, row.Note = Skipped, message.New("roster.clash", "Name", account.Name)
	case account.Role != store.Student || !p.isOwner(row.Person, *account, by):
		p.settle(row, name, *account, by)
	case p.listedAt[account.ID] > 0:
		row.Action, row.User, row.fromElsewhere = Skipped, *account, p.isOutsider(*account)
		row.Note = p.sections.listedAgain(row, p.listedAt[account.ID])
	default:
		p.update(row, *account)
	}
}

// match finds the account that a row most likely means, and the field that says so.
func (p *rosterPlanner) match(person roster.Person, name string) (*store.User, roster.Field) {
	if account := p.byNumber[numberKey(person.Number)]; account != nil {
		return account, roster.Number
	}
	named, mailed := p.byName[name], p.byEmail[emailKey(person.Email)]
	if mailed != nil {
		likeness := roster.CompareNames(person.FullName, mailed.FullName)
		someoneElses := likeness != roster.Alike && (hasOtherNumber(person, mailed.Account) || p.sharedEmails[emailKey(person.Email)])
		if !someoneElses && (named == nil || named == mailed || likeness == roster.Alike) {
			return mailed, roster.Email
		}
	}
	// An earlier import may have given this person a separate account.
	for n := 2; (named != nil || p.outsiders.byName[name] != nil) && n <= maxNamesakes; n++ {
		other := p.byName[namesake(name, n)]
		if other != nil && other.FullName == person.FullName && (named == nil || named.FullName != person.FullName || named.Role != store.Student) {
			return other, roster.Login
		}
	}
	return named, roster.Login
}

func namesake(name string, n int) string { return name + "-" + strconv.Itoa(n) }

func hasOtherNumber(person roster.Person, account store.Account) bool {
	return person.Number != "" && account.StudentNumber != "" && numberKey(person.Number) != numberKey(account.StudentNumber)
}

// isOwner reports whether the row's person is the account's owner beyond doubt. One identifier is not enough
// against a different name, and a sign-in name proves little, since those who join by link choose their own.
func (p *rosterPlanner) isOwner(person roster.Person, member store.User, by roster.Field) bool {
	if hasOtherNumber(person, member.Account) {
		return false
	}
	sameLogin := account.PlainName(person.Login) == member.Name
	sameEmail := person.Email != "" && emailKey(person.Email) == emailKey(member.Email) && !p.sharedEmails[emailKey(person.Email)]
	switch roster.CompareNames(person.FullName, member.FullName) {
	case roster.Alike:
		return true
	case roster.Unknown:
		addsNothing := person.FullName+person.Number+person.Email == ""
		// A protected account never gets the row's details, so asking would only repeat the question at each import.
		return by != roster.Login || person.Login == "" || !member.CanSignIn || addsNothing || p.protected[member.ID]
	}
	if p.listedAt[member.ID] > 0 {
		return false
	}
	if by == roster.Number && (sameLogin || sameEmail) || sameLogin && sameEmail && !strings.Contains(person.Login, "@") {
		return true
	}
	// A corrected name, on an account that nobody has used yet.
	otherEmail := person.Email != "" && member.Email != ""
	otherLogin := person.Login != "" && numberKey(member.Name) != numberKey(member.StudentNumber)
	return by == roster.Number && !member.CanSignIn && !otherEmail && !otherLogin
}

// settle applies the instructor's choice to a row that may not be the account's owner.
func (p *rosterPlanner) settle(row *RosterRow, name string, account store.User, by roster.Field) {
	conflict := RosterConflict{Account: account, MayBeSame: p.listedAt[account.ID] == 0}
	if conflict.Reason = message.New("roster.conflict-"+string(by), "Name", account.Name, "Details", describe(account.Account)); !conflict.MayBeSame {
		conflict.Reason = message.New("roster.conflict-row", "Row", p.listedAt[account.ID], "Details", describe(account.Account))
	}
	if p.isOutsider(account) {
		conflict.Account, conflict.Reason = store.User{}, message.New("roster.conflict-earlier", "Row", p.listedAt[account.ID])
	}
	if account.Role != store.Student {
		conflict.MayBeSame, conflict.Reason = false, message.New("roster.conflict-staff", "Name", account.Name, "Details", describe(account.Account))
	}
	if conflict.MayBeSame && p.protected[account.ID] {
		conflict.Reason = message.New("roster.conflict-protected", "Cause", conflict.Reason)
	}
	if by != roster.Number {
		conflict.SeparateName = p.freeName(name)
	}
	if !conflict.MayBeSame && conflict.SeparateName == "" {
		row.Action, row.Note = Skipped, conflict.Reason
		return
	}
	p.ask(row, conflict, func() { p.update(row, account) })
}

// ask leaves a row in conflict, unless the instructor has chosen. same takes the account for the row's.
func (p *rosterPlanner) ask(row *RosterRow, conflict RosterConflict, same func()) {
	switch row.Conflict = &conflict; {
	case p.choices.Settled[row.Key] == conflict.Account.ID && conflict.MayBeSame:
		same()
	case p.choices.Settled[row.Key] == SeparateAccount && conflict.SeparateName != "":
		p.add(row, conflict.SeparateName)
	default:
		row.Action, row.Note = Conflicting, conflict.Reason
	}
}

func (p *rosterPlanner) freeName(wanted string) string {
	name := wanted
	for n := 2; p.byName[name] != nil || p.outsiders.byName[name] != nil; n++ {
		if name = namesake(wanted, n); n > maxNamesakes || !account.ValidName(name) {
			return ""
		}
	}
	return name
}

func (p *rosterPlanner) add(row *RosterRow, name string) {
	row.Action = Added
	row.User = store.User{
		Account:   store.Account{ID: uuid.NewString(), Name: name, FullName: row.FullName, StudentNumber: row.Number, CreatedAt: p.now},
		Enrolment: store.Enrolment{Role: store.Student, Active: true},
	}
	row.User.FamilyName = familyNameFor(row.Person, row.FullName, store.Account{})
	if row.Email == "" && strings.Contains(row.Login, "@") && strings.Contains(row.Login, "'") {
		// A name stands in for a missing email, and without its apostrophe this one would be someone else's.
		row.Email = row.Login
	}
	p.setEmail(row)
}

// familyNameFor gives the family name of an account that a row leaves with the given full name.
func familyNameFor(person roster.Person, fullName string, before store.Account) string {
	switch {
	case roster.IsPartOfName(person.FamilyName, fullName):
		return person.FamilyName
	case fullName == before.FullName && before.FamilyName != "":
		return before.FamilyName
	}
	return roster.FamilyNameIn(fullName, before.FamilyName)
}

func (p *rosterPlanner) update(row *RosterRow, account store.User) {
	row.Action, row.User, row.before = Unchanged, account, account.Account
	row.User.FullName = roster.BetterName(row.FullName, account.FullName)
	// Of two spellings of one number, the longer has kept its leading zeros.
	if hasOtherNumber(row.Person, account.Account) || row.Number != "" && len(row.Number) >= utf8.RuneCountInString(strings.TrimPrefix(account.StudentNumber, "#")) {
		row.User.StudentNumber = row.Number
	}
	p.setEmail(row)
	differs := row.User != account
	if row.User.FamilyName = familyNameFor(row.Person, row.User.FullName, account.Account); p.protected[account.ID] {
		row.User = account
	} else if row.User != account {
		row.Action = Updated
	}
	switch {
	case !account.Active:
		row.Note = message.New("roster.inactive")
	case differs && p.protected[account.ID]:
		row.Note = message.New("account.protected", "Name", account.Name)
	case differs && row.Note.IsZero():
		row.Note = message.New("roster.matched", "Name", account.Name, "FullName", account.DisplayName())
	}
}

// setEmail sets an account's email, unless another account has it, so that nobody is mailed another person's
// invitation.
func (p *rosterPlanner) setEmail(row *RosterRow) {
	owner := p.byEmail[emailKey(row.Email)]
	switch {
	case row.Email == "":
	case owner != nil && owner.ID != row.User.ID, owner == nil && p.sharedEmails[emailKey(row.Email)]:
		row.Note = message.New("roster.shared-email")
	default:
		row.User.Email = row.Email
	}
}
