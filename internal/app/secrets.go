package app

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// The limits on a password, in characters.
const (
	MinPasswordLength = 8
	MaxPasswordLength = 200
)

// The Argon2id parameters are OWASP's minimum. Each hash records its own, so these can be raised.
const (
	argonMemoryKiB = 19 << 10
	argonPasses    = 2
	argonKeyBytes  = 32
	argonFormat    = "$argon2id$v=19$m=%d,t=%d,p=1$%s"
)

// hashing bounds the memory that a whole class signing in at once can take.
var hashing = make(chan struct{}, 2)

func derive(password string, salt []byte, memoryKiB, passes uint32) string {
	hashing <- struct{}{}
	defer func() {
		// Left to its own pace, the collector lets several hashes' memory pile up.
		runtime.GC()
		<-hashing
	}()
	key := argon2.IDKey([]byte(norm.NFC.String(password)), salt, passes, memoryKiB, 1, argonKeyBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(argonFormat, memoryKiB, passes, encode(salt)+"$"+encode(key))
}

func hashPassword(password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > MaxPasswordLength {
		return "", message.New("account.password-length", "Min", MinPasswordLength, "Max", MaxPasswordLength)
	}
	return derive(password, []byte(rand.Text()[:16]), argonMemoryKiB, argonPasses), nil
}

// passwordMatches takes as long for an account with no password, or none at all, as for any other.
func passwordMatches(hash, password string) bool {
	var memoryKiB, passes uint32
	var saltAndKey string
	if _, err := fmt.Sscanf(hash, argonFormat, &memoryKiB, &passes, &saltAndKey); err != nil {
		memoryKiB, passes = argonMemoryKiB, argonPasses
	}
	encodedSalt, _, _ := strings.Cut(saltAndKey, "$")
	salt, _ := base64.RawStdEncoding.DecodeString(encodedSalt)
	return subtle.ConstantTimeCompare([]byte(derive(password, salt, memoryKiB, passes)), []byte(hash)) == 1
}

func fingerprint(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// issue stores a new secret's record and returns the secret. A lifetime of 0 is for ever.
func (a *App) issue(q store.Queries, token Token, lifetime time.Duration) (string, error) {
	secret := strings.ToLower(rand.Text())
	token.ID, token.Hash, token.CreatedAt = newID(), fingerprint(secret), a.now()
	if lifetime > 0 {
		token.ExpiresAt = a.now().Add(lifetime)
	}
	return secret, q.AddToken(token)
}

// newJoinCode has 50 random bits, and no 0 or 1 to mistake for a letter on a projector.
func newJoinCode() string {
	code := rand.Text()
	return code[:5] + "-" + code[5:10]
}

func sameJoinCode(stored, typed string) bool {
	plain := strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I")
	return stored != "" && subtle.ConstantTimeCompare([]byte(plain.Replace(stored)), []byte(plain.Replace(strings.ToUpper(strings.TrimSpace(typed))))) == 1
}
