package web

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// signInMethods tells a page which ways of signing in to offer.
type signInMethods struct {
	Passwords, Campus bool
	// CampusName is what people call their campus account.
	CampusName message.Message
	issuer     string
}

func (s *Server) signInMethods() signInMethods {
	m := signInMethods{Passwords: s.app.Accounts.TakesPasswords(), CampusName: message.New("oidc.campus-account")}
	if provider := s.config.OIDC; provider != nil {
		if m.Campus, m.issuer = true, provider.Issuer; provider.Name != "" {
			m.CampusName = plainText(provider.Name)
		}
	}
	return m
}

// Invites reports whether newcomers need invitations.
func (m signInMethods) Invites() bool { return m.Passwords && !m.Campus }

// identityList is the ways in which one account signs in.
type identityList struct {
	signInMethods
	Identities []store.Identity
}

func (s *Server) identitiesOf(c echo.Context, name string) (identityList, error) {
	identities, err := s.app.Accounts.Identities(ctxOf(c), actorOf(c), name)
	return identityList{s.signInMethods(), identities}, err
}

func (l identityList) has(provider string) bool {
	return slices.ContainsFunc(l.Identities, func(i store.Identity) bool { return i.Provider == provider })
}

// HasPassword is true even of one that cannot be used, since passwords are off.
func (l identityList) HasPassword() bool { return l.has(store.PasswordProvider) }

// PasswordWorks reports whether they have a password that can be used.
func (l identityList) PasswordWorks() bool { return l.Passwords && l.HasPassword() }

// HasCampus reports whether a campus account is connected.
func (l identityList) HasCampus() bool { return l.has(l.issuer) }

func (l identityList) hasLearningSystem() bool {
	return slices.ContainsFunc(l.Identities, func(i store.Identity) bool { return strings.HasPrefix(i.Provider, store.PlatformPrefix) })
}

// HasOutside reports whether any provider but the judge itself signs them in.
func (l identityList) HasOutside() bool {
	return slices.ContainsFunc(l.Identities, func(i store.Identity) bool { return i.Provider != store.PasswordProvider })
}

// Notable is false where a password is all that there is to list.
func (l identityList) Notable() bool { return !l.Invites() || l.HasOutside() }

// NameOf says what kind of identity one is.
func (l identityList) NameOf(i store.Identity) message.Message {
	platform, launches := strings.CutPrefix(i.Provider, store.PlatformPrefix)
	switch {
	case i.Provider == store.PasswordProvider && l.Passwords:
		return message.New("field.password")
	case i.Provider == store.PasswordProvider:
		return message.New("identity.old-password")
	case launches:
		return message.New("identity.learning-system", "Name", platform)
	case i.Provider == l.issuer:
		return message.New("identity.campus")
	}
	return message.New("identity.earlier-provider", "Name", i.Provider)
}
