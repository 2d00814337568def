package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"gh-prgenie/internal/config/document"
)

type parser func(string) (document.Node, error)

type sample struct {
	Top struct {
		On    bool     `json:"on"`
		Count int      `json:"max_count"`
		Note  string   `json:"note"`
		Names []string `json:"names"`
	} `json:"top"`
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	var want sample
	want.Top.On, want.Top.Count, want.Top.Note, want.Top.Names = true, 1000, "één\ntwo", []string{"no", "007"}
	for name, format := range map[string]struct {
		parse parser
		text  string
	}{
		"yaml": {document.ParseYAML, "---\nTop:\n  on: Yes\n  max-count: '1000'\n  note: |\n    één\n    two\n  names: [no, 007, '']\n---\n"},
		"toml": {document.ParseTOML, "[TOP]\non = 'True'\nmax_count = 1_000\nnote = '''\néén\ntwo\n'''\nnames = ['no', '007']\n"},
	} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(format.text)
		if err != nil {
			t.Fatal(err)
		}
		for saved, text := range map[string]string{
			"clean": format.text, "BOM": "\uFEFF" + format.text, "UTF-16": utf16,
			"CRLF": strings.ReplaceAll(format.text, "\n", "\r\n"),
		} {
			var got sample
			root, err := format.parse(text)
			if err == nil {
				err = document.Decode(root, &got)
			}
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%s, %s: %v\n%s", name, saved, err, diff)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	aliases := []byte("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 9; i++ {
		aliases = fmt.Appendf(aliases, "a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, tc := range []struct {
		parse      parser
		text, want string
	}{
		{document.ParseYAML, "top:\n\ton: true", "line 2: not valid YAML"},
		{document.ParseYAML, "```yaml\ntop:\n```", "line 1: not valid YAML: remove the lines that start with ```"},
		{document.ParseYAML, "top:\n  on:\u00a0true\n  note: a", "line 2: not valid YAML: replace the no-break space"},
		{document.ParseTOML, "[top]\non =\u00a0true", "line 2: not valid TOML: replace the no-break space"},
		{document.ParseYAML, "top:\n  names:\n  - *.sql", "line 3: not valid YAML: did not find expected alphabetic or numeric character (quote a value"},
		{document.ParseYAML, "top:\nTop:", `line 2: "Top" is already set on line 1`},
		{document.ParseYAML, "top: {}\n---\ntop: {}", "line 3: a second document"},
		{document.ParseYAML, "top:\n  names:\n  - !docs/", "line 3: \"!docs/\" reads as a YAML tag"},
		{document.ParseYAML, "top:\n  names: a, b", "line 2: top.names takes a list"},
		{document.ParseYAML, "top:\n  on:", "line 2: top.on must be true or false"},
		{document.ParseYAML, "top:\n  max_count: 8.000", "must be a whole number"},
		{document.ParseYAML, "top:\n  max_count: 1,5", "must be a number"},
		{document.ParseYAML, "top:\n  max_count: NaN", "must be a number"},
		{document.ParseYAML, "top:\n  nams: []", "the nearest known key is top.names"},
		{document.ParseYAML, "top:\n  note: caf\xe9", "save it as UTF-8"},
		{document.ParseYAML, "a: &a [*a]", "nested more than 16 deep"},
		{document.ParseYAML, string(aliases), "more than 10000 values"},
		{document.ParseYAML, strings.Repeat("#", document.MaxSize+1), "larger than 1 MB"},
		{document.ParseTOML, "[top]\non = true\non = false", "line 3: not valid TOML"},
		{document.ParseTOML, "[top]\n\nnote = 'open", "line 3: not valid TOML"},
		{document.ParseTOML, "[top]\nnote = '''\n\n'''\nmax_count = 'x'", "line 5: top.max_count must be a number"},
		{document.ParseTOML, "a = " + strings.Repeat("[", 20) + strings.Repeat("]", 20), "nested more than 16 deep"},
		{document.ParseTOML, "a = " + strings.Repeat("[", 500_000), "nest"},
		{document.ParseTOML, strings.Repeat("a.", 20) + "a = 1", "nested more than 16 deep"},
	} {
		root, err := tc.parse(tc.text)
		if err == nil {
			err = document.Decode(root, &sample{})
		}
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%.60q: got %v, want %q", tc.text, err, tc.want)
		}
	}
}
