// Package versioned caches values that are costly to work out, each for as long as its inputs stay the same.
package versioned

import "sync"

// Cache holds one value for each key. A Version sums up all that the value was worked out from, so nothing has to
// be invalidated: a caller who brings another version gets a new value. The zero Cache is ready for concurrent use.
type Cache[Key, Version comparable, V any] struct {
	mutex   sync.Mutex
	entries map[Key]entry[Version, V]
}

type entry[Version comparable, V any] struct {
	version Version
	value   V
}

// Get gives the key's value if it has the version, and otherwise calls compute and keeps its result. Read the version
// before compute reads anything, or a value could be kept under a version that is newer than it.
func (c *Cache[Key, Version, V]) Get(key Key, version Version, compute func() (V, error)) (V, error) {
	c.mutex.Lock()
	cached, known := c.entries[key]
	c.mutex.Unlock()
	if known && cached.version == version {
		return cached.value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil {
		c.entries = map[Key]entry[Version, V]{}
	}
	c.entries[key] = entry[Version, V]{version, value}
	return value, nil
}
