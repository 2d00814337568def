package brief

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

// maxSkillFiles bounds the files of skills that are fetched from a repository.
const maxSkillFiles = 80

// A model cannot follow a link, so its address is wasted tokens.
var link = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`!?\[([^\]\n]*)\]\(https?://[^)\s]*\)`) })

// Knowledge is what a project's maintainers have written down for its reviewers.
type Knowledge struct {
	Rules []Document `json:"rules,omitempty"`
	// Skills may be extended with the operator's, from [ReadSkills].
	Skills []Skill `json:"skills,omitempty"`
}

// Document is a file of rules.
type Document struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// KnowledgePaths picks from the default branch's tree the files that [NewKnowledge] needs.
func KnowledgePaths(tree []string, settings config.Settings) []string {
	paths := rulePaths(tree, settings)
	if settings.Context.Skills {
		owners := skillOwners(slices.DeleteFunc(slices.Clone(tree), diff.IsVendored))
		// Every skill's main file comes before any skill's further reading.
		further := func(p string) int { return min(len(strings.TrimPrefix(p, owners[p])), 1) }
		skills := slices.SortedFunc(maps.Keys(owners), func(a, b string) int {
			return cmp.Or(cmp.Compare(further(a), further(b)), strings.Compare(a, b))
		})
		paths = append(paths, skills[:min(len(skills), maxSkillFiles)]...)
	}
	return paths
}

// NewKnowledge reads files of the default branch, by path. A pull request's own
// copies must never be given: their text is trusted.
func NewKnowledge(files map[string]forge.File, settings config.Settings) Knowledge {
	var k Knowledge
	for _, p := range rulePaths(slices.Sorted(maps.Keys(files)), settings) {
		if text := link().ReplaceAllString(prose(files[p].Text), "$1"); text != "" {
			k.Rules = append(k.Rules, Document{p, text})
		}
	}
	texts := map[string]string{}
	for p, f := range files {
		texts[p] = f.Text
	}
	k.Skills = skillsOf(texts)
	return k
}

// rulePaths finds the configured files in any letter case, and also in the
// folders where forges look for such files.
func rulePaths(tree []string, settings config.Settings) []string {
	var paths []string
	for _, name := range settings.Context.Files {
		for _, folder := range []string{"", ".github", ".gitea", ".forgejo", "docs"} {
			want := path.Join(folder, name)
			if i := slices.IndexFunc(tree, func(p string) bool { return strings.EqualFold(p, want) }); i >= 0 {
				if !slices.Contains(paths, tree[i]) {
					paths = append(paths, tree[i])
				}
				break
			}
		}
	}
	return paths
}

// text takes about a quarter of the room at most: the diff matters more.
func (k Knowledge) text(facts Facts, room int) string {
	context := facts.Settings.Context
	text := rulesText(k.Rules, context.MaxLines, room/8)
	if context.Skills {
		text += skillsText(k.Skills, facts.Patches, min(context.SkillTokens, room/4-llm.Tokens(text)))
	}
	return text
}

// rulesText shares the limits out evenly, the shortest file first, so that a
// long guide cannot crowd out a short list of rules.
func rulesText(rules []Document, lines, tokens int) string {
	rules = slices.SortedStableFunc(slices.Values(rules), func(a, b Document) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	var all strings.Builder
	for i, rule := range rules {
		left := len(rules) - i
		kept := strings.Split(rule.Text, "\n")
		if kept = kept[:min(len(kept), lines/left)]; len(kept) == 0 {
			continue
		}
		text := Shorten("# Project rules: "+rule.Path+"\n"+strings.Join(kept, "\n"), tokens/left) + "\n"
		lines, tokens = lines-len(kept), tokens-llm.Tokens(text)
		all.WriteString(text)
	}
	return all.String()
}
