package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"gh-prgenie/internal/config/document"
)

// Key describes one setting. Its Value is the default.
type Key struct {
	document.Field
	// PRAgent lists PR-Agent's keys that set it.
	PRAgent []string
}

// Keys lists every setting, in the order of [Settings].
func Keys() []Key {
	defaults, aliases := Defaults(), prAgentAliases()
	var keys []Key
	for _, field := range document.Fields(&defaults) {
		key := Key{Field: field}
		for _, alias := range aliases {
			if alias.ours == key.Name {
				key.PRAgent = append(key.PRAgent, alias.theirs)
			}
		}
		keys = append(keys, key)
	}
	return keys
}

// Doc returns the key's one-line description.
func (k Key) Doc() string { return k.Tag.Get("doc") }

// Allows reports whether the key is on the source's allow list.
func (k Key) Allows(source Source) bool {
	switch source {
	case FromRepository:
		return true
	case FromExtra, FromOwner, FromEnv, FromFlags:
		// Only a repository knows who can edit its wiki.
		return k.Name != "wiki.enabled"
	case FromWiki, FromComment:
		return k.Tag.Get("wording") != ""
	default:
		return false
	}
}

// catalog answers questions about the keys, ours and PR-Agent's.
type catalog []Key

// knownKeys returns the catalog, which is built once and only read.
var knownKeys = sync.OnceValue(func() catalog { return Keys() })

func (c catalog) find(name string) (Key, bool) {
	i := slices.IndexFunc(c, func(key Key) bool { return key.Name == name || slices.Contains(key.PRAgent, name) })
	if i < 0 {
		return Key{}, false
	}
	return c[i], true
}

func (c catalog) has(name string) bool {
	_, ok := c.find(name)
	return ok
}

func (c catalog) hasSection(name string) bool {
	return slices.ContainsFunc(c, func(key Key) bool { return strings.HasPrefix(key.Name, name+".") })
}

func (c catalog) takesMany(name string) bool {
	key, _ := c.find(name)
	return key.Value.Kind() == reflect.Slice || key.Value.Kind() == reflect.Map
}

// unknown explains a key that is not one of ours.
func (c catalog) unknown(name string) error {
	if key, ok := c.find(name); ok {
		return fmt.Errorf("%s is PR-Agent's name: write %s here", name, key.Name)
	}
	if c.hasSection(name) {
		return fmt.Errorf(`%s must hold "key: value" lines, indented beneath it`, name)
	}
	names := make([]string, len(c))
	for i, key := range c {
		names[i] = key.Name
	}
	return fmt.Errorf("unknown key %.100q: the nearest known key is %s", name, document.Nearest(name, names))
}

// refusal explains why a source may not set a key.
func refusal(name string, source Source) error {
	if source == FromWiki || source == FromComment {
		return fmt.Errorf("a %s may change wording and presentation only: set %s in the repository's settings", source, name)
	}
	return errors.New(name + " can be set only in the repository's own settings")
}
