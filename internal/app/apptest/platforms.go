package apptest

import (
	"errors"
	"sync"

	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/ltitest"
	"judge/internal/service/lti/protocol"
)

// signingKeys are made once, since that is slow.
var signingKeys = sync.OnceValue(func() [][]byte { return [][]byte{Must(protocol.GenerateKey()), Must(protocol.GenerateKey())} })

// GiveSigningKeys saves the judge from making its first keys for LTI.
func (j *Judge) GiveSigningKeys() {
	j.write(func(q store.Queries) (err error) {
		for _, key := range signingKeys() {
			err = errors.Join(err, q.AddSigningKey(store.SigningKey{PKCS1: key, CreatedAt: j.Now()}, len(signingKeys())))
		}
		return err
	})
}

// Register makes the judge and a platform know each other, as by hand.
func (j *Judge) Register(p *ltitest.Platform, tool protocol.Tool, matchBy string) {
	j.t.Helper()
	p.Register(ltitest.Tool{LoginURL: tool.Login, KeySetURL: tool.Keys, TargetLinkURL: tool.Launch, RedirectURLs: []string{tool.Launch}})
	if err := j.LTI.SavePlatform(j.t.Context(), access.Operator, store.Platform{
		Name: "Campus", Issuer: p.Issuer, ClientID: p.ClientID, Deployments: []string{p.DeploymentID},
		LoginURL: p.AuthenticationURL, TokenURL: p.TokenURL, KeysURL: p.KeySetURL, MatchBy: matchBy,
	}); err != nil {
		j.t.Fatal(err)
	}
}
