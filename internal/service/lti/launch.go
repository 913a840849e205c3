package lti

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
	"judge/internal/value/problem"
)

const (
	// LoginLifetime is how long a platform may take from a login to its launch.
	LoginLifetime = 10 * time.Minute
	// VisitLifetime is how long a launch's ticket works.
	VisitLifetime = time.Hour
	// These bound memory. Anyone can begin a login, but only a signed launch makes a visit.
	maxLogins, maxVisits = 100_000, 20_000
)

// pendingLogin is kept under its state, until the one launch that answers it.
type pendingLogin struct{ platformID, nonce string }

// BeginLogin returns where to send the browser, and the state that the launch will come back with.
func (svc *Service) BeginLogin(ctx context.Context, login protocol.Login, origin string) (address, state string, err error) {
	if login.Issuer == "" || login.LoginHint == "" {
		return "", "", message.New("lti.not-from-a-platform")
	}
	platforms, err := svc.db.Read(ctx).Platforms()
	nearly := slices.ContainsFunc(platforms, func(p store.Platform) bool {
		return p.Issuer != login.Issuer && strings.EqualFold(strings.TrimRight(p.Issuer, "/"), strings.TrimRight(login.Issuer, "/"))
	})
	platforms = slices.DeleteFunc(platforms, func(p store.Platform) bool {
		return p.Issuer != login.Issuer || login.ClientID != "" && p.ClientID != login.ClientID
	})
	if len(platforms) > 1 {
		platforms = slices.DeleteFunc(platforms, func(p store.Platform) bool { return !slices.Contains(p.Deployments, login.DeploymentID) })
	}
	if len(platforms) == 0 && nearly {
		return "", "", message.New("lti.nearly-the-issuer", "Issuer", shorttext.Brief([]byte(login.Issuer)))
	}
	if err != nil || len(platforms) != 1 {
		return "", "", cmp.Or[error](err, message.New("lti.unknown-platform",
			"Issuer", shorttext.Brief([]byte(login.Issuer)), "Client", cmp.Or(shorttext.Brief([]byte(login.ClientID)), "–")))
	}
	pending := pendingLogin{platformID: platforms[0].ID, nonce: rand.Text()}
	state = svc.logins.add(pending)
	address, err = registrationOf(platforms[0]).AuthenticationURL(login, ToolAt(origin).Launch, state, pending.nonce)
	return address, state, err
}

// Visit is what a page may show of a launch that has been checked.
type Visit struct {
	Ticket string
	// Platform, Course and Person are their names. Course and Person may be empty.
	Platform, Course, Person string
	// Locale is the person's language on the platform, if it says.
	Locale string
	// Choosing means that the person is making a link, and not following one.
	Choosing bool
	// Origins are those that the platform's pages are known to have.
	Origins []string
}

type visit struct {
	Visit
	platformID string
	launch     protocol.Launch

	// mutex guards the rest, for the length of a use case.
	mutex sync.Mutex
	// entrance is set once the launch's word has been acted on. That happens once, so that a page which is left open
	// cannot undo what the platform has said since.
	entrance
	// spent means that the ticket has begun a session.
	spent bool
}

func (v *visit) context() store.Context {
	return store.Context{PlatformID: v.platformID, DeploymentID: string(v.launch.DeploymentID), ContextID: string(v.launch.Context.ID)}
}

// Launch checks a platform's answer to a login, which it uses up. It changes nothing yet.
func (svc *Service) Launch(ctx context.Context, state, idToken, origin string) (Visit, error) {
	pending, begun := svc.logins.take(state)
	if !begun {
		return Visit{}, message.New("lti.stale-launch")
	}
	platform, err := registered(svc.db.Read(ctx), pending.platformID)
	if err != nil {
		return Visit{}, err
	}
	launch, err := svc.client.ReadLaunch(ctx, registrationOf(platform), idToken, pending.nonce, origin)
	if err != nil {
		return Visit{}, err
	}
	v := &visit{platformID: platform.ID, launch: launch, Visit: Visit{
		Platform: platform.Name, Course: clip(string(cmp.Or(launch.Context.Title, launch.Context.Label))), Person: clip(launch.FullName()),
		Locale: string(launch.Presentation.Locale), Choosing: launch.IsDeepLinking(), Origins: launch.Origins(registrationOf(platform)),
	}}
	v.Ticket = svc.visits.add(v)
	return v.Visit, nil
}

// Visit finds a launch by its ticket.
func (svc *Service) Visit(ticket string) (Visit, error) {
	v, err := svc.lockVisit(ticket)
	if err != nil {
		return Visit{}, err
	}
	defer v.mutex.Unlock()
	return v.Visit, nil
}

func (svc *Service) lockVisit(ticket string) (*visit, error) {
	v, found := svc.visits.get(ticket)
	if !found {
		return nil, message.New("lti.stale-launch")
	}
	v.mutex.Lock()
	return v, nil
}

// registered refuses a launch whose platform has been removed since it began.
func registered(q store.Queries, id string) (store.Platform, error) {
	platform, err := q.Platform(id)
	if found, err := store.Found(err); !found {
		return platform, cmp.Or[error](err, message.New("lti.stale-launch"))
	}
	return platform, nil
}

func clip(name string) string { return shorttext.Fit(name, problem.MaxNameLength) }
