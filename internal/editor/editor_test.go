package editor_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"gh-prgenie/internal/editor"
)

func TestChangedTextIsSavedOrStaysInItsFile(t *testing.T) {
	failure := errors.New("failure")
	for name, tc := range map[string]struct {
		written            string
		editorErr, saveErr error
		saved              string
		kept               bool
	}{
		"unchanged":    {written: "\ufeffold\r\n"},
		"changed":      {written: "\ufeffnew\r\n", saved: "new\n"},
		"editor fails": {written: "new", editorErr: failure, kept: true},
		"save fails":   {written: "new", saveErr: failure, saved: "new", kept: true},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := editor.Prepare(func(string) string { return `"my editor" --wait` }, ".md", "old")
			if err != nil || len(file.Argv) != 3 || file.Argv[0] != "my editor" {
				t.Fatalf("Prepare gave %q, %v", file.Argv, err)
			}
			path := file.Argv[2]
			defer os.Remove(path)
			if err := os.WriteFile(path, []byte(tc.written), 0o600); err != nil {
				t.Fatal(err)
			}
			var saved string
			_, err = file.Finish(tc.editorErr, func(text string) error { saved = text; return tc.saveErr })
			_, gone := os.Stat(path)
			if named := err != nil && strings.Contains(err.Error(), path); saved != tc.saved || (gone == nil) != tc.kept || named != tc.kept {
				t.Errorf("saved %q with error %v and file %v; want %q, kept %t", saved, err, gone, tc.saved, tc.kept)
			}
		})
	}
}
