package brief_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/brief"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

func TestKnowledgePaths(t *testing.T) {
	tree := []string{
		".github/Contributing.md", "AGENTS.md", "docs/AGENTS.md", ".forgejo/best_practices.md", "README.md", "node_modules/x/SKILL.md",
		"s/a/SKILL.md", "s/a/notes/more.md", "s/a/run.py", "s/a/scripts/how.md", "s/b/SKILL.md",
	}
	want := []string{"AGENTS.md", ".github/Contributing.md", ".forgejo/best_practices.md", "s/a/SKILL.md", "s/b/SKILL.md", "s/a/notes/more.md"}
	if d := cmp.Diff(want, brief.KnowledgePaths(tree, config.Defaults())); d != "" {
		t.Error(d)
	}
}

func TestReadSkills(t *testing.T) {
	folder := fstest.MapFS{}
	for path, text := range map[string]string{
		"sql/SKILL.md":       "\uFEFF---\r\nname: queries\r\ndescription: About SQL\r\npaths: ['*.sql', db/]\r\n---\r\nBind values.\r\n",
		"sql/more.md":        "No SELECT *.",
		"sql/huge.md":        strings.Repeat("x", 256<<10+1),
		"sql/assets/logo.md": "skipped",
		"sql/inner/SKILL.md": "---\nglobs: '*.c, *.h'\n---\nInner.",
		"plain/skill.md":     "No front matter.",
		"stray.md":           "skipped",
	} {
		folder[path] = &fstest.MapFile{Data: []byte(text)}
	}
	want := []brief.Skill{
		{Name: "plain", Text: "No front matter."},
		{Name: "queries", Description: "About SQL", Paths: []string{"*.sql", "db/"}, Text: "Bind values.\nNo SELECT *."},
		{Name: "inner", Paths: []string{"*.c", "*.h"}, Text: "Inner."},
	}
	got, err := brief.ReadSkills(folder)
	if d := cmp.Diff(want, got); err != nil || d != "" {
		t.Errorf("error %v: %s", err, d)
	}
}

func TestKnowledgeReachesThePromptWithinItsBudget(t *testing.T) {
	f := facts(1, 1)
	filler := strings.Repeat("words ", 40)
	f.Settings.Context.SkillTokens = 200
	f.Knowledge = brief.NewKnowledge(map[string]forge.File{
		"CONTRIBUTING.md":   {Text: strings.Repeat("A long guide.\n", 5000)},
		"best_practices.md": {Text: "Wrap [errors](https://example.com/errors)."},
		"a/SKILL.md":        {Text: "---\ndescription: For Python\n---\nUnrelated " + filler},
		"b/SKILL.md":        {Text: "---\ndescription: For Go code\n---\nBy word " + filler},
		"c/SKILL.md":        {Text: "---\npaths: src/\n---\nBy path " + filler},
	}, f.Settings)
	got := prompt(f, brief.Task{})
	rest := got
	for _, want := range []string{"Wrap errors.", "A long guide.", "By path", "By word", "Retry uploads"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, got)
		}
	}
	if strings.Contains(got, "Unrelated") || strings.Count(got, "A long guide.") > f.Settings.Context.MaxLines {
		t.Errorf("a budget was overrun:\n%s", got)
	}
}

func FuzzKnowledge(f *testing.F) {
	f.Add("a/SKILL.md", "---\nname: a\npaths: [x]\n---\nFixes #1")
	f.Fuzz(func(t *testing.T, path, text string) {
		in := facts(1, 1)
		in.Pull.Body = text
		in.Knowledge = brief.NewKnowledge(map[string]forge.File{path: {Text: text}}, in.Settings)
		if c := brief.New(in, brief.MinWindow).Coverage(); c.FilesRead != 1 {
			t.Errorf("the diff was crowded out: %+v", c)
		}
	})
}
