package lti

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
	"judge/internal/value/marking"
)

const (
	// columnWait is how long a new link's column is looked for. It exists only once the instructor has saved the link there.
	columnWait = 10 * time.Minute
	// listWait is how long the list of choices waits for the platform to say which columns it still has.
	listWait = 5 * time.Second
)

// LinkChoices are what a new link in the platform can lead to, besides the whole course.
type LinkChoices struct {
	CourseName  string
	Assignments []LinkChoice
}

// LinkChoice is an assignment. One that HasColumn gets no second, which would count it twice.
type LinkChoice struct {
	marking.AssignmentSummary
	HasColumn bool
	// Maximum is what its column would be out of.
	Maximum float64
}

// LinkChoices is for an instructor's deep linking launch. It gives ErrNeedsSetup as Admit does.
func (svc *Service) LinkChoices(ctx context.Context, ticket string) (LinkChoices, error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return LinkChoices{}, err
	}
	defer v.mutex.Unlock()
	if err := svc.mustMakeLinks(ctx, v); err != nil {
		return LinkChoices{}, err
	}
	if r, err := svc.ownRemote(ctx, access.OperatorIn(v.courseID)); err == nil {
		brief, cancel := context.WithTimeout(ctx, listWait)
		defer cancel()
		_ = svc.syncLineItems(brief, r) // The columns that are known will do.
	}
	return svc.linkChoices(ctx, v)
}

func (svc *Service) mustMakeLinks(ctx context.Context, v *visit) error {
	admission, err := svc.admit(ctx, v, nil)
	if err == nil && (!v.Choosing || admission.User.Role == store.Student) {
		return message.New("lti.staff-make-links")
	}
	return err
}

func (svc *Service) linkChoices(ctx context.Context, v *visit) (LinkChoices, error) {
	q := svc.db.Read(ctx).In(v.courseID)
	course, courseErr := q.Course()
	items, itemsErr := q.LineItems()
	summaries, err := svc.gradebook.Assignments(q, svc.db.Now())
	choices := LinkChoices{CourseName: course.Name}
	for _, a := range summaries {
		hasColumn := slices.ContainsFunc(items, func(item store.LineItem) bool { return item.AssignmentID == a.ID })
		choices.Assignments = append(choices.Assignments, LinkChoice{a, hasColumn, v.launch.ColumnMaximum(a.Possible)})
	}
	return choices, cmp.Or(courseErr, itemsErr, err)
}

// LinkAnswer is a form that the browser is to post to the platform.
type LinkAnswer struct{ URL, Token string }

// MakeLink answers a deep linking launch with one of the LinkChoices or, for an empty id, with the whole course.
func (svc *Service) MakeLink(ctx context.Context, ticket, assignmentID, origin string) (LinkAnswer, error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return LinkAnswer{}, err
	}
	defer v.mutex.Unlock()
	if err := svc.mustMakeLinks(ctx, v); err != nil {
		return LinkAnswer{}, err
	}
	choices, err := svc.linkChoices(ctx, v)
	if err != nil {
		return LinkAnswer{}, err
	}
	link := protocol.Link{Title: cmp.Or(choices.CourseName, "judge"), URL: ToolAt(origin).Launch, AssignmentID: assignmentID}
	if assignmentID != "" {
		at := slices.IndexFunc(choices.Assignments, func(a LinkChoice) bool { return a.ID == assignmentID })
		if at < 0 {
			return LinkAnswer{}, message.New("lms.assignment-gone")
		}
		chosen := choices.Assignments[at]
		if link.Title = chosen.Title; chosen.Possible > 0 && !chosen.HasColumn {
			link.Column = protocol.NewLineItem(chosen.ID, chosen.Title, chosen.Maximum)
			svc.courierOf(v.courseID).awaited.Store(&awaitedColumn{chosen.ID, svc.db.Now().Add(columnWait)})
		}
	}
	platform, platformErr := registered(svc.db.Read(ctx), v.platformID)
	key, keyErr := svc.signingKey(ctx)
	if err := cmp.Or(platformErr, keyErr); err != nil {
		return LinkAnswer{}, err
	}
	token, err := svc.client.AnswerWithLink(registrationOf(platform), key, v.launch, link)
	return LinkAnswer{URL: v.launch.DeepLinking.ReturnURL, Token: token}, err
}
