package course

import (
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/roster"
)

// isOutsider is true for someone whom an earlier row has brought in from another course.
func (p *rosterPlanner) isOutsider(user store.User) bool { return p.outsiders.byName[user.Name] != nil }

// findOutsider looks among the accounts that would not give two of the course's people one number or email.
func (p *rosterPlanner) findOutsider(person roster.Person, name string) outsider {
	if p.sharedEmails[emailKey(person.Email)] {
		person.Email = ""
	}
	return p.outsiders.find(person, name, p.isFree)
}

func (p *rosterPlanner) isFree(a store.Account) bool {
	return p.byName[a.Name] == nil && p.byNumber[numberKey(a.StudentNumber)] == nil && p.byEmail[emailKey(a.Email)] == nil
}

// hasClashingAccount reports whether a person surely has an account that findOutsider passes over.
func (p *rosterPlanner) hasClashingAccount(person roster.Person, name string) bool {
	clashes := func(a store.Account) bool { return p.byName[a.Name] == nil && !p.isFree(a) }
	return !p.sharedEmails[emailKey(person.Email)] && p.outsiders.find(person, name, clashes).certainty == certain
}

// planNewcomer is for someone who is not in the course. They keep the account that they have in another, if any.
func (p *rosterPlanner) planNewcomer(row *RosterRow, name string) {
	found, free := p.findOutsider(row.Person, name), p.freeName(name)
	conflict := found.conflict(name, free)
	switch {
	case found.certainty == certain && !found.outOfReach:
		p.enrol(row, found.Account)
	case found.certainty != certain && p.hasClashingAccount(row.Person, name):
		p.ask(row, RosterConflict{Elsewhere: true, SeparateName: free, Reason: message.New("roster.elsewhere-clash")}, nil)
	case !conflict.MayBeSame && free == name:
		p.add(row, name)
	case found.outOfReach && free != "":
		p.add(row, free)
		row.Note = message.New("roster.own-account", "Name", name)
	case !conflict.MayBeSame && free == "":
		row.Action, row.Note = Skipped, conflict.Reason
	default:
		p.ask(row, conflict, func() { p.enrol(row, found.Account) })
	}
}

// enrol gives an account of another course a place in this one.
func (p *rosterPlanner) enrol(row *RosterRow, a store.Account) {
	p.update(row, store.User{Account: a, Enrolment: store.Enrolment{Role: store.Student, Active: true}})
	row.Action, row.fromElsewhere, row.Note = Added, true, message.New("roster.has-account")
	if p.outsiders.foreign[a.ID] {
		// Not even the administrator's roster rewrites another course's student on a first match.
		row.User.Account = a
	}
	if p.protected[a.ID] && !a.CanSignIn {
		row.Note = message.New("roster.invited-elsewhere")
	}
}
