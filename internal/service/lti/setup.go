package lti

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/lti/protocol"
)

// SetupChoices are the questions for someone whose account or course is new to the judge.
type SetupChoices struct {
	Visit
	// NeedsAccount means that the platform's person has no account here yet. Own is then the one that is signed in, if it
	// could become theirs, and Likely says that it should.
	NeedsAccount bool
	Own          *store.Account
	Likely       bool
	// NeedsCourse means that the platform's course has none here. Courses could be connected in place of a new one.
	NeedsCourse bool
	Courses     []store.Membership
	// MatchBy is the platform's.
	MatchBy string
}

// SetupChoices takes the account that is signed in to the browser with the ticket, which is zero if there is none.
func (svc *Service) SetupChoices(ctx context.Context, signedIn store.Account, ticket string) (SetupChoices, error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return SetupChoices{}, err
	}
	defer v.mutex.Unlock()
	platform, err := registered(svc.db.Read(ctx), v.platformID)
	if err != nil {
		return SetupChoices{}, err
	}
	return setupChoices(svc.directory(svc.db.Read(ctx), platform), signedIn, v)
}

func setupChoices(people *directory, signedIn store.Account, v *visit) (SetupChoices, error) {
	q := people.q
	own, accountErr := people.known(v.launch.Person)
	hasAccount, accountErr := store.Found(accountErr)
	_, courseErr := q.ConnectionTo(v.context())
	hasCourse, courseErr := store.Found(courseErr)
	tied, tiedErr := q.HasIdentity(providerOf(people.platform), signedIn.ID)
	staff, err := q.IsStaffAnywhere(signedIn.ID)
	if err = cmp.Or(accountErr, courseErr, tiedErr, err); err != nil {
		return SetupChoices{}, err
	}
	choices := SetupChoices{Visit: v.Visit, NeedsAccount: !hasAccount, NeedsCourse: !hasCourse && v.launch.Role() == protocol.Instructor, MatchBy: people.platform.MatchBy}
	if !hasAccount && signedIn.ID != "" && !tied {
		// A teacher who is signed in as a made-up student should not hand that account their course.
		own, choices.Own, choices.Likely = signedIn, &signedIn, staff || v.launch.Role() != protocol.Instructor
	}
	if choices.NeedsCourse {
		choices.Courses, err = connectable(q, own.ID)
	}
	return choices, err
}

// connectable lists the running courses that an account teaches, and that have no connection, the latest first.
func connectable(q store.Queries, userID string) (courses []store.Membership, err error) {
	all, err := q.Memberships(userID)
	for _, m := range slices.Backward(all) {
		_, connectionErr := q.In(m.CourseID).Connection()
		if connected, err := store.Found(connectionErr); err != nil {
			return nil, err
		} else if m.Role == store.Instructor && !m.Ended && !connected {
			courses = append(courses, m)
		}
	}
	return courses, err
}

// Setup answers SetupChoices.
type Setup struct {
	// OwnID is that of the account that is signed in, to tie it to the platform. If it is empty, a new account is made.
	OwnID string
	// ProveOwner is then account.Service.ProveOwner, so that an unattended browser gives nobody a lasting way in.
	ProveOwner func() error
	// CourseID is one of the Courses. If it is 0, a course is made with the Name and TimeZone.
	CourseID       int64
	Name, TimeZone string
}

// SetUp makes or ties whatever the launch still lacks, and is then SignIn.
func (svc *Service) SetUp(ctx context.Context, signedIn store.Account, ticket string, answers Setup) (a Admission, session string, err error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return a, "", err
	}
	defer v.mutex.Unlock()
	if answers.OwnID != "" && answers.OwnID == signedIn.ID {
		if err := answers.ProveOwner(); err != nil {
			return a, "", err
		}
	}
	return svc.signIn(ctx, v, func(people *directory) error {
		choices, err := setupChoices(people, signedIn, v)
		switch {
		case err != nil, !choices.NeedsAccount:
		case answers.OwnID == "":
			_, err = people.create(v.launch.Person)
		case choices.Own == nil || choices.Own.ID != answers.OwnID:
			err = message.New("lms.signed-out-meanwhile")
		default:
			err = account.TieOwn(people.q, signedIn, people.vouchedFor(v.launch.Person, account.ByEmail), svc.db.Now())
		}
		if err != nil || !choices.NeedsCourse {
			return err
		}
		return svc.connect(people, v, answers)
	})
}

func (svc *Service) connect(people *directory, v *visit, answers Setup) error {
	own, err := people.known(v.launch.Person)
	if err != nil {
		return err
	}
	instructor, courseID := access.Actor{User: store.User{Account: own}}, answers.CourseID
	if courseID == 0 {
		courseID, err = svc.foundCourse(people.q, instructor, answers.Name, answers.TimeZone)
	} else {
		var courses []store.Membership
		if courses, err = connectable(people.q, own.ID); !slices.ContainsFunc(courses, func(m store.Membership) bool { return m.CourseID == courseID }) {
			err = cmp.Or[error](err, message.New("lms.cannot-connect"))
		}
	}
	if err != nil {
		return err
	}
	q := people.q.In(courseID)
	// Joining is closed, since someone who came by the link would get no grades on the platform.
	course, err := q.Course()
	course.JoinCode = ""
	return errors.Join(err, q.SaveCourse(course), q.SaveConnection(store.Connection{Context: v.context(), SyncAt: soon}),
		svc.db.Log(q, instructor, message.New("log.lms-connected", "Platform", v.Platform, "Title", v.Course)))
}
