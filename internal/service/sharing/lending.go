package sharing

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
)

// Loans is where a problem is shared, as its owner sees it.
type Loans struct {
	// Possible is false while the installation has only one course.
	Possible  bool
	Borrowers []store.Holder
	Offers    []store.Offer
	// OwnCourses are those that the actor could add it to themselves.
	OwnCourses []store.Membership
}

// Loans describes one of the course's own problems.
func (svc *Service) Loans(ctx context.Context, actor access.Actor, problemID string) (Loans, error) {
	if _, err := svc.problems.ForOwner(ctx, actor, problemID); err != nil {
		return Loans{}, err
	}
	q := svc.db.Read(ctx)
	courses, coursesErr := q.Courses()
	holders, holdersErr := q.Holders(problemID)
	offers, offersErr := q.OffersOf(problemID)
	own, ownErr := q.Memberships(actor.ID)
	own = slices.DeleteFunc(own, func(m store.Membership) bool {
		return !takesProblems(m) || slices.ContainsFunc(holders, func(h store.Holder) bool { return h.CourseID == m.CourseID })
	})
	borrowers := slices.DeleteFunc(holders, func(h store.Holder) bool { return h.Owner })
	return Loans{Possible: len(courses) > 1, Borrowers: borrowers, Offers: offers, OwnCourses: own}, cmp.Or(coursesErr, holdersErr, offersErr, ownErr)
}

func takesProblems(m store.Membership) bool { return m.Role == store.Instructor && !m.Ended }

// Offer lets the instructor with a sign-in name add the problem to one of their courses.
func (svc *Service) Offer(ctx context.Context, actor access.Actor, problemID, name string) error {
	if _, err := svc.problems.ForOwner(ctx, actor, problemID); err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		colleague, err := q.AccountNamed(account.PlainName(name))
		if _, err := store.Found(err); err != nil {
			return entry, err
		}
		courses, err := q.Memberships(colleague.ID)
		if err != nil {
			return entry, err
		}
		if !slices.ContainsFunc(courses, func(m store.Membership) bool { return m.Role == store.Instructor }) {
			return entry, message.New("sharing.no-instructor")
		}
		return message.New("log.offered", "Problem", problemID, "Name", colleague.Name), q.AddOffer(problemID, colleague.ID, svc.db.Now())
	})
}

// Withdraw takes back an offer that has not been accepted.
func (svc *Service) Withdraw(ctx context.Context, actor access.Actor, problemID, userID string) error {
	if _, err := svc.problems.ForOwner(ctx, actor, problemID); err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		offer, err := q.TakeOffer(problemID, userID)
		if errors.Is(err, store.ErrNotFound) {
			err = message.New("sharing.answered")
		}
		return message.New("log.offer-withdrawn", "Problem", problemID, "Name", offer.UserName), err
	})
}

// Lend adds the problem to another course that the actor teaches.
func (svc *Service) Lend(ctx context.Context, actor access.Actor, problemID string, courseID int64) error {
	if _, err := svc.problems.ForOwner(ctx, actor, problemID); err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		own, err := q.Memberships(actor.ID)
		if err != nil {
			return entry, err
		}
		if !slices.ContainsFunc(own, func(m store.Membership) bool { return m.CourseID == courseID && takesProblems(m) }) {
			return entry, message.New("sharing.choose-course")
		}
		borrower := q.In(courseID)
		if err := giveProblem(q, borrower, problemID); err != nil {
			return entry, err
		}
		return message.New("log.lent", "Problem", problemID), svc.db.Log(borrower, actor, message.New("log.borrowed", "Problem", problemID))
	})
}

// giveProblem adds a problem to a course as hidden, so that its students see it only when their instructor decides.
func giveProblem(owner, borrower store.CourseQueries, problemID string) error {
	if _, err := borrower.Problem(problemID); !errors.Is(err, store.ErrNotFound) {
		return cmp.Or[error](err, message.New("sharing.has-it"))
	}
	row, err := owner.Problem(problemID)
	if err != nil {
		return err
	}
	row.Published = false
	return borrower.SaveProblem(row)
}
