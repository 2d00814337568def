package cache

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// memory is a database in a map.
type memory struct {
	mu sync.RWMutex
	// records is nil once the database is closed.
	records map[string]change
}

func newMemory() *memory { return &memory{records: map[string]change{}} }

func (m *memory) read(ctx context.Context, see func(view) error) error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if err := m.usable(ctx); err != nil {
		return err
	}
	return see(m)
}

func (m *memory) write(ctx context.Context, p plan) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.usable(ctx); err != nil {
		return err
	}
	changes, err := p(m.get)
	if err != nil {
		return err
	}
	m.apply(changes)
	return nil
}

func (m *memory) replace(ctx context.Context, backup []entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.usable(ctx); err != nil {
		return err
	}
	clear(m.records)
	for _, e := range backup {
		m.apply(e.Changes)
	}
	return nil
}

func (m *memory) apply(changes []change) {
	for _, c := range changes {
		if c.Value == nil {
			delete(m.records, c.Key)
		} else {
			m.records[c.Key] = c
		}
	}
}

func (m *memory) usable(ctx context.Context) error {
	if m.records == nil {
		return ErrClosed
	}
	return ctx.Err()
}

func (m *memory) get(key string) ([]byte, error) { return m.records[key].live(), nil }

func (m *memory) scan(s span, visit func(change) error) error {
	var keys []string
	for key, c := range m.records {
		if strings.HasPrefix(key, s.prefix) && c.live() != nil {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	if s.reverse {
		slices.Reverse(keys)
	}
	if s.limit > 0 {
		keys = keys[:min(len(keys), s.limit)]
	}
	for _, key := range keys {
		if err := visit(m.records[key]); err != nil {
			return err
		}
	}
	return nil
}

func (m *memory) generation() uint64 { return 0 }

func (m *memory) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.records = nil
	return nil
}

// live returns the value, or nil if it has expired.
func (c change) live() []byte {
	if c.Expires != 0 && c.Expires <= time.Now().Unix() {
		return nil
	}
	return c.Value
}
