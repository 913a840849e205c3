package web

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/account"
)

type accountView struct {
	identityList
	// Encoding is the one that the user's files are read in, if they are not Unicode.
	Encoding textfile.Encoding
	Tokens   []store.Token
	// NewToken is shown once, just after it is made.
	NewToken, Origin string
}

// MayRemove reports whether to offer the owner a button that removes an identity.
func (v accountView) MayRemove(owner access.Actor, identity store.Identity) bool {
	return len(v.Identities) > 1 && account.OwnerMayRemove(owner, identity)
}

func (s *Server) showAccount(c echo.Context, newToken string) error {
	identities, identitiesErr := s.identitiesOf(c, actorOf(c).Name)
	tokens, err := s.app.Accounts.APITokens(ctxOf(c), actorOf(c))
	v := accountView{identityList: identities, Encoding: actorOf(c).Encoding, Tokens: tokens, NewToken: newToken, Origin: s.origin(c)}
	return render(s, c, "account", v, cmp.Or(identitiesErr, err))
}

func (s *Server) accountPage(c echo.Context) error { return s.showAccount(c, "") }

type passwordForm struct {
	Current      string   `form:"current"`
	New          string   `form:"password"`
	RevokeTokens checkbox `form:"revoke-tokens"`
}

func (s *Server) changePassword(c echo.Context, form passwordForm) error {
	err := s.app.Accounts.ChangePassword(ctxOf(c), actorOf(c), form.Current, form.New, c.RealIP(), bool(form.RevokeTokens))
	if form.RevokeTokens {
		return redirectOnSuccess(c, err, "/account?done=password-and-tokens")
	}
	return redirectOnSuccess(c, err, "/account?done=password")
}

func (s *Server) disconnectOwn(c echo.Context, form disconnectForm) error {
	err := s.app.Accounts.DisconnectOwn(ctxOf(c), actorOf(c), form.identity(), s.signInMethods().issuer)
	return redirectOnSuccess(c, err, "/account?done=own-disconnected")
}

type tokenForm struct {
	Label string `form:"label"`
}

func (s *Server) newToken(c echo.Context, form tokenForm) error {
	secret, err := s.app.Accounts.NewAPIToken(ctxOf(c), actorOf(c), actorOf(c).Name, form.Label)
	if err != nil {
		return err
	}
	return s.showAccount(c, secret)
}

// revokeToken takes "all" in place of one token's id.
func (s *Server) revokeToken(c echo.Context) error {
	if c.Param("token") == "all" {
		return redirectOnSuccess(c, s.app.Accounts.RevokeAPITokens(ctxOf(c), actorOf(c)), "/account?done=all-revoked")
	}
	return redirectOnSuccess(c, s.app.Accounts.RevokeAPIToken(ctxOf(c), actorOf(c), c.Param("token")), "/account?done=revoked")
}
