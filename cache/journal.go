package cache

import (
	"bufio"
	"errors"
	"io"
	"os"
)

// journalSlack keeps a small journal from being rewritten all the time.
const journalSlack = 1 << 20

// journal is the backup that keeps up with the personal database: a copy of all
// records, then every commit since, each on disk before the database has it.
type journal struct {
	path string
	// file is nil until the first append.
	file *os.File
	sum  sum
	// base is the size when the journal was last written afresh, or that of the records if they have outgrown it.
	base int64
}

// append makes an entry durable, then runs apply. If either fails, the entry is taken back.
func (j *journal) append(e entry, apply func() error) (err error) {
	if j.file == nil {
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE, ownerFile); err != nil {
			return err
		}
	}
	after := j.sum
	err = writeEntry(io.MultiWriter(io.NewOffsetWriter(j.file, j.sum.Size), &after), e)
	if err == nil {
		err = j.file.Sync()
	}
	if err == nil {
		err = apply()
	}
	if err != nil {
		return errors.Join(err, j.file.Truncate(j.sum.Size))
	}
	j.sum = after
	return nil
}

// bloated reports that the journal is over twice its base.
func (j *journal) bloated() bool { return j.sum.Size > 2*j.base+journalSlack }

// rewrite replaces the journal with what fill writes.
func (j *journal) rewrite(fill func(io.Writer) error) error {
	if err := j.close(); err != nil {
		return err
	}
	var written sum
	err := replaceFile(j.path, true, func(file *os.File) error {
		w := bufio.NewWriter(io.MultiWriter(file, &written))
		if err := fill(w); err != nil {
			return err
		}
		return w.Flush()
	})
	if err == nil {
		j.sum, j.base = written, written.Size
	}
	return err
}

func (j *journal) close() error {
	if j.file == nil {
		return nil
	}
	file := j.file
	j.file = nil
	return file.Close()
}
