package lti

import (
	"crypto/rand"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// expiring keeps values in memory under random keys, each for a time. When it is full, the least used goes.
type expiring[V any] struct {
	entries  *lru.Cache[string, timed[V]]
	lifetime time.Duration
	now      func() time.Time
}

type timed[V any] struct {
	value   V
	expires time.Time
}

func newExpiring[V any](size int, lifetime time.Duration, now func() time.Time) *expiring[V] {
	entries, _ := lru.New[string, timed[V]](size) // Only a size below 1 fails.
	return &expiring[V]{entries, lifetime, now}
}

func (e *expiring[V]) add(value V) (key string) {
	key = rand.Text()
	e.entries.Add(key, timed[V]{value, e.now().Add(e.lifetime)})
	return key
}

func (e *expiring[V]) get(key string) (V, bool) {
	entry, found := e.entries.Get(key)
	return entry.value, found && e.now().Before(entry.expires)
}

// take is get for a key that works once, even if two requests bring it at the same moment.
func (e *expiring[V]) take(key string) (V, bool) {
	value, found := e.get(key)
	return value, found && e.entries.Remove(key)
}
