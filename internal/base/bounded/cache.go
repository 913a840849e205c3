package bounded

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const maxEntries = 1 << 16

// EntryBytes is about what keeping a result takes beside its own size. It matters where results are small.
const EntryBytes = 400

type digest = [sha256.Size]byte

// Cache keeps the most recently used results, up to a total size. It is safe for concurrent use.
type Cache[V any] struct {
	maxBytes int
	size     func(V) int

	mutex sync.Mutex
	bytes int
	kept  *simplelru.LRU[digest, V]
	// making has a channel for each result that is being worked out, which closes when that work ends.
	making map[digest]chan struct{}
}

// NewCache makes a cache that measures each result with size.
func NewCache[V any](maxBytes int, size func(V) int) *Cache[V] {
	c := &Cache[V]{maxBytes: maxBytes, size: size, making: map[digest]chan struct{}{}}
	c.kept, _ = simplelru.NewLRU(maxEntries, func(_ digest, value V) { c.bytes -= size(value) }) // It refuses only a size below 1.
	return c
}

// Get gives the result for a key, which must hold everything that the result depends on. Callers with one key wait
// for the first to compute it. An error is not kept: the next caller then computes it again.
func (c *Cache[V]) Get(ctx context.Context, key []byte, compute func() (V, error)) (value V, err error) {
	id := sha256.Sum256(key)
	for ctx.Err() == nil {
		c.mutex.Lock()
		value, found := c.kept.Get(id)
		other, waiting := c.making[id]
		if !found && !waiting {
			c.making[id] = make(chan struct{})
		}
		c.mutex.Unlock()
		if found {
			return value, nil
		}
		if !waiting {
			return c.fill(id, compute)
		}
		select {
		case <-other:
		case <-ctx.Done():
		}
	}
	return value, ctx.Err()
}

func (c *Cache[V]) fill(id digest, compute func() (V, error)) (V, error) {
	defer func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		close(c.making[id])
		delete(c.making, id)
	}()
	value, err := compute()
	if err != nil {
		return value, err
	}
	c.keep(id, value)
	return value, nil
}

// Find gives the result for a key if there is one now. With Put, it is for callers that must not wait for each other.
func (c *Cache[V]) Find(key []byte) (V, bool) {
	id := sha256.Sum256(key)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.kept.Get(id)
}

// Put keeps a result, in place of any that the key has.
func (c *Cache[V]) Put(key []byte, value V) { c.keep(sha256.Sum256(key), value) }

func (c *Cache[V]) keep(id digest, value V) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.kept.Remove(id)
	c.kept.Add(id, value)
	c.bytes += c.size(value)
	for c.bytes > c.maxBytes {
		c.kept.RemoveOldest()
	}
}
