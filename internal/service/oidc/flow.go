package oidc

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"

	openid "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"judge/internal/base/message"
	"judge/internal/service/account"
)

// maxSubjectLength is the specification's.
const maxSubjectLength = 255

// Attempt is one sign-in in progress.
type Attempt struct{ State, Nonce, Verifier string }

// NewAttempt draws the secrets.
func NewAttempt() Attempt {
	return Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
}

// SignInURL is where the browser goes. With askAgain, the provider is told not to go by a session that it still has.
// Every error is a message.Message.
func (p *Provider) SignInURL(attempt Attempt, redirectURL string, askAgain bool) (string, error) {
	d, err := p.discover()
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{openid.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)}
	switch {
	case askAgain && p.Issuer == "https://accounts.google.com":
		// Google does not have the standard value.
		options = append(options, oauth2.SetAuthURLParam("prompt", "select_account"))
	case askAgain:
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return p.oauth(d, redirectURL).AuthCodeURL(attempt.State, options...), nil
}

// Finish takes the query with which the browser came back, and gives the person whom the provider vouches for. Every
// error is a message.Message.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, redirectURL string, answer url.Values) (account.Person, error) {
	if err := p.checkAnswer(attempt, answer); err != nil {
		return account.Person{}, err
	}
	d, err := p.discover()
	if err != nil {
		return account.Person{}, err
	}
	ctx = openid.ClientContext(ctx, p.client)
	tokens, err := p.oauth(d, redirectURL).Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(attempt.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.ErrorCode != "" {
		return account.Person{}, p.failure("oidc.refused", err)
	} else if err != nil {
		return account.Person{}, p.failure("oidc.unreachable", err)
	}
	subject, said, err := p.verify(ctx, d, attempt, tokens)
	if err != nil {
		return account.Person{}, p.failure("oidc.invalid", err)
	}
	person := p.personFrom(subject, said)
	if person.Unusable.IsZero() && person.FullName != "" || d.UserInfoEndpoint() == "" {
		return person, nil
	}
	// Someone whom the judge knows needs only their subject, so a failure from here on must not keep them out.
	more, err := p.userInfo(ctx, d, subject, tokens)
	if err == nil {
		return p.personFrom(subject, said.with(more)), nil
	}
	if failure := p.failure("oidc.unreachable", fmt.Errorf("userinfo: %w", err)); !person.Unusable.IsZero() {
		person.Unusable = failure
	}
	return person, nil
}

func (p *Provider) checkAnswer(attempt Attempt, answer url.Values) error {
	switch code, detail := answer.Get("error"), answer.Get("error_description"); {
	case attempt.State == "" || answer.Get("state") != attempt.State:
		return message.New("oidc.expired")
	case answer.Has("iss") && answer.Get("iss") != p.Issuer:
		return p.failure("oidc.invalid", fmt.Errorf("the answer names the issuer %q", answer.Get("iss")))
	case code == "access_denied":
		return p.failure("oidc.denied", fmt.Errorf("%s %s", code, detail))
	case code != "":
		return p.failure("oidc.refused", fmt.Errorf("%s %s", code, detail))
	case answer.Get("code") == "":
		return p.failure("oidc.invalid", errors.New("the answer has no code"))
	}
	return nil
}

// verify leaves the signature, the issuer, the audience and the times to the library.
func (p *Provider) verify(ctx context.Context, d discovery, attempt Attempt, tokens *oauth2.Token) (subject string, said claims, err error) {
	raw, _ := tokens.Extra("id_token").(string)
	if raw == "" {
		return "", nil, errors.New("the answer has no ID token")
	}
	token, err := d.Verifier(&openid.Config{ClientID: p.ClientID, Now: p.Now}).Verify(ctx, raw)
	if err == nil {
		err = token.Claims(&said)
	}
	switch party := said.text("azp"); {
	case err != nil:
		return "", nil, err
	case token.Nonce == "" || token.Nonce != attempt.Nonce:
		return "", nil, errors.New("the ID token's nonce is not this sign-in's")
	case party != p.ClientID && (party != "" || len(token.Audience) > 1):
		return "", nil, errors.New("the ID token was issued to another client")
	case token.Subject == "" || len(token.Subject) > maxSubjectLength:
		return "", nil, errors.New("the ID token has no usable subject")
	}
	return token.Subject, said, nil
}
