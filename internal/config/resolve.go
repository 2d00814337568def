package config

import (
	"fmt"
	"path"
	"slices"

	"gh-prgenie/internal/config/document"
)

// Resolved is the outcome of merging layers.
type Resolved struct {
	Settings Settings `json:"settings"`
	// Origins has, by key, where each value that is not a default was set.
	// Forbidden actions also have one each, under "forbidden.ACTION".
	Origins map[string]Origin `json:"origins"`
	// Warnings name the keys and files that were passed over.
	Warnings []Problem `json:"warnings"`
}

// Resolve merges layers, lowest first, over the defaults. A value replaces the
// one beneath it, except that forbidden actions add up.
//
// Any error is an [*InvalidError]. The result then holds whatever could be
// read, which is good for showing scores and never for posting.
func Resolve(layers ...Layer) (Resolved, error) {
	m := merger{
		Settings: Defaults(), Origins: map[string]Origin{},
		known:   knownKeys(),
		aliases: prAgentAliases(),
	}
	m.fields = document.Fields(&m.Settings)
	for _, layer := range layers {
		m.merge(layer)
	}
	if len(m.errors) > 0 {
		return m.Resolved, &InvalidError{Problems: m.errors}
	}
	return m.Resolved, nil
}

// Check validates the content of a repository's policy or .pr_agent.toml.
func Check(name, content string) (warnings []Problem, err error) {
	resolved, err := Resolve(File(FromRepository, name, content))
	return resolved.Warnings, err
}

type merger struct {
	Resolved
	known   catalog
	aliases []alias
	// fields point into Settings, in the order of known.
	fields []document.Field
	errors []Problem
}

func (m *merger) merge(layer Layer) {
	if layer.Broken != nil {
		m.report(*layer.Broken, false)
	}
	if layer.Source == FromRepository && path.Base(layer.Name) == PRAgentFile {
		m.Settings.Automation.BareCommands = true
		m.Origins["automation.bare_commands"] = Origin{Source: layer.Source, Name: layer.Name}
	}
	for _, alias := range m.aliases {
		for _, entry := range layer.Entries {
			if entry.PRAgent && entry.Key == alias.theirs {
				m.translate(entry, alias)
			}
		}
	}
	for _, entry := range layer.Entries {
		switch key, found := m.known.find(entry.Key); {
		case found && key.Name == entry.Key:
			m.set(entry, key.Name, entry.Value)
		case !entry.PRAgent:
			m.fault(entry, m.known.unknown(entry.Key))
		case !found:
			m.fault(entry, notHonoured(entry.Key))
		}
	}
}

func (m *merger) translate(entry Entry, alias alias) {
	if alias.convert == nil {
		m.set(entry, alias.ours, entry.Value)
		return
	}
	value, err := alias.convert(entry.Value, m.Settings)
	if err != nil {
		m.fault(entry, fmt.Errorf("%s %w", entry.Key, err))
	}
	if value != nil {
		m.set(entry, alias.ours, *value)
	}
}

// set is the only way that a layer's value reaches the settings.
func (m *merger) set(entry Entry, name string, value document.Node) {
	i := slices.IndexFunc(m.known, func(key Key) bool { return key.Name == name })
	if source := entry.Origin.Source; !m.known[i].Allows(source) {
		// Whoever typed a command must not get another outcome than they asked for.
		m.report(newProblem(entry.Origin, refusal(entry.Key, source)), entry.PRAgent && source != FromComment)
		return
	}
	field := m.fields[i]
	field.Name = entry.Key
	forbidden := m.Settings.Forbidden
	if entry.PRAgent && value.Kind == document.List && m.known.takesMany(name) {
		value.Items = m.usable(entry, field, value.Items)
	}
	if err := field.Set(value); err != nil {
		m.fault(entry, err)
		return
	}
	m.Origins[name] = entry.Origin
	if name == "forbidden" {
		m.Settings.Forbidden = union(forbidden, m.Settings.Forbidden)
		for _, action := range m.Settings.Forbidden[len(forbidden):] {
			m.Origins[document.Join(name, string(action))] = entry.Origin
		}
	}
}

// usable drops the items that the field refuses, so that one expression which
// only Python reads does not cost a team its other rules.
func (m *merger) usable(entry Entry, field document.Field, items []document.Node) []document.Node {
	return slices.DeleteFunc(slices.Clone(items), func(item document.Node) bool {
		err := field.Blank().Set(document.Node{Kind: document.List, Items: []document.Node{item}})
		if err != nil {
			m.fault(entry, err)
		}
		return err != nil
	})
}

// fault reports what is wrong with an entry. It is only a warning in what was
// written for PR-Agent, unless it was typed just now or is meant to forbid.
func (m *merger) fault(entry Entry, err error) {
	key, known := m.known.find(entry.Key)
	typed := entry.Origin.Source == FromFlags || entry.Origin.Source == FromComment
	strict := known && (typed || key.Name == "forbidden")
	m.report(newProblem(entry.Origin, err), entry.PRAgent && !strict)
}

func (m *merger) report(problem Problem, warning bool) {
	// Anyone may be able to edit a wiki, and must not be able to stop all posts that way.
	if warning || problem.Source == FromWiki {
		m.Warnings = append(m.Warnings, problem)
	} else {
		m.errors = append(m.errors, problem)
	}
}
