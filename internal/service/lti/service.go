// Package lti ties courses to learning systems, which LTI calls platforms: registering one, letting its people in,
// keeping the roster, and sending grades back. Package protocol beneath it does the talking.
//
// A launch is no session. It is checked, and then kept in memory as a visit, under a random ticket that goes into the
// page. The ticket is the only credential that a page inside the platform's frame has, so it needs no cookie. It is
// traded for a session once, in a tab of the judge's own.
//
// No use case sends a grade. A courier for each course compares the gradebook with the scores that are stored, queues
// those that differ, and sends them one at a time. So no way of changing a grade can be missed, and a restart loses nothing.
package lti

import (
	"sync"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
	"judge/internal/value/marking"
)

// DefaultTimeout is how long a platform has to answer a request.
const DefaultTimeout = 30 * time.Second

// The tool's addresses. Platforms keep them, so they never change.
const (
	LoginPath  = "/lti/login"
	LaunchPath = "/lti/launch"
	KeysPath   = "/lti/keys.json"
)

// ToolAt gives the addresses of a judge that is reached at an origin.
func ToolAt(origin string) protocol.Tool {
	return protocol.Tool{Origin: origin, Login: origin + LoginPath, Launch: origin + LaunchPath, Keys: origin + KeysPath}
}

// Gradebook works out what platforms get. It checks nobody.
type Gradebook interface {
	Assignments(q store.CourseQueries, now time.Time) ([]marking.AssignmentSummary, error)
	EachGrade(q store.CourseQueries, now time.Time, use func(marking.Grade)) error
}

// FoundCourse adds a course with the actor as its instructor, and returns its id.
type FoundCourse func(q store.Queries, founder access.Actor, name, timeZone string) (int64, error)

// Service has the use cases. It is safe for concurrent use.
type Service struct {
	db          access.Database
	gradebook   Gradebook
	foundCourse FoundCourse
	client      *protocol.Client
	logins      *expiring[pendingLogin]
	visits      *expiring[*visit]
	// couriers has a *courier for each connected course's id.
	couriers sync.Map
	// makingKeys is held while the first keys are made, and comparing while a course's grades are worked out.
	makingKeys, comparing sync.Mutex
}

// New connects a Service. No request to a platform takes longer than the timeout.
func New(db access.Database, gradebook Gradebook, foundCourse FoundCourse, timeout time.Duration) *Service {
	return &Service{
		db: db, gradebook: gradebook, foundCourse: foundCourse, client: protocol.NewClient(timeout, db.Now),
		logins: newExpiring[pendingLogin](maxLogins, LoginLifetime, db.Now), visits: newExpiring[*visit](maxVisits, VisitLifetime, db.Now),
	}
}

func registrationOf(p store.Platform) protocol.Registration {
	return protocol.Registration{
		Issuer: p.Issuer, ClientID: p.ClientID, Deployments: p.Deployments, LoginURL: p.LoginURL, TokenURL: p.TokenURL, KeysURL: p.KeysURL, TokenAudience: p.TokenAudience,
	}
}

// providerOf names the platform in its people's identities. It outlasts a registration, since a subject belongs to the issuer.
func providerOf(p store.Platform) string { return store.PlatformPrefix + p.Issuer }
