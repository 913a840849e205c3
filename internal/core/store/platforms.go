package store

import "time"

// Platform is the judge's registration with a learning system.
type Platform struct {
	ID, Name, Issuer, ClientID string
	// Deployments are the only ones that may launch, unless there are none.
	Deployments                 []string
	LoginURL, TokenURL, KeysURL string
	// TokenAudience is empty if it is TokenURL.
	TokenAudience string
	// MatchBy is the detail by which someone new gets an account that exists. It is empty for none.
	MatchBy string
}

const selectPlatforms = `SELECT id, name, issuer, client_id, deployments, login_url, token_url, keys_url, token_audience, match_by FROM lti_platforms `

func platformFields(p *Platform) []any {
	return []any{&p.ID, &p.Name, &p.Issuer, &p.ClientID, asJSON(&p.Deployments), &p.LoginURL, &p.TokenURL, &p.KeysURL, &p.TokenAudience, &p.MatchBy}
}

// Platforms lists them by name.
func (q Queries) Platforms() ([]Platform, error) {
	return all(q, platformFields, selectPlatforms+`ORDER BY name, rowid`)
}

// Platform finds one by its id.
func (q Queries) Platform(id string) (Platform, error) {
	return one(q, platformFields, selectPlatforms+`WHERE id = ?`, id)
}

// SavePlatform adds or changes one.
func (q Queries) SavePlatform(p Platform) error {
	return q.exec(`INSERT INTO lti_platforms (id, name, issuer, client_id, deployments, login_url, token_url, keys_url, token_audience, match_by)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (id) DO UPDATE
		SET name = ?2, issuer = ?3, client_id = ?4, deployments = ?5, login_url = ?6, token_url = ?7, keys_url = ?8, token_audience = ?9, match_by = ?10`,
		p.ID, p.Name, p.Issuer, p.ClientID, asJSON(&p.Deployments), p.LoginURL, p.TokenURL, p.KeysURL, p.TokenAudience, p.MatchBy)
}

// DeletePlatform also disconnects its courses. Accounts keep their identities, in case it is registered again.
func (q Queries) DeletePlatform(id string) error {
	return q.exec(`DELETE FROM lti_platforms WHERE id = ?`, id)
}

// DeleteRegistrationToken uses one up.
func (q Queries) DeleteRegistrationToken(id string) error {
	return q.exec(`DELETE FROM tokens WHERE kind = ? AND id = ?`, RegistrationToken, id)
}

// SigningKey is one of the judge's own private keys.
type SigningKey struct {
	PKCS1     []byte
	CreatedAt time.Time
}

// SigningKeys lists them, newest first.
func (q Queries) SigningKeys() ([]SigningKey, error) {
	return all(q, func(k *SigningKey) []any { return []any{&k.PKCS1, millis{&k.CreatedAt}} }, `SELECT private_key, created_at FROM lti_keys ORDER BY number DESC`)
}

// AddSigningKey stores a key, and deletes the oldest so that at most the given number are left.
func (q Queries) AddSigningKey(key SigningKey, kept int) error {
	if err := q.exec(`INSERT INTO lti_keys (private_key, created_at) VALUES (?, ?)`, key.PKCS1, at(key.CreatedAt)); err != nil {
		return err
	}
	return q.exec(`DELETE FROM lti_keys WHERE number <= (SELECT max(number) FROM lti_keys) - ?`, kept)
}
