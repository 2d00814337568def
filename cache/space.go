package cache

import "fmt"

// Badger writes through memory maps, where a full disk is a fatal signal and
// not an error. So nothing is written without room to spare.
const (
	roomToWrite = 32 << 20
	roomToClose = 16 << 20
)

func (f *folder) needRoom(bytes int64) error {
	free, err := f.freeSpace(f.dir)
	if err != nil {
		return fmt.Errorf("measure the free space: %w", err)
	}
	if free < bytes {
		return fmt.Errorf("%w: make %d MB free for %s and try again", ErrDiskFull, bytes>>20, f.dir)
	}
	return nil
}
