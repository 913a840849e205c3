package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
)

type accountView struct {
	Tokens []store.Token
	// NewToken is shown once, just after it is made.
	NewToken, Origin string
}

func (s *Server) showAccount(c echo.Context, newToken string) error {
	tokens, err := s.app.Accounts.APITokens(ctxOf(c), actorOf(c))
	return render(s, c, "account", accountView{Tokens: tokens, NewToken: newToken, Origin: s.origin(c)}, err)
}

func (s *Server) accountPage(c echo.Context) error { return s.showAccount(c, "") }

func (s *Server) changePassword(c echo.Context) error {
	revoke := checked(c, "revoke-tokens")
	err := s.app.Accounts.ChangePassword(ctxOf(c), actorOf(c), c.FormValue("current"), c.FormValue("password"), c.RealIP(), revoke)
	if revoke {
		return then(c, err, "/account?done=password-and-tokens")
	}
	return then(c, err, "/account?done=password")
}

func (s *Server) newToken(c echo.Context) error {
	secret, err := s.app.Accounts.NewAPIToken(ctxOf(c), actorOf(c), actorOf(c).Name, c.FormValue("label"))
	if err != nil {
		return err
	}
	return s.showAccount(c, secret)
}

// revokeToken takes "all" in place of one token's id.
func (s *Server) revokeToken(c echo.Context) error {
	if c.Param("token") == "all" {
		return then(c, s.app.Accounts.RevokeAPITokens(ctxOf(c), actorOf(c)), "/account?done=all-revoked")
	}
	return then(c, s.app.Accounts.RevokeAPIToken(ctxOf(c), actorOf(c), c.Param("token")), "/account?done=revoked")
}
