package lti

import (
	"cmp"
	"errors"
	"strings"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/naming"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/roster"
	"judge/internal/service/account"
	"judge/internal/service/lti/protocol"
)

const maxEmailLength = 254

var roles = map[protocol.Role]store.Role{protocol.Learner: store.Student, protocol.Assistant: store.Assistant, protocol.Instructor: store.Instructor}

// errMustAsk is for someone who may have an account here already, which only they can tie to the platform.
var errMustAsk = errors.New("the person must say whether they have an account")

// directory finds and makes the accounts of one platform's people, within one transaction.
type directory struct {
	db       access.Database
	q        store.Queries
	platform store.Platform
	matcher  *account.Matcher
	// names has the sign-in names in use. It is read when the first account is made.
	names naming.Set
}

func (svc *Service) directory(q store.Queries, p store.Platform) *directory {
	return &directory{db: svc.db, q: q, platform: p, matcher: account.NewMatcher(q, providerOf(p), account.Detail(p.MatchBy))}
}

// known gives store.ErrNotFound for someone who has never come from the platform.
func (d *directory) known(person protocol.Person) (store.Account, error) {
	return d.q.AccountWithIdentity(providerOf(d.platform), string(person.Subject))
}

// accountOf gives a student who is new an account, by a match or else afresh. It gives errMustAsk for new staff, whose
// accounts are never matched, and for a match that is ambiguous or unsafe.
func (d *directory) accountOf(person protocol.Person) (store.Account, error) {
	if known, err := d.known(person); !errors.Is(err, store.ErrNotFound) {
		return known, err
	}
	if person.Role() != protocol.Learner {
		return store.Account{}, errMustAsk
	}
	detail := person.Email
	if d.platform.MatchBy == string(account.ByStudentNumber) {
		detail = person.Number
	}
	switch found, err := d.matcher.Match(string(detail)); {
	case errors.Is(err, store.ErrNotFound):
		return d.create(person)
	case errors.As(err, new(message.Message)):
		return found, errMustAsk
	case err != nil:
		return found, err
	default:
		return found, account.Claim(d.q, providerOf(d.platform), string(person.Subject), found.ID)
	}
}

func (d *directory) create(person protocol.Person) (store.Account, error) {
	if d.names == nil {
		names, err := d.q.AccountNames()
		if err != nil {
			return store.Account{}, err
		}
		d.names = naming.Set{}
		for _, name := range names {
			d.names.Add(name)
		}
	}
	made := withDetails(store.Account{ID: uuid.NewString(), CreatedAt: d.db.Now()}, person)
	made.Name = d.names.Take(signInName(made), "")
	if err := d.q.SaveAccount(made); err != nil {
		return made, err
	}
	return made, account.Tie(d.q, providerOf(d.platform), string(person.Subject), made.ID)
}

// signInName is only a label, for lists and commands. It leaves room for a number after it.
func signInName(a store.Account) string {
	for _, detail := range []string{a.StudentNumber, a.Email} {
		if name := account.PlainName(detail); account.ValidName(name + "-99999") {
			return name
		}
	}
	return "lms-" + a.ID[:8]
}

// withDetails fills in what an account lacks. It changes no detail that is there, which an instructor may have corrected.
func withDetails(a store.Account, person protocol.Person) store.Account {
	if a.FullName == "" {
		a.FullName = clip(person.FullName())
		a.FamilyName = roster.FamilyNameIn(a.FullName, clip(string(person.FamilyName)))
	}
	// A platform sends a parameter that it cannot fill in as its name, such as $Person.sourcedId.
	if number := clip(string(person.Number)); !strings.HasPrefix(number, "$") {
		a.StudentNumber = cmp.Or(a.StudentNumber, number)
	}
	if email := strings.Fields(string(person.Email)); len(email) == 1 && len(email[0]) <= maxEmailLength && strings.Contains(email[0], "@") {
		a.Email = cmp.Or(a.Email, email[0])
	}
	return a
}

// record stores what the platform now says of someone. Their enrolment follows only if that has changed, so that what
// an instructor has set here holds until it does. It reports whether they were added to the course.
func (d *directory) record(q store.CourseQueries, said store.Member) (added bool, err error) {
	before, err := q.Member(said.UserID)
	if _, err := store.Found(err); err != nil || before == said {
		return false, err
	}
	user, err := q.User(said.UserID)
	if added = errors.Is(err, store.ErrNotFound); added {
		err = q.Admit(said.UserID, said.Role, d.db.Now())
	} else if err == nil {
		err = d.follow(q, user, before, said)
	}
	if err != nil {
		return false, err
	}
	return added, q.SaveMember(said)
}

// follow changes an enrolment as the platform's word has changed. before is zero if it had said nothing.
func (d *directory) follow(q store.CourseQueries, user store.User, before, said store.Member) error {
	changed := user
	if said.Role != before.Role {
		changed.Role = said.Role
	}
	if said.Active != before.Active {
		changed.Active = said.Active
	}
	if changed == user {
		return nil
	}
	if user.Role == store.Instructor && user.Active {
		// A teacher who looks at their course as a student is launched as one. That must not lock anyone out.
		instructors, instructorsErr := q.CountInstructors()
		administers, err := q.IsAdministrator(user.ID)
		if err = cmp.Or(instructorsErr, err); err != nil || administers || instructors == 1 {
			return err
		}
	}
	entry := message.New("log.now-"+string(changed.Role), "Name", user.Name)
	if !changed.Active {
		entry = message.New("log.deactivated", "Name", user.Name)
	}
	return errors.Join(q.SaveUser(changed, d.db.Now()), d.log(q, entry))
}

// log enters a change that the platform has caused.
func (d *directory) log(q store.CourseQueries, entry message.Message) error {
	return q.Log(d.db.Now(), "", message.New("log.by-platform", "Platform", d.platform.Name, "Entry", entry))
}
