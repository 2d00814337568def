package nemoclaw

import (
	"slices"
	"strings"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

// Facts is what a proposal is checked against.
type Facts struct {
	Settings config.Settings
	// PolicyError, if the policy could not be read, refuses every post.
	PolicyError error
	// Detail is the item as last seen. What it lacks is taken as not yet posted,
	// and looked for again on sending.
	Detail       forge.Detail
	Capabilities forge.Capabilities
	Viewer       string
	Maintainers  []string
	// DefaultBranch is needed only for a commit.
	DefaultBranch string
}

// Basis is the little of [Facts] that a draft keeps, so that an edit can be
// checked and signed again without a network. It is the gate's own.
type Basis struct {
	PolicyError string          `json:"policy_error,omitempty"`
	Forbidden   []config.Action `json:"forbidden,omitempty"`
	// LabelSwitches has the settings that allow labels, by name.
	LabelSwitches map[string]bool `json:"label_switches,omitempty"`
	Changelog     string          `json:"changelog,omitempty"`

	Ranges      bool `json:"ranges,omitempty"`
	Suggestions bool `json:"suggestions,omitempty"`
	CheckRuns   bool `json:"check_runs,omitempty"`

	State   forge.State `json:"state,omitempty"`
	HeadSHA string      `json:"head_sha,omitempty"`
	Title   string      `json:"title,omitempty"`
	// Body is kept only for a draft with a description.
	Body          string `json:"body,omitempty"`
	OwnPull       bool   `json:"own_pull,omitempty"`
	Branch        string `json:"branch,omitempty"`
	FromFork      bool   `json:"from_fork,omitempty"`
	DefaultBranch string `json:"default_branch,omitempty"`
	// Check is the title of PRGenie's check on the head commit.
	Check string `json:"check,omitempty"`

	Earlier []Earlier `json:"earlier,omitempty"`
	// Findings are the fingerprints that are on the forge.
	Findings []string `json:"findings,omitempty"`
	// Once are the keys of the comments that were to be posted once, and were.
	Once []string `json:"once,omitempty"`
	// Labels is keyed by the label's name in lower case.
	Labels map[string]LabelHistory `json:"labels,omitempty"`
}

// Earlier is a post with a marker that counts.
type Earlier struct {
	Kind Kind   `json:"kind"`
	Key  string `json:"key"`
	Head string `json:"head,omitempty"`
	// Own reports that it is under the viewer's login, and so may be edited.
	Own    bool   `json:"own,omitempty"`
	ID     int64  `json:"id"`
	URL    string `json:"url,omitempty"`
	Digest string `json:"digest"`
}

// LabelHistory is what has happened to one label on an item.
type LabelHistory struct {
	// Present is the label's name as the item has it now, or empty.
	Present string `json:"present,omitempty"`
	// ByHand reports that someone other than PRGenie added it last.
	ByHand bool `json:"by_hand,omitempty"`
	// Removals counts those under a person's login, and OwnRemovals those among
	// them that PRGenie made.
	Removals    int `json:"removals,omitempty"`
	OwnRemovals int `json:"own_removals,omitempty"`
}

func newBasis(f Facts, posts []Post) Basis {
	pull, can := f.Detail.Pull, f.Capabilities
	b := Basis{
		Forbidden: f.Settings.Forbidden, LabelSwitches: labelSwitches(f.Settings), Changelog: f.Settings.Changelog.File,
		Ranges: can.Ranges, Suggestions: can.Suggestions, CheckRuns: can.CheckRuns,
		State: pull.State, HeadSHA: pull.HeadSHA, Title: pull.Title, OwnPull: f.isViewer(pull.Author),
		Branch: pull.HeadRef, FromFork: pull.FromFork, DefaultBranch: f.DefaultBranch,
	}
	if f.PolicyError != nil {
		b.PolicyError = f.PolicyError.Error()
	}
	if hasKind(posts, KindDescription) {
		b.Body = pull.Body
	}
	for _, check := range pull.Checks {
		if check.Name == forge.CheckName {
			b.Check = check.Title
		}
	}
	b.readLabels(f, b.readPosts(f))
	return b
}

// readPosts finds PRGenie's earlier posts and returns the logins behind them.
func (b *Basis) readPosts(f Facts) (posters []string) {
	read := func(kind Kind, c forge.Comment) {
		m, marked := marker.Parse(c.Body)
		if !marked || (!f.isViewer(c.Author) && !c.Author.Bot && !containsFold(f.Maintainers, c.Author.Login)) {
			return
		}
		posters = append(posters, c.Author.Login)
		b.Findings = append(b.Findings, m.Findings...)
		if m.Key != findingKey {
			b.Earlier = append(b.Earlier, Earlier{
				Kind: kind, Key: m.Key, Head: m.Head, Own: f.isViewer(c.Author), ID: c.ID, URL: c.URL, Digest: bodyDigest(c.Body),
			})
		}
	}
	for _, c := range f.Detail.Comments {
		read(KindComment, c)
	}
	for _, r := range f.Detail.Reviews {
		read(KindReview, r.Comment)
	}
	for _, t := range f.Detail.Threads {
		for _, c := range t.Comments {
			read(KindReply, c)
		}
	}
	return posters
}

// readLabels takes a label as PRGenie's if it came from a login that PRGenie posts under.
func (b *Basis) readLabels(f Facts, posters []string) {
	b.Labels = map[string]LabelHistory{}
	for _, name := range f.Detail.Pull.Labels {
		b.Labels[strings.ToLower(name)] = LabelHistory{Present: name}
	}
	for _, e := range f.Detail.LabelEvents {
		h := b.Labels[strings.ToLower(e.Label)]
		if e.Added {
			h.ByHand = !f.isViewer(e.Actor) && !containsFold(posters, e.Actor.Login)
		} else if !e.Actor.Bot {
			h.Removals++
		}
		b.Labels[strings.ToLower(e.Label)] = h
	}
}

// earlier returns the posts on the forge that have p's kind and key, oldest first.
func (b Basis) earlier(p Post) []Earlier {
	return slices.DeleteFunc(slices.Clone(b.Earlier), func(e Earlier) bool { return e.Kind != p.Kind || e.Key != p.Key })
}

// find returns the viewer's post on the forge that has p's very text.
func (b Basis) find(p Post) (Earlier, bool) {
	want := bodyDigest(p.Body)
	for _, e := range b.earlier(p) {
		if e.Own && e.Digest == want {
			return e, true
		}
	}
	return Earlier{}, false
}

func (f Facts) isViewer(a forge.Actor) bool {
	return f.Viewer != "" && strings.EqualFold(a.Login, f.Viewer)
}

// bodyDigest ignores what a forge rewrites, and the boxes that people tick.
func bodyDigest(body string) string {
	same := strings.NewReplacer("\r\n", "\n", "- [x]", "- [ ]", "- [X]", "- [ ]")
	return digest(strings.TrimSpace(same.Replace(body)))
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

func hasKind(posts []Post, kind Kind) bool {
	return slices.ContainsFunc(posts, func(p Post) bool { return p.Kind == kind })
}
