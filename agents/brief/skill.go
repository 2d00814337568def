package brief

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/glob"
	"gh-prgenie/internal/llm"
)

// maxSkillBytes is the size above which a skill's file is passed over.
const maxSkillBytes = 256 << 10

// Skill is a folder of guidance with a SKILL.md at its top.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Paths are the patterns, as in .gitignore, of the files that it is about.
	Paths []string `json:"paths,omitempty"`
	// Text is SKILL.md without its front matter, then the folder's other Markdown.
	Text string `json:"text"`
}

// ReadSkills reads the skills under one of the operator's folders.
func ReadSkills(folder fs.FS) ([]Skill, error) {
	var paths []string
	err := fs.WalkDir(folder, ".", func(p string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, p)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("look for skills: %w", err)
	}
	texts := map[string]string{}
	for p := range skillOwners(paths) {
		if info, err := fs.Stat(folder, p); err == nil && info.Size() > maxSkillBytes {
			continue
		}
		text, err := fs.ReadFile(folder, p)
		if err != nil {
			return nil, fmt.Errorf("read a skill: %w", err)
		}
		texts[p] = string(text)
	}
	return skillsOf(texts), nil
}

// skillOwners maps each Markdown file of a skill to the nearest SKILL.md above
// it, so a nested skill is its own.
func skillOwners(paths []string) map[string]string {
	mains := map[string]string{}
	for _, p := range paths {
		if strings.EqualFold(path.Base(p), "SKILL.md") {
			mains[path.Dir(p)] = p
		}
	}
	owners := map[string]string{}
	for _, p := range paths {
		if !strings.EqualFold(path.Ext(p), ".md") {
			continue
		}
		dir := path.Dir(p)
		for mains[dir] == "" && !slices.Contains([]string{".", "/", "scripts", "assets"}, path.Base(dir)) {
			dir = path.Dir(dir)
		}
		if mains[dir] != "" {
			owners[p] = mains[dir]
		}
	}
	return owners
}

func skillsOf(texts map[string]string) []Skill {
	paths := slices.Sorted(maps.Keys(texts))
	owners := skillOwners(paths)
	paths = slices.DeleteFunc(paths, func(p string) bool { return len(texts[p]) > maxSkillBytes })
	var skills []Skill
	for _, main := range paths {
		if owners[main] != main {
			continue
		}
		skill := parseSkill(path.Base(path.Dir(main)), texts[main])
		for _, p := range paths {
			if owners[p] == main && p != main {
				skill.Text += "\n" + prose(texts[p])
			}
		}
		if skill.Text != "" {
			skills = append(skills, skill)
		}
	}
	return skills
}

func parseSkill(folder, text string) Skill {
	var front struct {
		Name, Description string
		// Tools disagree on this key's name, and on whether it is a list.
		Paths, Globs yaml.Node
	}
	text = prose(text)
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		// Front matter that does not parse stays in the text, where a model can still read it.
		if matter, body, ok := strings.Cut(rest, "\n---"); ok && yaml.Unmarshal([]byte(matter), &front) == nil {
			text = strings.TrimSpace(body)
		}
	}
	skill := Skill{Name: cmp.Or(front.Name, folder), Description: front.Description, Text: text}
	for _, node := range slices.Concat([]*yaml.Node{&front.Paths, &front.Globs}, front.Paths.Content, front.Globs.Content) {
		skill.Paths = append(skill.Paths, strings.FieldsFunc(node.Value, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return skill
}

// skillsText gives the skills that fit, those about the changed files first.
func skillsText(skills []Skill, patches []forge.Patch, tokens int) string {
	if len(skills) == 0 {
		return ""
	}
	changed := map[string]bool{}
	for _, p := range patches {
		for _, word := range append(words(p.Path), languageOf(p.Path)) {
			changed[word] = true
		}
	}
	relevance := map[string]int{}
	for _, s := range skills {
		relevance[s.Name] = s.relevance(patches, changed)
	}
	skills = slices.SortedStableFunc(slices.Values(skills), func(a, b Skill) int { return cmp.Compare(relevance[b.Name], relevance[a.Name]) })

	var all strings.Builder
	for i, s := range skills {
		text := "# Skill: " + s.Name + "\n" + s.Text
		if i == 0 && relevance[s.Name] > 0 {
			text = Shorten(text, tokens-1)
		}
		if cost := llm.Tokens(text + "\n"); cost <= tokens {
			all.WriteString(text + "\n")
			tokens -= cost
		}
	}
	return all.String()
}

// relevance is 2 for a skill whose patterns match a changed file, 1 for one
// that has none but names a word of a changed path, and otherwise 0.
func (s Skill) relevance(patches []forge.Patch, changed map[string]bool) int {
	patterns := glob.New(s.Paths)
	switch {
	case slices.ContainsFunc(patches, func(p forge.Patch) bool { return patterns.Match(p.Path) }):
		return 2
	case len(s.Paths) == 0 && slices.ContainsFunc(words(s.Name+" "+s.Description), func(w string) bool { return changed[w] }):
		return 1
	}
	return 0
}

func words(text string) []string {
	all := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(all, func(w string) bool {
		return slices.Contains([]string{"a", "an", "and", "for", "in", "of", "on", "or", "the", "to", "with"}, w)
	})
}

// languageOf names the languages that people do not call by their extension.
func languageOf(file string) string {
	return map[string]string{
		".py": "python", ".js": "javascript", ".jsx": "javascript", ".ts": "typescript", ".tsx": "typescript",
		".rs": "rust", ".rb": "ruby", ".kt": "kotlin", ".sh": "shell", ".tf": "terraform", ".md": "markdown",
	}[path.Ext(file)]
}
