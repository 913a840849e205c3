package app

import "sync"

// memo remembers one value for each key, for as long as what it was worked out from stays the same.
// Keyed by student and problem, it makes a page of a whole class cost what its rows do, however many submissions lie behind them.
type memo[Key, Basis comparable, V any] struct {
	mutex sync.Mutex
	known map[Key]remembered[Basis, V]
}

type remembered[Basis comparable, V any] struct {
	basis Basis
	value V
}

// get calls work unless the basis is the last one's. The basis must have been read before work reads anything.
func (m *memo[Key, Basis, V]) get(key Key, basis Basis, work func() (V, error)) (V, error) {
	m.mutex.Lock()
	last, known := m.known[key]
	m.mutex.Unlock()
	if known && last.basis == basis {
		return last.value, nil
	}
	value, err := work()
	if err != nil {
		return value, err
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.known == nil {
		m.known = map[Key]remembered[Basis, V]{}
	}
	m.known[key] = remembered[Basis, V]{basis, value}
	return value, nil
}
