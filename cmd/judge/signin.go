package main

import (
	"strings"

	"judge/internal/app"
	"judge/internal/base/message"
	"judge/internal/service/account"
	"judge/internal/service/oidc"
	"judge/web"
)

// signInFlags choose how people sign in.
type signInFlags struct {
	Issuer           string         `name:"oidc-issuer" group:"Signing in" placeholder:"URL" help:"An OpenID Connect provider with which people sign in."`
	ClientID         string         `name:"oidc-client-id" group:"Signing in" placeholder:"ID" help:"The judge's client id there."`
	ClientSecret     string         `name:"oidc-client-secret" group:"Signing in" xor:"oidc-secret" placeholder:"SECRET" help:"Its secret. Other users can read a command line, so prefer the variable or a file."`
	ClientSecretFile string         `name:"oidc-client-secret-file" group:"Signing in" xor:"oidc-secret" placeholder:"FILE" help:"A file that holds the secret."`
	Claim            string         `name:"oidc-claim" group:"Signing in" default:"email" help:"The claim that finds a person on a roster, the first time."`
	Match            account.Detail `name:"oidc-match" group:"Signing in" default:"email" enum:"email,number,name" help:"What it is compared with: email, number (the student number) or name (the sign-in name)."`
	Domain           string         `name:"oidc-domain" group:"Signing in" placeholder:"DOMAIN" help:"Take only a claim that ends in @DOMAIN. That is cut off to compare a number or name."`
	Scopes           string         `name:"oidc-scopes" group:"Signing in" default:"email,profile" help:"The scopes to ask for besides openid."`
	ProviderName     string         `name:"oidc-name" group:"Signing in" placeholder:"NAME" help:"What people call that account, for the button: Sign in with NAME."`
	NoPasswords      bool           `group:"Signing in" help:"Switch passwords off. judge user link still lets someone in."`
}

// configure applies the flags, before the server starts.
func (f signInFlags) configure(a *app.App, config *web.Config) (err error) {
	if config.OIDC, err = f.provider(); err != nil {
		return err
	}
	if config.OIDC != nil {
		go config.OIDC.Check()
	}
	if f.NoPasswords {
		a.Accounts.SwitchOffPasswords()
	}
	return nil
}

// provider is nil if none is asked for.
func (f signInFlags) provider() (*oidc.Provider, error) {
	if f.Issuer+f.ClientID+f.ClientSecret+f.ClientSecretFile == "" {
		return nil, nil
	}
	secret, err := f.secret()
	if err != nil {
		return nil, err
	}
	if f.Claim == "email" && f.Match != account.ByEmail && f.Domain == "" {
		return nil, message.New("oidc.claim-mismatch", "Name", f.Match)
	}
	return oidc.New(oidc.Config{
		Issuer: strings.TrimSpace(f.Issuer), ClientID: strings.TrimSpace(f.ClientID), ClientSecret: secret, Name: f.ProviderName,
		Scopes: strings.Fields(strings.ReplaceAll(f.Scopes, ",", " ")), Claim: f.Claim, Detail: f.Match, Domain: strings.TrimPrefix(f.Domain, "@"),
	})
}

func (f signInFlags) secret() (string, error) {
	const limit = 4096
	if f.ClientSecretFile == "" {
		return strings.TrimSpace(f.ClientSecret), nil
	}
	content, err := readInput(f.ClientSecretFile, limit)
	secret := strings.TrimSpace(strings.TrimPrefix(string(content), "\uFEFF"))
	if err == nil && (secret == "" || len(content) > limit || strings.ContainsAny(secret, "\n\x00")) {
		err = message.New("oidc.bad-secret-file", "Path", f.ClientSecretFile, "Limit", limit)
	}
	return secret, err
}
