package lti

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/lti/protocol"
)

// ErrNeedsSetup means that the person must first answer the questions of SetupChoices.
var ErrNeedsSetup = errors.New("the launch needs setting up")

// Admission is where a launch leads.
type Admission struct {
	User store.User
	// PasswordEnded means that the launch has taken over an account that had one.
	PasswordEnded bool
	// Assignment is nil unless the link is to one that the user may know of. Unopened and Lost say why it may not be.
	Assignment     *store.Assignment
	Unopened, Lost bool
	// ProblemID is set if the assignment has just one problem, which the user may read.
	ProblemID string
}

// Admit gives the person of a launch their account and their place in the course. It signs nobody in.
func (svc *Service) Admit(ctx context.Context, ticket string) (Admission, error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return Admission{}, err
	}
	defer v.mutex.Unlock()
	return svc.admit(ctx, v, nil)
}

// SignIn is Admit with a new session. The session is empty if the ticket has had its one.
func (svc *Service) SignIn(ctx context.Context, ticket string) (a Admission, session string, err error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return a, "", err
	}
	defer v.mutex.Unlock()
	return svc.signIn(ctx, v, nil)
}

func (svc *Service) signIn(ctx context.Context, v *visit, prepare func(*directory) error) (a Admission, session string, err error) {
	if a, err = svc.admit(ctx, v, prepare); err != nil || v.spent {
		return a, "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		if err = q.In(v.courseID).ChooseCourse(v.userID, ""); err == nil {
			session, err = account.StartSession(q, v.userID, svc.db.Now())
		}
		return err
	})
	v.spent = err == nil
	return a, session, err
}

// admit acts on the launch, unless that has been done. prepare may be nil, and otherwise goes first in the same transaction.
func (svc *Service) admit(ctx context.Context, v *visit, prepare func(*directory) error) (Admission, error) {
	if v.launch.Role() == protocol.NoRole {
		return Admission{}, message.New("lti.no-role", "Platform", v.Platform)
	}
	if v.userID == "" {
		var entered entrance
		if err := svc.db.Write(ctx, func(q store.Queries) error {
			platform, err := registered(q, v.platformID)
			people := svc.directory(q, platform)
			if err == nil && prepare != nil {
				err = prepare(people)
			}
			if err == nil {
				entered, err = enter(people, v)
			}
			return err
		}); err != nil {
			return Admission{}, err
		}
		v.entrance = entered
	}
	return svc.admission(svc.db.Read(ctx).In(v.courseID), v)
}

// entrance is what came of acting on a launch.
type entrance struct {
	userID        string
	courseID      int64
	passwordEnded bool
}

// enter stores what a launch says of its person and its course.
func enter(people *directory, v *visit) (e entrance, err error) {
	connection, err := people.q.ConnectionTo(v.context())
	switch connected, err := store.Found(err); {
	case err != nil:
		return e, err
	case !connected && v.launch.Role() == protocol.Instructor:
		return e, ErrNeedsSetup
	case !connected:
		return e, message.New("lti.not-set-up")
	}
	q := people.q.In(connection.CourseID)
	if ended := access.MustBeRunning(q); ended != nil {
		// Those who were in an ended course may still read it.
		known, err := people.known(v.launch.Person)
		if errors.Is(err, store.ErrNotFound) {
			err = ended
		}
		return entrance{userID: known.ID, courseID: connection.CourseID}, err
	}
	own, matched, err := people.accountOf(v.launch.Person)
	if e = (entrance{userID: own.ID, courseID: connection.CourseID}); err == nil && matched {
		e.passwordEnded, err = account.Claim(q.Queries, providerOf(people.platform), string(v.launch.Subject), own.ID)
		err = cmp.Or(err, people.log(q, message.New("log.lms-matched", "Name", own.Name)))
	}
	if errors.Is(err, errMustAsk) {
		return e, ErrNeedsSetup
	} else if err != nil {
		return e, err
	}
	role := roles[v.launch.Role()]
	added, err := people.record(q, store.Member{Subject: string(v.launch.Subject), UserID: own.ID, Role: role, Active: true})
	if err == nil && added {
		err = people.log(q, message.New("log.added-"+string(role), "Name", own.Name))
	}
	return e, cmp.Or(err, learnServices(q, connection, v))
}

