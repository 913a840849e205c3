package ltitest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"judge/internal/base/testenv"
)

// rsaKeys are slow to make, so each is made when first needed and every platform shares it. The first two take turns.
var rsaKeys = [...]func() *rsa.PrivateKey{sync.OnceValue(newKey), sync.OnceValue(newKey), sync.OnceValue(newKey)}

func newKey() *rsa.PrivateKey { return testenv.Must(rsa.GenerateKey(rand.Reader, 2048)) }

// StrangersKey is a key that no platform publishes.
func StrangersKey() *rsa.PrivateKey { return rsaKeys[2]() }

func platformKey(n int) (id string, key *rsa.PrivateKey) {
	return "key-" + strconv.Itoa(n), rsaKeys[n%2]()
}

// RotateKey signs with a new key from now on. The older ones stay published.
func (p *Platform) RotateKey() {
	defer p.lock()()
	p.lastKey++
}

// RetireOldKeys publishes only the key that signs.
func (p *Platform) RetireOldKeys() {
	defer p.lock()()
	p.firstKey = p.lastKey
}

func (p *Platform) keySet(w http.ResponseWriter, _ *http.Request) error {
	var set jose.JSONWebKeySet
	for n := p.firstKey; n <= p.lastKey; n++ {
		id, key := platformKey(n)
		set.Keys = append(set.Keys, jose.JSONWebKey{KeyID: id, Key: key.Public(), Algorithm: string(jose.RS256), Use: "sig"})
	}
	return writeJSON(w, http.StatusOK, "application/json", set)
}

// IDToken is a message to the tool, before it is signed.
type IDToken struct {
	Claims    map[string]any // untyped, so that a test can leave any claim out or give it the wrong type
	Algorithm string         // "none" leaves the token unsigned
	KeyID     string
	Key       any // what go-jose takes for the algorithm: an *rsa.PrivateKey, or []byte for HS256
}

func (t IDToken) sign() (string, error) {
	if t.Algorithm == "none" {
		payload, err := json.Marshal(t.Claims)
		encode := base64.RawURLEncoding.EncodeToString
		return encode(fmt.Appendf(nil, `{"alg":"none","kid":%q}`, t.KeyID)) + "." + encode(payload) + ".", err
	}
	key := jose.SigningKey{Algorithm: jose.SignatureAlgorithm(t.Algorithm), Key: jose.JSONWebKey{KeyID: t.KeyID, Key: t.Key}}
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(t.Claims).Serialize()
}

// verify checks what every JWT from the tool must satisfy, and decodes its claims into each of more as well.
func (p *Platform) verify(raw, audience string, more ...any) (claims jwt.Claims, err error) {
	token, err := jwt.ParseSigned(raw, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil {
		return claims, fmt.Errorf("not a JWT signed with RS256: %w", err)
	}
	key, err := p.toolKey(token.Headers[0].KeyID)
	if err != nil {
		return claims, err
	}
	if err := token.Claims(key, append(more, &claims)...); err != nil {
		return claims, fmt.Errorf("the JWT's signature or claims are wrong: %w", err)
	}
	now := time.Now()
	return claims, rules{
		{claims.Issuer == p.ClientID, fmt.Sprintf("iss is %q, not the client id", claims.Issuer)},
		{len(claims.Audience) == 1 && claims.Audience[0] == audience, fmt.Sprintf("aud is %q, not %q", claims.Audience, audience)},
		{claims.Expiry.Time().After(now), "exp is missing or has passed"},
		{claims.IssuedAt != nil && !claims.IssuedAt.Time().After(now), "iat is missing or in the future"},
		{now.Sub(claims.IssuedAt.Time()) < 5*time.Minute, "iat is over five minutes ago"},
		{!claims.NotBefore.Time().After(now), "nbf is in the future"},
	}.check("invalid_client")
}

// toolKey fetches the tool's key set every time, so that a key which the tool has withdrawn stops working at once.
func (p *Platform) toolKey(id string) (*rsa.PublicKey, error) {
	if p.tool == nil {
		return nil, errors.New("no tool is registered")
	}
	answer, err := p.Client.Get(p.tool.KeySetURL)
	if err != nil {
		return nil, fmt.Errorf("fetching the tool's key set: %w", err)
	}
	defer answer.Body.Close()
	var set jose.JSONWebKeySet
	if err := json.NewDecoder(answer.Body).Decode(&set); err != nil || answer.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("%s gave %s and no key set", p.tool.KeySetURL, answer.Status), err)
	}
	for _, key := range set.Keys {
		public, isRSA := key.Key.(*rsa.PublicKey)
		if !isRSA || public.N.BitLen() < 2048 || key.KeyID == "" {
			return nil, fmt.Errorf("the tool's key %q is not a public RSA key of 2048 bits or more with a kid", key.KeyID)
		}
		if known := p.toolKeys[key.KeyID]; known != "" && known != public.N.String() {
			return nil, fmt.Errorf("the tool has used the kid %q for two keys", key.KeyID)
		}
		p.toolKeys[key.KeyID] = public.N.String()
	}
	if found := set.Key(id); len(found) > 0 {
		return found[0].Key.(*rsa.PublicKey), nil
	}
	return nil, fmt.Errorf("the tool's key set has no kid %q", id)
}
