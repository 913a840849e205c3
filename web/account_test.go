package web

import (
	"net/http"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/store"
)

func tokenOwners(t *testing.T) (owner, other visitor) {
	judge := apptest.Start(t, app.Config{})
	server := apptest.Must(New(judge.App, Config{}))
	return visitor{server, judge.User("owner", store.Student)}, visitor{server, judge.User("other", store.Student)}
}

func TestANewPasswordSaysThatTokensLiveOnAndOffersToRevokeThem(t *testing.T) {
	owner, other := tokenOwners(t)
	next := owner.post("/account/password", "current", owner.who.Password, "password", "a new password").expect(t, http.StatusSeeOther).header.Get("Location")
	owner.get(next).expect(t, http.StatusOK, "Your API token still works", "/account/tokens/all/revoke").lacks(t, "everywhere else")
	owner.get("/api/v1/problems").expect(t, http.StatusOK)

	owner.post("/account/tokens/all/revoke").expect(t, http.StatusSeeOther)
	owner.get("/api/v1/problems").expect(t, http.StatusUnauthorized)
	other.get("/api/v1/problems").expect(t, http.StatusOK)
}

func TestTokensCanBeRevokedWithThePassword(t *testing.T) {
	owner, _ := tokenOwners(t)
	owner.get("/account").expect(t, http.StatusOK, `name="revoke-tokens"`)
	owner.post("/account/password", "current", "not the password", "password", "a new password", "revoke-tokens", "on").expect(t, http.StatusUnprocessableEntity)
	owner.get("/api/v1/problems").expect(t, http.StatusOK)
	owner.post("/account/password", "current", owner.who.Password, "password", "a new password", "revoke-tokens", "on").expect(t, http.StatusSeeOther)
	owner.get("/api/v1/problems").expect(t, http.StatusUnauthorized)
}
