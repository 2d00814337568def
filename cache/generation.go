package cache

import (
	"encoding/binary"
	"errors"
	"os"
	"sync"
)

// generation counts, in a file, the bursts that wrote to a database.
type generation struct {
	path string
	mu   sync.Mutex
	// own is how many of them were this store's.
	own uint64
}

// total is zero for a file that is missing or cut short, which at worst makes
// a console reload once too often.
func (g *generation) total() uint64 {
	data, err := os.ReadFile(g.path)
	if err != nil || len(data) < 8 {
		return 0
	}
	return binary.LittleEndian.Uint64(data)
}

func (g *generation) foreign() uint64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.total() - g.own
}

// advance needs the database's lease. It may come before the burst's writes,
// since whoever sees it must wait for the lease before reading.
func (g *generation) advance() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	file, err := os.OpenFile(g.path, os.O_WRONLY|os.O_CREATE, ownerFile)
	if err != nil {
		return err
	}
	if _, err = file.Write(binary.LittleEndian.AppendUint64(nil, g.total()+1)); err == nil {
		g.own++
	}
	return errors.Join(err, file.Close())
}
