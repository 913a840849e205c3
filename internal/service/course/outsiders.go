package course

import (
	"cmp"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/service/account"
)

// outsiders are the accounts that are not in the course. Someone who is added may own one already. The instructor is
// never shown such an account's details or its courses, but only which of the details that they gave match it.
type outsiders struct {
	byName            map[string]*store.Account
	byNumber, byEmail map[string][]*store.Account
	// foreign and protected are as the instructor's access.Actor gives them.
	foreign, protected map[string]bool
	inviting           map[string]int64
}

func readOutsiders(q store.CourseQueries, actor access.Actor, protected map[string]bool) (outsiders, error) {
	o := outsiders{byName: map[string]*store.Account{}, byNumber: map[string][]*store.Account{}, byEmail: map[string][]*store.Account{}, protected: protected}
	var foreignErr, invitingErr error
	o.foreign, foreignErr = actor.ForeignAccounts(q.Queries)
	o.inviting, invitingErr = q.InvitingCourses()
	accounts, err := q.AccountsOutside()
	for i := range accounts {
		a := &accounts[i]
		o.byName[a.Name] = a
		if key := numberKey(a.StudentNumber); key != "" {
			o.byNumber[key] = append(o.byNumber[key], a)
		}
		if key := emailKey(a.Email); key != "" {
			o.byEmail[key] = append(o.byEmail[key], a)
		}
	}
	return o, cmp.Or(foreignErr, invitingErr, err)
}

// certainty is how sure it is that an account is a person's.
type certainty int

const (
	someoneElses certainty = iota
	doubtful
	certain
)

// outsider is an account that may be a person's.
type outsider struct {
	store.Account
	certainty certainty
	// by is the detail that matches, and otherName means that the full name does not.
	by        roster.Field
	otherName bool
	// outOfReach means that it has no password, and that neither this instructor nor the course that made it may invite
	// it. Enrolling it would leave its owner with no way in.
	outOfReach bool
	// unproven means that the instructor has given nothing but its sign-in name, which does not entitle them to a stranger's details.
	unproven bool
}

// compare judges whether an account is that of the person, who would otherwise get the given sign-in name.
func (o outsiders) compare(person roster.Person, name string, a store.Account) outsider {
	sameName := name == a.Name
	sameNumber := person.Number != "" && numberKey(person.Number) == numberKey(a.StudentNumber)
	sameEmail := person.Email != "" && emailKey(person.Email) == emailKey(a.Email)
	// A sign-in name that only repeats the number or the email is no second proof.
	sameLogin := sameName && numberKey(name) != numberKey(person.Number) && name != account.PlainName(person.Email)
	likeness := roster.CompareNames(person.FullName, a.FullName)
	found := outsider{Account: a, certainty: doubtful, by: roster.Login, otherName: likeness == roster.Unlike}
	found.outOfReach = o.protected[a.ID] && !a.CanSignIn && o.inviting[a.ID] == 0
	found.unproven = o.protected[a.ID] && !sameNumber && !sameEmail && likeness != roster.Alike
	if sameEmail {
		found.by = roster.Email
	} else if sameNumber {
		found.by = roster.Number
	}
	switch {
	case hasOtherNumber(person, a):
		if !sameEmail || found.otherName {
			found.certainty = someoneElses
		}
	case sameNumber && sameEmail, sameLogin && (sameNumber || sameEmail):
		found.certainty = certain
	case found.otherName:
		// Courses that number their students from 1 share numbers, and nothing else.
		if !sameName && !sameEmail {
			found.certainty = someoneElses
		}
	case sameEmail, sameNumber && (sameName || likeness == roster.Alike):
		found.certainty = certain
	case sameName && likeness == roster.Alike && !o.foreign[a.ID]:
		// Those who join by link choose their sign-in names, so one counts only among the instructor's own students.
		found.certainty = certain
	}
	return found
}

// find gives the account that is most likely the person's. Of two that are equally so, neither is certain.
func (o outsiders) find(person roster.Person, name string, isFree func(store.Account) bool) (best outsider) {
	candidates := slices.Concat(o.byEmail[emailKey(person.Email)], o.byNumber[numberKey(person.Number)])
	if named := o.byName[name]; named != nil {
		candidates = append(candidates, named)
	}
	tied := false
	for _, a := range candidates {
		found := o.compare(person, name, *a)
		if found.certainty == someoneElses || found.ID == best.ID || !isFree(*a) {
			continue
		}
		if order := slices.Compare(found.rank(name), best.rank(name)); order > 0 || best.ID == "" {
			best, tied = found, false
		} else if order == 0 {
			tied = true
		}
	}
	if tied && !best.outOfReach {
		best.certainty = doubtful
	}
	return best
}

// rank is higher for the better of two matches.
func (o outsider) rank(name string) []int {
	count := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	return []int{count(!o.outOfReach), int(o.certainty), count(o.CanSignIn), count(o.Name == name)}
}

// conflict is the question to put to the instructor. It has nothing of the account but its id.
func (o outsider) conflict(name, separateName string) RosterConflict {
	c := RosterConflict{Elsewhere: true, SeparateName: separateName, MayBeSame: o.certainty != someoneElses && !o.outOfReach && !o.unproven}
	switch id := "roster.elsewhere-" + string(cmp.Or(o.by, roster.Login)); {
	case o.outOfReach:
		c.Reason = message.New("roster.elsewhere-no-password")
	case o.unproven:
		c.Reason = message.New("roster.elsewhere-unproven")
	case !c.MayBeSame:
		c.Reason = message.New("roster.elsewhere-taken", "Name", name)
	case o.otherName:
		c.Account.ID, c.Reason = o.ID, message.New(id+"-other-name")
	default:
		c.Account.ID, c.Reason = o.ID, message.New(id)
	}
	return c
}
