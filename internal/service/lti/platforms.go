package lti

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
	"judge/internal/service/lti/protocol"
	"judge/internal/value/problem"
)

const (
	// RegistrationLifetime is how long a link for dynamic registration works.
	RegistrationLifetime = 7 * 24 * time.Hour
	// maxDeployments is for each platform, and maxIDLength for a client's or a deployment's id.
	maxDeployments, maxIDLength = 100, 255
	// blackboardIssuer gives a tool one client id for every school, so only the deployment tells which is asking.
	blackboardIssuer = "https://blackboard.com"
)

// Matches are the choices for a platform's MatchBy.
var Matches = []string{"", string(account.ByEmail), string(account.ByStudentNumber)}

// productNames are by the codes that platforms give themselves.
var productNames = map[string]string{"canvas": "Canvas", "moodle": "Moodle", "desire2learn": "Brightspace", "BlackboardLearn": "Blackboard"}

// mustAdminister guards the platforms, since whoever registers one can vouch for anybody.
func (svc *Service) mustAdminister(ctx context.Context, actor access.Actor) error {
	if err := actor.MustTeach(); err != nil || actor.IsOperator() {
		return err
	}
	administers, err := svc.db.Read(ctx).IsAdministrator(actor.ID)
	return cmp.Or(err, actor.Require(administers))
}

// Installation is what the administrator sees of LTI.
type Installation struct {
	Platforms []store.Platform
	// Courses counts the connected ones, by the platform's id.
	Courses map[string]int
	// KeysChanged is zero until the judge has keys.
	KeysChanged time.Time
}

// Installation is for the administrator.
func (svc *Service) Installation(ctx context.Context, actor access.Actor) (in Installation, err error) {
	if err := svc.mustAdminister(ctx, actor); err != nil {
		return in, err
	}
	q := svc.db.Read(ctx)
	keys, keysErr := q.SigningKeys()
	if len(keys) > 0 {
		in.KeysChanged = keys[0].CreatedAt
	}
	connections, connectionsErr := q.Connections(time.Time{})
	in.Courses = map[string]int{}
	for _, c := range connections {
		in.Courses[c.PlatformID]++
	}
	in.Platforms, err = q.Platforms()
	return in, cmp.Or(keysErr, connectionsErr, err)
}

// SavePlatform registers a platform by hand or, if it has an ID, changes its registration.
func (svc *Service) SavePlatform(ctx context.Context, actor access.Actor, p store.Platform) error {
	if err := svc.mustAdminister(ctx, actor); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error {
		if p.ID == "" {
			p.ID = uuid.NewString()
			return savePlatform(q, p)
		}
		before, err := q.Platform(p.ID)
		if err != nil {
			return err
		}
		if strings.TrimSpace(p.Issuer) != before.Issuer {
			// Its people's identities name the issuer, and each would get a second account.
			connections, err := q.Connections(time.Time{})
			if err != nil || slices.ContainsFunc(connections, func(c store.Connection) bool { return c.PlatformID == p.ID }) {
				return cmp.Or[error](err, message.New("lms.issuer-in-use"))
			}
		}
		return savePlatform(q, p)
	})
}

func savePlatform(q store.Queries, p store.Platform) error {
	p, err := tidyPlatform(p)
	if err != nil {
		return err
	}
	others, err := q.Platforms()
	if at := slices.IndexFunc(others, func(o store.Platform) bool { return o.ID != p.ID && o.Issuer == p.Issuer && o.ClientID == p.ClientID }); at >= 0 {
		return message.New("lms.registered-already", "Name", others[at].Name)
	}
	// People are known by their issuer, and a Canvas of one's own starts with the same as the hosted one.
	if at := slices.IndexFunc(others, func(o store.Platform) bool {
		return o.ID != p.ID && o.Issuer == p.Issuer && protocol.OriginOf(o.KeysURL) != protocol.OriginOf(p.KeysURL)
	}); at >= 0 {
		return message.New("lms.issuer-elsewhere", "Name", others[at].Name, "Origin", protocol.OriginOf(others[at].KeysURL))
	}
	return cmp.Or(err, q.SavePlatform(p))
}

