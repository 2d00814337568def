package inbox

import "slices"

// lines holds the jobs that are due, in a line for each repository. The lines
// take turns, so that a busy repository holds up no other.
type lines struct {
	byRepo map[string][]*entry
	turns  []string
	// filled wakes one worker, who wakes the next if more is left.
	filled chan struct{}
}

func newLines() lines {
	return lines{byRepo: map[string][]*entry{}, filled: make(chan struct{}, 1)}
}

func (l *lines) push(e *entry) {
	repo := e.Ref.Repo.Key()
	if len(l.byRepo[repo]) == 0 {
		l.turns = append(l.turns, repo)
	}
	l.byRepo[repo] = append(l.byRepo[repo], e)
	if len(e.Comments) > 0 {
		l.advance(e)
	}
	l.wake()
}

// advance moves a job that a person is waiting for ahead of those that nobody is.
func (l *lines) advance(e *entry) {
	line := l.byRepo[e.Ref.Repo.Key()]
	from := slices.Index(line, e)
	if to := slices.IndexFunc(line[:from], func(other *entry) bool { return len(other.Comments) == 0 }); to >= 0 {
		copy(line[to+1:], line[to:from])
		line[to] = e
	}
}

// pop returns nil if every line is empty.
func (l *lines) pop() *entry {
	if len(l.turns) == 0 {
		return nil
	}
	repo := l.turns[0]
	line := l.byRepo[repo]
	l.turns = l.turns[1:]
	if len(line) > 1 {
		l.byRepo[repo], l.turns = line[1:], append(l.turns, repo)
	} else {
		delete(l.byRepo, repo)
	}
	if len(l.turns) > 0 {
		l.wake()
	}
	return line[0]
}

func (l *lines) wake() {
	select {
	case l.filled <- struct{}{}:
	default:
	}
}
