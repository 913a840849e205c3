package lti

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/lti/protocol"
)

var roles = map[protocol.Role]store.Role{protocol.Learner: store.Student, protocol.Assistant: store.Assistant, protocol.Instructor: store.Instructor}

// errMustAsk is for someone who may have an account here already, which only they can tie to the platform.
var errMustAsk = errors.New("the person must say whether they have an account")

// directory finds and makes the accounts of one platform's people, within one transaction.
type directory struct {
	db       access.Database
	q        store.Queries
	platform store.Platform
	matcher  *account.Matcher
}

func (svc *Service) directory(q store.Queries, p store.Platform) *directory {
	return &directory{db: svc.db, q: q, platform: p, matcher: account.NewMatcher(q, providerOf(p), account.Detail(p.MatchBy))}
}

// known gives store.ErrNotFound for someone who has never come from the platform.
func (d *directory) known(person protocol.Person) (store.Account, error) {
	return d.q.AccountWithIdentity(providerOf(d.platform), string(person.Subject))
}

// accountOf makes an account for a student who is new, unless one matches. A match is not tied yet, since that ends the
// account's other ways in. It gives errMustAsk for new staff, and for a match that is ambiguous or is anyone's on a staff.
func (d *directory) accountOf(person protocol.Person) (_ store.Account, matched bool, err error) {
	if known, err := d.known(person); !errors.Is(err, store.ErrNotFound) {
		return known, false, err
	}
	if person.Role() != protocol.Learner {
		return store.Account{}, false, errMustAsk
	}
	found, err := d.matcher.Match(d.vouchedFor(person, account.Detail(d.platform.MatchBy)).Value)
	if errors.Is(err, store.ErrNotFound) {
		found, err = d.create(person)
		return found, false, err
	}
	staff, staffErr := d.q.IsStaffAnywhere(found.ID)
	if staff || errors.As(err, new(message.Message)) {
		return store.Account{}, false, errMustAsk
	}
	return found, true, cmp.Or(err, staffErr)
}

// vouchedFor gives a person with one of their details as the Value.
func (d *directory) vouchedFor(person protocol.Person, detail account.Detail) account.Person {
	p := account.Person{Provider: providerOf(d.platform), Subject: string(person.Subject), Detail: detail, FullName: person.FullName(), FamilyName: string(person.FamilyName)}
	if strings.Contains(string(person.Email), "@") {
		p.Email = string(person.Email)
	}
	// A platform sends a parameter that it cannot fill in as its name, such as $Person.sourcedId.
	if detail == account.ByEmail {
		p.Value = p.Email
	} else if !strings.HasPrefix(string(person.Number), "$") {
		p.Value = string(person.Number)
	}
	return p
}

// create names the account by the student number, or else by the email.
func (d *directory) create(person protocol.Person) (store.Account, error) {
	p := d.vouchedFor(person, account.ByStudentNumber)
	if p.Value == "" {
		p = d.vouchedFor(person, account.ByEmail)
	}
	made, err := p.NewAccount(d.q, d.db.Now())
	if err == nil {
		err = d.q.SaveAccount(made)
	}
	if err != nil {
		return made, err
	}
	return made, account.Tie(d.q, p.Provider, p.Subject, made.ID)
}

// record stores what the platform now says of someone. Their enrolment follows only if that has changed, so that what
// an instructor has set here holds until it does. It reports whether they were added to the course.
func (d *directory) record(q store.CourseQueries, said store.Member) (added bool, err error) {
	before, err := q.Member(said.UserID)
	said.ListedAs, said.SetHere = cmp.Or(said.ListedAs, before.ListedAs), before.SetHere
	if _, err := store.Found(err); err != nil || before == said {
		return false, err
	}
	user, err := q.User(said.UserID)
	if added = errors.Is(err, store.ErrNotFound); added {
		err = q.Admit(said.UserID, said.Role, d.db.Now())
	} else if changed := following(user, before, said); err == nil && changed != user {
		// The platform's word is not stored then, so that it is acted on once it can be.
		if needed, err := indispensable(q, user); needed || err != nil {
			return false, err
		}
		err = errors.Join(q.SaveUser(changed, d.db.Now()), d.log(q, standingEntry(changed)))
	}
	if err == nil && said.Active && !before.Active {
		// A platform may have dropped the grades of someone who had left, or they went to another subject.
		err = q.ResendScoresOf(said.UserID, d.db.Now())
	}
	if err != nil {
		return false, err
	}
	if !added && user.Role != before.Role && outranks(before.Role, said.Role) {
		said.SetHere = true
	}
	return added, q.SaveMember(said)
}

func outranks(a, b store.Role) bool {
	ranks := []store.Role{store.Student, store.Assistant, store.Instructor}
	return slices.Index(ranks, a) > slices.Index(ranks, b)
}

// following gives an enrolment as the platform's word has changed it. Its first word, when before is zero, can only raise
// a role. A later one can only lower a role that an instructor has set.
func following(user store.User, before, said store.Member) store.User {
	if before == (store.Member{}) {
		if outranks(said.Role, user.Role) {
			user.Role = said.Role
		}
		return user
	}
	setHere := user.Role != before.Role || before.SetHere
	if !setHere || said.Role != before.Role && outranks(user.Role, said.Role) {
		user.Role = said.Role
	}
	if said.Active != before.Active {
		user.Active = said.Active
	}
	return user
}

// indispensable is true of the administrator and of a course's last instructor. A teacher who looks at their course as a
// student is launched as one, and that must not lock anyone out.
func indispensable(q store.CourseQueries, user store.User) (bool, error) {
	if user.Role != store.Instructor || !user.Active {
		return false, nil
	}
	instructors, err := q.CountInstructors()
	return user.Administers || instructors == 1, err
}

func standingEntry(user store.User) message.Message {
	if !user.Active {
		return message.New("log.deactivated", "Name", user.Name)
	}
	return message.New("log.now-"+string(user.Role), "Name", user.Name)
}

// log enters a change that the platform has caused.
func (d *directory) log(q store.CourseQueries, entry message.Message) error {
	return q.Log(d.db.Now(), "", message.New("log.by-platform", "Platform", d.platform.Name, "Entry", entry))
}