func tidyPlatform(p store.Platform) (_ store.Platform, err error) {
	for _, field := range []*string{&p.Issuer, &p.ClientID, &p.LoginURL, &p.TokenURL, &p.KeysURL, &p.TokenAudience} {
		*field = strings.TrimSpace(*field)
	}
	if err := cmp.Or(protocol.CheckURL(p.Issuer), protocol.CheckURL(p.LoginURL), protocol.CheckURL(p.TokenURL), protocol.CheckURL(p.KeysURL)); err != nil {
		return p, err
	}
	issuer, _ := url.Parse(p.Issuer)
	if p.Name, err = shorttext.OneLine(cmp.Or(strings.TrimSpace(p.Name), issuer.Hostname()), "name", problem.MaxNameLength); err != nil {
		return p, err
	}
	tooLong := func(id string) bool { return len(id) > maxIDLength }
	switch {
	case p.ClientID == "", tooLong(p.ClientID), len(p.Deployments) > maxDeployments, slices.ContainsFunc(p.Deployments, tooLong):
		return p, message.New("lms.bad-ids", "Length", maxIDLength, "Limit", maxDeployments)
	case len(p.TokenAudience) > protocol.MaxURLLength:
		return p, protocol.CheckURL(p.TokenAudience)
	case p.Issuer == blackboardIssuer && len(p.Deployments) == 0:
		return p, message.New("lms.needs-deployment")
	}
	return p, checkMatch(p.MatchBy)
}

func checkMatch(detail string) error {
	if !slices.Contains(Matches, detail) {
		return message.New("lms.bad-match")
	}
	return nil
}

// DeletePlatform disconnects its courses. Their people, work and grades stay.
func (svc *Service) DeletePlatform(ctx context.Context, actor access.Actor, id string) error {
	if err := svc.mustAdminister(ctx, actor); err != nil {
		return err
	}
	return svc.db.Write(ctx, func(q store.Queries) error {
		if _, err := q.Platform(id); err != nil {
			return err
		}
		return q.DeletePlatform(id)
	})
}

// InvitePlatform returns the secret with which one platform can register itself.
func (svc *Service) InvitePlatform(ctx context.Context, actor access.Actor, matchBy string) (secret string, err error) {
	if err := cmp.Or(svc.mustAdminister(ctx, actor), checkMatch(matchBy)); err != nil {
		return "", err
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		secret, err = account.NewRegistrationSecret(q, matchBy, svc.db.Now(), RegistrationLifetime)
		return err
	})
	return secret, err
}

// Register is dynamic registration, by the platform's administrator who was given the secret. If it fails, the secret
// can be tried again.
func (svc *Service) Register(ctx context.Context, secret, origin, configurationURL, token string) (p store.Platform, err error) {
	invitation := func(q store.Queries) (store.Token, error) {
		found, err := account.FindRegistrationSecret(q, secret, svc.db.Now())
		if valid, err := store.Found(err); !valid {
			return found, cmp.Or[error](err, message.New("lms.link-used"))
		}
		return found, nil
	}
	if _, err := invitation(svc.db.Read(ctx)); err != nil {
		return p, err
	}
	if configurationURL == "" {
		return p, message.New("lms.paste-the-link")
	}
	r, product, err := svc.client.Register(ctx, ToolAt(origin), configurationURL, token)
	if err != nil {
		return p, err
	}
	p = store.Platform{
		ID: uuid.NewString(), Name: productNames[product], Issuer: r.Issuer, ClientID: r.ClientID, Deployments: r.Deployments,
		LoginURL: r.LoginURL, TokenURL: r.TokenURL, KeysURL: r.KeysURL, TokenAudience: r.TokenAudience,
	}
	err = svc.db.Write(ctx, func(q store.Queries) error {
		used, usedErr := invitation(q)
		others, err := q.Platforms()
		if at := slices.IndexFunc(others, func(o store.Platform) bool { return o.Issuer == p.Issuer && o.ClientID == p.ClientID }); at >= 0 {
			// Moodle offers to renew a registration, under the same client id.
			p.ID, p.Name, p.Deployments = others[at].ID, others[at].Name, others[at].Deployments
		}
		if p.MatchBy, err = used.Label, cmp.Or(usedErr, err); err == nil {
			err = cmp.Or(savePlatform(q, p), q.DeleteRegistrationToken(used.ID))
		}
		if err == nil {
			p, err = q.Platform(p.ID)
		}
		return err
	})
	return p, err
}
