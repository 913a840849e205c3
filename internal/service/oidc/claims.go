package oidc

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/service/account"
)

const emailClaim = "email"

// verificationClaims say that the email is its user's own. The second is Entra ID's.
var verificationClaims = []string{"email_verified", "xms_edov"}

// claims are what a provider says of a person. The operator chooses among them by name.
type claims map[string]json.RawMessage

// text gives a claim that is a string, a number or a boolean, or a list of just one. A number keeps all its digits.
func (c claims) text(name string) string {
	raw := c[name]
	var list []json.RawMessage
	if json.Unmarshal(raw, &list) == nil && len(list) == 1 {
		raw = list[0]
	}
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return strings.TrimSpace(text)
	}
	if len(raw) == 0 || raw[0] == '[' || raw[0] == '{' {
		return ""
	}
	return string(raw)
}

// verification is "true" or "false", or empty if the provider does not say whether the email is verified.
func (c claims) verification() string {
	switch said := strings.ToLower(cmp.Or(c.text(verificationClaims[0]), c.text(verificationClaims[1]))); said {
	case "":
		return ""
	case "true", "1":
		return "true"
	}
	return "false"
}

// with adds the claims that c lacks. Word that an email is verified counts only for the email that it came with.
func (c claims) with(more claims) claims {
	all := maps.Clone(c)
	if c.text(emailClaim) == "" {
		maps.DeleteFunc(all, func(name string, _ json.RawMessage) bool { return slices.Contains(verificationClaims, name) })
	}
	sameEmail := strings.EqualFold(cmp.Or(c.text(emailClaim), more.text(emailClaim)), more.text(emailClaim))
	for name, value := range more {
		if all.text(name) == "" && (sameEmail || !slices.Contains(verificationClaims, name)) {
			all[name] = value
		}
	}
	return all
}

func (p *Provider) personFrom(subject string, said claims) account.Person {
	person := account.Person{
		Provider: p.Issuer, Subject: subject, Detail: p.Detail, Value: said.text(p.Claim), FamilyName: said.text("family_name"),
		FullName: cmp.Or(said.text("name"), strings.TrimSpace(said.text("given_name")+" "+said.text("family_name"))),
	}
	email, verified := said.text(emailClaim), said.verification()
	if verified == "true" {
		person.Email = email
	}
	local, domain, _ := strings.Cut(person.Value, "@")
	switch shown := shorttext.Brief([]byte(person.Value)); {
	case person.Value == "":
		person.Unusable = message.New("oidc.no-claim", "Name", p.Claim)
	case p.Claim == emailClaim && verified != "true", verified == "false" && strings.EqualFold(person.Value, email):
		// The second is a provider that uses the email as the user name too.
		person.Unusable = message.New("oidc.unverified", "Value", shown)
	case p.Domain != "" && !strings.EqualFold(domain, p.Domain):
		person.Unusable = message.New("oidc.other-domain", "Value", shown, "Name", p.Domain)
	case p.Domain != "" && p.Detail != account.ByEmail:
		person.Value = local
	}
	return person
}
