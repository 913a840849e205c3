package web

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/service/oidc"
)

const (
	tripCookiePrefix = "judge_oidc_"
	tripLifetime     = time.Hour
	// maxTrips and maxNextBytes keep a cookie within a browser's limit, and all of them within maxHeaderSize.
	maxTrips     = 6
	maxNextBytes = 1000
)

// trip is one visit to the provider. Each has a cookie of its own, named by its state, so that tabs do not disturb each
// other and the server has nothing to keep. It needs no signature: every part is checked again when it is used.
type trip struct {
	oidc.Attempt
	Errand errand
	// Session is the id of the one that asked to connect a campus account.
	Session string `json:",omitempty"`
	// HasForm means that a kept form is held for it.
	HasForm bool `json:",omitempty"`
	// Ended means that the provider has answered. Refusal and Said are then as in oidcView.
	Ended   bool            `json:",omitempty"`
	Refusal message.Message `json:",omitzero"`
	Said    string          `json:",omitempty"`
	// Done is as in frameQuery, for an errand that succeeded.
	Done string `json:",omitempty"`
}

// tripOf finds the trip that the request's state names, if this browser began it.
func tripOf(c echo.Context) (t trip, ok bool) {
	state := c.QueryParam("state")
	encoded, err := base64.RawURLEncoding.DecodeString(cookieValue(c, tripCookiePrefix+state))
	return t, err == nil && json.Unmarshal(encoded, &t) == nil && state != "" && t.State == state
}

// beginTrip also drops the oldest trips beyond the limit. Browsers send the oldest cookies first.
func (s *Server) beginTrip(c echo.Context, t trip) {
	earlier := slices.DeleteFunc(c.Cookies(), func(cookie *http.Cookie) bool { return !strings.HasPrefix(cookie.Name, tripCookiePrefix) })
	for _, cookie := range earlier[:max(0, len(earlier)+1-maxTrips)] {
		s.forgetTrip(c, strings.TrimPrefix(cookie.Name, tripCookiePrefix))
	}
	if len(t.Errand.Next) > maxNextBytes {
		t.Errand.Next = "/"
	}
	s.saveTrip(c, t)
}

func (s *Server) saveTrip(c echo.Context, t trip) {
	// A struct of strings always encodes.
	encoded, _ := json.Marshal(t)
	s.setCookieUnder(c, "/oidc", tripCookiePrefix+t.State, base64.RawURLEncoding.EncodeToString(encoded), tripLifetime)
}

func (s *Server) forgetTrip(c echo.Context, state string) {
	s.setCookieUnder(c, "/oidc", tripCookiePrefix+state, "", 0)
}
