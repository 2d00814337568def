package nemoclaw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/marker"
)

const (
	maxInline = 30
	// maxFindings bounds the fingerprints in a review's marker.
	maxFindings = 300
	// findingKey is the marker's key in an inline comment.
	findingKey = "finding"
)

func (r renderer) review(p *Post) {
	p.Findings = r.distinct(p.Findings)
	var ids, overflow []string
	for _, f := range p.Findings {
		if f.Dropped || f.Posted {
			continue
		}
		ids = append(ids, f.ID)
		if f.Path != "" && f.Line > 0 && len(p.Comments) < maxInline {
			p.Comments = append(p.Comments, r.inline(f))
		} else {
			overflow = append(overflow, r.inBody(f))
		}
	}
	text := p.Text
	if overflow != nil {
		text = paragraphs(r.fit(text, maxBody), "### Further findings", strings.Join(overflow, "\n\n---\n\n"))
	}
	p.Body = r.sign(marker.Marker{Key: p.Key, Head: markerName(r.head), Findings: ids[:min(len(ids), maxFindings)]}, text)

	if p.RequestChanges && r.OwnPull {
		p.RequestChanges = false
		p.note("a review of one's own pull request can only comment")
	}
	switch {
	case r.head == "":
		p.refuse("a review needs a commit")
	case len(ids) > maxFindings:
		p.refuse(fmt.Sprintf("a review holds at most %d findings: drop some", maxFindings))
	case len(ids) > 0:
	case strings.TrimSpace(p.Text) == "" && !p.RequestChanges:
		p.skip("there is no new finding")
	case r.saidBefore(*p):
		p.skip("already reviewed, and there is no new finding")
	}
}

// saidBefore reports whether a review without new findings would only repeat an earlier one.
func (r renderer) saidBefore(p Post) bool {
	if p.Edited {
		_, posted := r.find(p)
		return posted
	}
	earlier := r.earlier(p)
	return slices.ContainsFunc(earlier, r.isForHead) ||
		(len(earlier) > 0 && slices.ContainsFunc(p.Findings, func(f Finding) bool { return f.Posted }))
}

// distinct returns the findings without repeats or secrets, each with an ID
// that a marker can hold and with whether it is on the forge.
func (r renderer) distinct(findings []Finding) []Finding {
	var kept []Finding
	seen := map[string]bool{}
	for _, f := range findings {
		f.ID = markerName(cmp.Or(f.ID, digest(diff.Place(f.Anchor), f.Quote, f.Body)[:16]))
		f.Body, f.Quote, f.Suggestion = r.redact(f.Body), r.redact(f.Quote), r.redact(f.Suggestion)
		f.Posted = slices.Contains(r.Findings, f.ID)
		if !seen[f.ID] {
			seen[f.ID] = true
			kept = append(kept, f)
		}
	}
	return kept
}

// inline is the one place where a finding is fitted to what the forge can do.
func (r renderer) inline(f Finding) forge.InlineComment {
	at := f.Anchor
	at.Side = cmp.Or(at.Side, forge.Right)
	isRange := at.StartLine > 0 && at.StartLine < at.Line
	if !isRange || !r.Ranges {
		at.StartLine = 0
	}

	change := changeAsDiff(f)
	// Half of a suggestion, or one on other lines than it was written for, would break the code.
	whole := len(f.Suggestion)+len(f.Body) < maxBody/2 && (r.Ranges || !isRange)
	if f.Suggestion != "" && r.Suggestions && at.Side == forge.Right && whole {
		change = markdown.Fenced("suggestion", f.Suggestion)
	}
	m := marker.Marker{Key: findingKey, Findings: []string{f.ID}}
	return forge.InlineComment{Anchor: at, Body: r.sign(m, paragraphs(r.remark(f), change))}
}

func (r renderer) inBody(f Finding) string {
	var where string
	if f.Path != "" {
		where = markdown.Code(diff.Place(f.Anchor))
	}
	code := changeAsDiff(f)
	if code == "" && f.Quote != "" {
		code = markdown.Fenced("", f.Quote)
	}
	return paragraphs(where, r.remark(f), code)
}

// remark is cleaned on its own, so that an open fence cannot swallow the code after it.
func (r renderer) remark(f Finding) string {
	var severity string
	if f.Severity != "" {
		severity = "**Severity: " + r.line(f.Severity) + "**"
	}
	return paragraphs(severity, r.fit(f.Body, maxBody))
}

func changeAsDiff(f Finding) string {
	if f.Suggestion == "" {
		return ""
	}
	return markdown.Replacement(f.Quote, f.Suggestion)
}
