package item

import (
	"fmt"
	"strconv"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/pane"
)

// Forges says what a repository's forge can do.
type Forges interface {
	Capabilities(forge.Repo) (forge.Capabilities, error)
}

// Acts are the person's own acts on an item.
type Acts struct {
	Host    *pane.Host
	Desktop *desktop.Desktop
	Forges  Forges
	// Acted is called after a program has run, which may have changed the forge.
	Acted func()
}

// Do opens, copies or hands over to gh. kind is gh's word for the item: "pr" or "issue".
func (a Acts) Do(action keys.Action, kind string, it queue.Item) bool {
	verb, viaGH := map[keys.Action]string{keys.Comment: "comment", keys.Checkout: "checkout", keys.OwnReview: "review", keys.Merge: "merge"}[action]
	switch {
	case action == keys.Browse:
		a.Desktop.Browse(it.URL)
	case action == keys.Copy:
		a.Desktop.Copy(it.URL)
	case viaGH:
		can, err := a.Forges.Capabilities(it.Ref().Repo)
		if err == nil && !can.GH {
			err = fmt.Errorf("gh cannot act on %s: press %s to %s in the browser", it.Host, a.Host.Keys.Key(keys.Browse), verb)
		}
		if a.Host.Fail(err); err == nil {
			a.Desktop.GH(Subject(it), a.Acted, kind, verb, strconv.Itoa(it.Number), "--repo", it.Host+"/"+it.Repo)
		}
	default:
		return false
	}
	return true
}
