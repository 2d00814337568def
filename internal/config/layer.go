package config

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gh-prgenie/internal/config/document"
)

// Source says who wrote a layer, and so what it may set.
type Source string

// The sources of settings, lowest first.
const (
	FromDefaults   Source = "default"
	FromExtra      Source = "extra config"
	FromOwner      Source = "owner"
	FromRepository Source = "repository"
	FromWiki       Source = "wiki"
	FromEnv        Source = "environment"
	FromFlags      Source = "flag"
	FromComment    Source = "comment"
)

// The names of the files that hold settings.
const (
	PolicyFile  = "prgenie.yml"
	PRAgentFile = ".pr_agent.toml"
)

// maxKeys bounds a file, since each unknown key costs a search for the nearest known one.
const maxKeys = 1000

// Layer is the keys that one source sets, read but not yet checked. It can be stored.
type Layer struct {
	Source Source `json:"source"`
	// Name is the file, or empty for a layer that is not one.
	Name    string  `json:"name,omitempty"`
	Entries []Entry `json:"entries,omitempty"`
	// Broken is why the file could not be read.
	Broken *Problem `json:"broken,omitempty"`
}

// Entry is one key of a layer.
type Entry struct {
	Key    string `json:"key"`
	Origin Origin `json:"origin"`
	// Value is left empty for an unknown key, since that may be a secret.
	Value document.Node `json:"value"`
	// PRAgent marks a key that was written for PR-Agent: a fault in it is only a warning.
	PRAgent bool `json:"pr_agent,omitempty"`
}

// File reads a file of settings: PR-Agent's TOML if its name ends in ".toml", else a policy in YAML.
func File(source Source, name, content string) Layer {
	return parseFile(source, name, content, strings.EqualFold(path.Ext(name), ".toml"))
}

func parseFile(source Source, name, content string, isTOML bool) Layer {
	parse := document.ParseYAML
	if isTOML {
		parse = document.ParseTOML
	}
	root, err := parse(content)
	if err == nil && root.Kind != document.Table && root.Kind != document.Empty {
		err = &document.Error{Line: root.Line, Message: `the file must hold "key: value" lines`}
	}
	if err != nil {
		return brokenFile(source, name, err)
	}
	layer := Layer{Source: source, Name: name}
	layer.flatten("", root, isTOML, knownKeys())
	if len(layer.Entries) > maxKeys {
		return brokenFile(source, name, fmt.Errorf("the file has more than %d keys", maxKeys))
	}
	return layer
}

func brokenFile(source Source, name string, err error) Layer {
	problem := newProblem(Origin{Source: source, Name: name}, err)
	return Layer{Source: source, Name: name, Broken: &problem}
}

// flatten adds an entry for each key beneath a table.
func (l *Layer) flatten(prefix string, table document.Node, prAgent bool, known catalog) {
	for _, member := range table.Items {
		key := document.Join(prefix, document.Canonical(member.Key))
		isSection := member.Kind == document.Table || member.Kind == document.Empty && known.hasSection(key)
		if isSection && !known.has(key) {
			l.flatten(key, member, prAgent, known)
			continue
		}
		if !known.has(key) {
			member = document.Node{Line: member.Line}
		}
		origin := Origin{Source: l.Source, Name: l.Name, Line: member.Line}
		l.Entries = append(l.Entries, Entry{Key: key, Origin: origin, Value: member, PRAgent: prAgent})
	}
}

// ParseArgs takes each "--section.key=value" out of a command's arguments, and
// returns them as a layer of the source, with the other arguments. A key is
// ours or PR-Agent's. Nothing after "--" is taken.
func ParseArgs(source Source, args []string) (layer Layer, rest []string) {
	layer.Source = source
	override := regexp.MustCompile(`(?s)^--(forbidden|[\w-]+(?:\.[\w-]+)+)(=.*)?$`)
	for i, arg := range args {
		if arg == "--" {
			return layer, append(rest, args[i:]...)
		}
		match := override.FindStringSubmatch(arg)
		if match == nil {
			rest = append(rest, arg)
			continue
		}
		value, given := strings.CutPrefix(match[2], "=")
		if !given {
			problem := newProblem(Origin{Source: source, Name: arg}, errors.New("needs a value: write --section.key=value"))
			layer.Broken = &problem
			continue
		}
		layer.Entries = append(layer.Entries, overrideEntry(Origin{Source: source, Name: "--" + match[1]}, match[1], value))
	}
	return layer, rest
}

// envLayer collects PR_AGENT__SECTION__KEY and then PRGENIE__SECTION__KEY, so that the second wins.
func envLayer(vars map[string]string) Layer {
	layer := Layer{Source: FromEnv}
	for _, prefix := range []string{"PR_AGENT__", "PRGENIE__"} {
		var entries []Entry
		for name, value := range vars {
			if key, ok := strings.CutPrefix(strings.ToUpper(name), prefix); ok && value != "" {
				entry := overrideEntry(Origin{Source: FromEnv, Name: name}, strings.ReplaceAll(key, "__", "."), value)
				entry.PRAgent = entry.PRAgent || prefix == "PR_AGENT__"
				entries = append(entries, entry)
			}
		}
		slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Origin.Name, b.Origin.Name) })
		layer.Entries = append(layer.Entries, entries...)
	}
	return layer
}

// overrideEntry reads a value as text, unless its key takes a list or a table and it is written as one.
func overrideEntry(origin Origin, key, value string) Entry {
	known := knownKeys()
	key = document.Canonical(key)
	entry := Entry{Key: key, Origin: origin, PRAgent: isPRAgentKey(key)}
	if !known.has(key) {
		return entry
	}
	entry.Value = document.Text(value)
	if known.takesMany(key) {
		if node, err := document.ParseYAML(value); err == nil && len(node.Items) > 0 || value == "[]" || value == "{}" {
			entry.Value = node
		}
	}
	return entry
}
