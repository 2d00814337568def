package forge_test

import (
	"fmt"
	"testing"

	"gh-prgenie/internal/forge"
)

func TestParseRef(t *testing.T) {
	for text, want := range map[string]string{
		"acme/widgets":                                       "home.test/acme/widgets#0",
		"Acme/Widgets.js/\r\n":                               "home.test/Acme/Widgets.js#0",
		"acme/.github":                                       "home.test/acme/.github#0",
		"acme/widgets#12":                                    "home.test/acme/widgets#12",
		"GHE.test/acme/widgets":                              "ghe.test/acme/widgets#0",
		"localhost:3000/acme/widgets#7":                      "localhost:3000/acme/widgets#7",
		"github.com/acme/widgets/pull/4#issuecomment-9":      "github.com/acme/widgets#4",
		"https://www.github.com/acme/widgets.git":            "github.com/acme/widgets#0",
		"https://github.com/acme/widgets#readme":             "github.com/acme/widgets#0",
		"https://github.com/acme/widgets/pull/412/files?w=1": "github.com/acme/widgets#412",
		"https://github.com/acme/widgets/pull/412.diff":      "github.com/acme/widgets#412",
		"https://github.com/acme/widgets/pull/new/topic":     "github.com/acme/widgets#0",
		"https://github.com/acme/widgets/tree/main/pull/3":   "github.com/acme/widgets#0",
		"https://me:pw@git.test:443/acme/widgets/issues/5":   "git.test/acme/widgets#5",
		"http://127.0.0.1:3000/acme/widgets/pulls/9":         "127.0.0.1:3000/acme/widgets#9",
		"git@github.com:acme/widgets.git":                    "github.com/acme/widgets#0",
		"git@git.test:42/widgets.git":                        "git.test/42/widgets#0",
		"git.test:acme/widgets":                              "git.test/acme/widgets#0",
		"ssh://git@git.test:2222/acme/widgets.git":           "git.test/acme/widgets#0",
	} {
		ref, err := forge.ParseRef(text, "home.test")
		if got := fmt.Sprintf("%s/%s", ref.Repo.Host, ref); err != nil || got != want {
			t.Errorf("ParseRef(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseRefRefuses(t *testing.T) {
	for _, text := range []string{
		"", "412", "widgets", "acme/", "../widgets", "acme/..", "acme/wid gets", "acme/widgets#0", "acme/widgets#x",
		"/srv/git/widgets", "https://github.com/acme", "file:///acme/widgets", "acme/w\x1b[2J", "localhost:3000/acme",
		"https://github.com/acme/widgets/pull/99999999999", "acme/widgets/pull/4",
	} {
		if ref, err := forge.ParseRef(text, "home.test"); err == nil {
			t.Errorf("ParseRef(%q) = %+v, want an error", text, ref)
		}
	}
}

func FuzzParseRef(f *testing.F) {
	f.Add("git@github.com:acme/widgets.git")
	f.Add("http://127.0.0.1:3000/acme/widgets/pulls/9")
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := forge.ParseRef(text, "home.test")
		if err != nil {
			return
		}
		again, err := forge.ParseRef("https://home.test/"+ref.Repo.String()+".git", "")
		if err != nil || again.Repo.String() != ref.Repo.String() || ref.Number < 0 {
			t.Errorf("%q gave %+v, which reads back as %+v, %v", text, ref, again, err)
		}
	})
}