// learnServices keeps the addresses that only launches tell. One that a launch leaves out stays as it was.
func learnServices(q store.CourseQueries, c store.Connection, v *visit) error {
	before, offered := c, v.launch.Gradebook
	c.Title, c.MembersURL, c.LineItemsURL = cmp.Or(v.Course, c.Title), cmp.Or(v.launch.Roster.URL, c.MembersURL), cmp.Or(offered.LineItemsURL, c.LineItemsURL)
	// Platforms offer fewer scopes with a link that has no column, so a launch only ever adds some.
	c.Scopes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Scopes, offered.Scopes))))
	if c.MembersURL != before.MembersURL || c.LineItemsURL != before.LineItemsURL {
		c.SyncAt = soon
	}
	if c.Title != before.Title || !c.SyncAt.Equal(before.SyncAt) || !slices.Equal(c.Scopes, before.Scopes) {
		if err := q.SaveConnection(c); err != nil {
			return err
		}
	}
	if offered.LineItemURL == "" || v.Choosing {
		return nil
	}
	assignments, err := q.Assignments()
	if err != nil {
		return err
	}
	id, err := linkedAssignment(q, assignments, v.launch)
	if err != nil || id == "" {
		return err
	}
	return q.SaveLineItem(id, offered.LineItemURL)
}

// linkedAssignment gives the id of the one that a launch's link leads to, and is empty if there is none.
func linkedAssignment(q store.CourseQueries, assignments []store.Assignment, launch protocol.Launch) (string, error) {
	items, err := q.LineItems()
	return assignmentFor(assignments, items, string(launch.Custom.AssignmentID), launch.Gradebook.LineItemURL, string(launch.Link.Title)), err
}

// assignmentFor finds the assignment that a link or a column of the platform's stands for. One that came with a copy of
// the platform's course still has the id of last term's assignment, so it is known by its title.
func assignmentFor(assignments []store.Assignment, items []store.LineItem, id, lineItemURL, title string) string {
	if slices.ContainsFunc(assignments, func(a store.Assignment) bool { return a.ID == id }) {
		return id
	}
	if at := slices.IndexFunc(items, func(item store.LineItem) bool { return item.URL == lineItemURL }); at >= 0 {
		return items[at].AssignmentID
	}
	titled := slices.DeleteFunc(slices.Clone(assignments), func(a store.Assignment) bool { return !strings.EqualFold(a.Title, clip(title)) })
	if id == "" || len(titled) != 1 {
		return ""
	}
	return titled[0].ID
}

// admission reads how things stand now for someone whose launch has been acted on.
func (svc *Service) admission(q store.CourseQueries, v *visit) (a Admission, err error) {
	if _, err := q.ConnectionTo(v.context()); err != nil {
		_, err = store.Found(err)
		return a, cmp.Or[error](err, message.New("lti.stale-launch"))
	}
	a.PasswordEnded = v.passwordEnded
	a.User, err = q.User(v.userID)
	if _, err := store.Found(err); err != nil || !a.User.Active {
		return a, cmp.Or[error](err, message.New("lti.deactivated"))
	}
	syllabus, err := problemset.ReadSyllabus(q, v.userID)
	if err != nil || v.Choosing {
		return a, err
	}
	id, err := linkedAssignment(q, syllabus.Assignments, v.launch)
	assignment, missing := syllabus.Find(id)
	actor, now := access.Actor{User: a.User}, svc.db.Now()
	switch {
	case err != nil, missing != nil:
		a.Lost = v.launch.Custom.AssignmentID != ""
		return a, err
	case !syllabus.Shows(actor, assignment, now):
		a.Unopened = true
		return a, nil
	}
	if a.Assignment = &assignment; len(assignment.Problems) != 1 {
		return a, nil
	}
	only, err := q.Problem(assignment.Problems[0].ProblemID)
	if err == nil && syllabus.ShowsProblem(actor, only, now) && syllabus.ShowsProblemsOf(actor, assignment, now) {
		a.ProblemID = only.ID
	}
	return a, err
}
