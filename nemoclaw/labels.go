package nemoclaw

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"gh-prgenie/internal/config"
)

const maxLabel = 50

func labelSwitches(s config.Settings) map[string]bool {
	return map[string]bool{
		"trust.auto_label":      s.Trust.AutoLabel,
		"risk.auto_label":       s.Risk.AutoLabel,
		"demand.auto_label":     s.Demand.AutoLabel,
		"describe.labels":       s.Describe.Labels,
		"review.security_label": s.Review.SecurityLabel,
	}
}

// scale returns "trust", "risk" or "demand" for a label that names a level of one.
func scale(label string) string {
	name, _, found := strings.Cut(strings.ToLower(label), ":")
	if found && (name == "trust" || name == "risk" || name == "demand") {
		return name
	}
	return ""
}

// labelRefusal says why the policy keeps a label off, if it does. It never
// names a trust band, as the reason may be repeated in public.
func (r renderer) labelRefusal(label string) string {
	var setting string
	switch {
	case scale(label) != "":
		setting = scale(label) + ".auto_label"
	case r.tool == "describe":
		setting = "describe.labels"
	case r.tool == "review", r.tool == "triage":
		setting = "review.security_label"
	default:
		return r.tool + " may add no label of its own"
	}
	switch {
	case !r.LabelSwitches[setting]:
		return setting + " is off"
	case strings.EqualFold(label, "trust:unknown"):
		return "the author's history has not loaded"
	case label == "" || label != r.line(label) || utf8.RuneCountInString(label) > maxLabel:
		return fmt.Sprintf("a label must be plain text of 1 to %d characters", maxLabel)
	}
	return ""
}

func (r renderer) labels(p *Post) {
	refused := 0
	for _, label := range p.ProposedLabels {
		history := r.Labels[strings.ToLower(label)]
		switch reason := r.labelRefusal(label); {
		case reason != "":
			refused++
			p.note(reason)
		case containsFold(p.Labels, label):
		case history.Present == "" && history.Removals > history.OwnRemovals:
			p.note("a person removed " + label)
		default:
			p.Labels = append(p.Labels, label)
			if history.Present == "" {
				p.Add = append(p.Add, label)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Labels)) {
		if old := r.Labels[name]; old.Present != "" && !old.ByHand && replaces(p.Labels, name) {
			p.Remove = append(p.Remove, old.Present)
		}
	}

	p.Allowed = refused == 0 || refused < len(p.ProposedLabels)
	if p.Allowed && len(p.Add)+len(p.Remove) == 0 {
		p.Unchanged = true
		p.note("no label changes")
	}
}

// replaces reports whether one of the labels is another level on old's scale.
func replaces(labels []string, old string) bool {
	return scale(old) != "" && !containsFold(labels, old) &&
		slices.ContainsFunc(labels, func(label string) bool { return scale(label) == scale(old) })
}
