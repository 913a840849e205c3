package protocol

import "sync"

// cache holds what was last fetched for each key. There are only a few keys for each platform, so it never forgets one.
type cache[K comparable, V any] struct {
	mutex   sync.Mutex
	entries map[K]V
}

// get gives the zero V for a key that has none.
func (c *cache[K, V]) get(key K) V {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.entries[key]
}

func (c *cache[K, V]) put(key K, value V) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil {
		c.entries = map[K]V{}
	}
	c.entries[key] = value
}
