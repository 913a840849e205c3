package protocol

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"judge/internal/base/message"
)

const (
	keyBits = 2048
	// keySetLifetime is how long a key that a platform has withdrawn may still be believed.
	keySetLifetime = 5 * time.Minute
)

// Key is one of the tool's private keys.
type Key struct{ jwk jose.JSONWebKey }

// GenerateKey makes a private key, in the form that ParseKey reads.
func GenerateKey() (pkcs1 []byte, err error) {
	key, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return nil, err
	}
	return x509.MarshalPKCS1PrivateKey(key), nil
}

// ParseKey gives the key its thumbprint as its id.
func ParseKey(pkcs1 []byte) (Key, error) {
	private, err := x509.ParsePKCS1PrivateKey(pkcs1)
	if err != nil {
		return Key{}, err
	}
	jwk := jose.JSONWebKey{Key: private, Algorithm: string(jose.RS256), Use: "sig"}
	thumbprint, err := jwk.Thumbprint(crypto.SHA256)
	jwk.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return Key{jwk}, err
}

// PublicKeySet is the document in which platforms look up the tool's keys.
func PublicKeySet(keys []Key) ([]byte, error) {
	var set jose.JSONWebKeySet
	for _, key := range keys {
		set.Keys = append(set.Keys, key.jwk.Public())
	}
	return json.Marshal(set)
}

func (k Key) sign(claims any) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: k.jwk}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(claims).Serialize()
}

// keySet is a platform's public keys.
type keySet struct {
	keys      []jose.JSONWebKey
	fetchedAt time.Time
}

// verify gives the payload of a token that one of the keys has signed.
func (s keySet) verify(token *jose.JSONWebSignature) (payload []byte, ok bool) {
	for _, key := range s.keys {
		if id := token.Signatures[0].Header.KeyID; id != "" && id != key.KeyID {
			continue
		}
		if payload, err := token.Verify(key); err == nil {
			return payload, true
		}
	}
	return nil, false
}

// signedPayload fetches the platform's keys again whenever those that it has do not fit, so a new key works at once.
func (c *Client) signedPayload(ctx context.Context, keysURL, compact string) ([]byte, error) {
	token, err := jose.ParseSignedCompact(compact, []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512})
	if err != nil {
		return nil, message.New("lti.not-a-token")
	}
	if known := c.keySets.get(keysURL); c.now().Sub(known.fetchedAt) < keySetLifetime {
		if payload, ok := known.verify(token); ok {
			return payload, nil
		}
	}
	var document struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if _, err := c.do(ctx, request{url: keysURL, accepts: "application/json"}, &document); err != nil {
		return nil, wrapFailure("lti.no-keys", err)
	}
	fresh := keySet{fetchedAt: c.now()}
	for _, written := range document.Keys {
		// RFC 7517 says to pass over a key of a kind that one does not know.
		if key := new(jose.JSONWebKey); key.UnmarshalJSON(written) == nil && key.Use != "enc" {
			fresh.keys = append(fresh.keys, key.Public())
		}
	}
	c.keySets.put(keysURL, fresh)
	if payload, ok := fresh.verify(token); ok {
		return payload, nil
	}
	return nil, message.New("lti.bad-signature")
}
