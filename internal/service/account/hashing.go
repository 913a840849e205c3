package account

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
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

// passwordMatches checks a password against a hash. It takes just as long for an empty hash, so that its time does not
// reveal which accounts exist.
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
