package lti

import (
	"cmp"
	"context"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
	"judge/internal/value/marking"
)

// columnWait is how long an instructor is given to save a new link in the platform, before its column is looked for.
const columnWait = 2 * time.Minute

// LinkChoices are what a new link in the platform can lead to, besides the whole course.
type LinkChoices struct {
	CourseName  string
	Assignments []marking.AssignmentSummary
}

// LinkChoices is for an instructor's deep linking launch. It gives ErrNeedsSetup as Admit does.
func (svc *Service) LinkChoices(ctx context.Context, ticket string) (LinkChoices, error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return LinkChoices{}, err
	}
	defer v.mutex.Unlock()
	return svc.linkChoices(ctx, v)
}

func (svc *Service) linkChoices(ctx context.Context, v *visit) (choices LinkChoices, err error) {
	admission, err := svc.admit(ctx, v, nil)
	if err != nil {
		return choices, err
	}
	if !v.Choosing || admission.User.Role == store.Student {
		return choices, message.New("lti.staff-make-links")
	}
	q := svc.db.Read(ctx).In(v.courseID)
	course, courseErr := q.Course()
	choices.CourseName = course.Name
	choices.Assignments, err = svc.gradebook.Assignments(q, svc.db.Now())
	return choices, cmp.Or(courseErr, err)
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
	choices, err := svc.linkChoices(ctx, v)
	if err != nil {
		return LinkAnswer{}, err
	}
	link := protocol.Link{Title: cmp.Or(choices.CourseName, "judge"), URL: ToolAt(origin).Launch, AssignmentID: assignmentID}
	if assignmentID != "" {
		at := slices.IndexFunc(choices.Assignments, func(a marking.AssignmentSummary) bool { return a.ID == assignmentID })
		if at < 0 {
			return LinkAnswer{}, message.New("lms.assignment-gone")
		}
		chosen := choices.Assignments[at]
		if link.Title = chosen.Title; chosen.Possible > 0 {
			link.Column = protocol.NewLineItem(chosen.ID, chosen.Title, chosen.Possible)
		}
	}
	platform, platformErr := registered(svc.db.Read(ctx), v.platformID)
	key, keyErr := svc.signingKey(ctx)
	syncErr := svc.updateConnection(ctx, v.courseID, func(c *store.Connection) { c.SyncAt = earliest(c.SyncAt, svc.db.Now().Add(columnWait)) })
	if err := cmp.Or(platformErr, keyErr, syncErr); err != nil {
		return LinkAnswer{}, err
	}
	token, err := svc.client.AnswerWithLink(registrationOf(platform), key, v.launch, link)
	return LinkAnswer{URL: v.launch.DeepLinking.ReturnURL, Token: token}, err
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
