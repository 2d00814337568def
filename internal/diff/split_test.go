package diff_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

const sampleDiff = `diff --git a/main.go b/main.go
index 1111111..2222222 100644
--- a/main.go
+++ b/main.go
@@ -1,2 +1,2 @@ package main
 keep
-old
\ No newline at end of file
+new
\ No newline at end of file
diff --git a/old name.txt b/new name.txt
similarity index 100%
rename from old name.txt
rename to new name.txt
diff --git a/logo.png b/logo.png
index 1111111..2222222 100644
Binary files a/logo.png and b/logo.png differ
diff --git "a/caf\303\251 menu.md" "b/caf\303\251 menu.md"
new file mode 100644
--- /dev/null
+++ "b/caf\303\251 menu.md"
@@ -0,0 +1 @@
+thé
diff --git a/gone.go b/gone.go
deleted file mode 100644
--- a/gone.go
+++ /dev/null
@@ -1 +0,0 @@
-bye
`

func TestSplit(t *testing.T) {
	const noNewline = "\\ No newline at end of file\n"
	want := []forge.Patch{
		{
			Path: "main.go", Status: forge.Modified, Additions: 1, Deletions: 1,
			Text: "@@ -1,2 +1,2 @@ package main\n keep\n-old\n" + noNewline + "+new\n" + noNewline,
		},
		{Path: "new name.txt", OldPath: "old name.txt", Status: forge.Renamed},
		{Path: "logo.png", Status: forge.Modified, Binary: true},
		{Path: "café menu.md", Status: forge.Added, Additions: 1, Text: "@@ -0,0 +1,1 @@\n+thé\n"},
		{Path: "gone.go", Status: forge.Deleted, Deletions: 1, Text: "@@ -1,1 +0,0 @@\n-bye\n"},
	}
	crlf := strings.ReplaceAll(sampleDiff, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, raw := range map[string]string{
		"clean":            sampleDiff,
		"CRLF":             crlf,
		"BOM":              "\uFEFF" + sampleDiff,
		"UTF-16":           utf16,
		"no final newline": strings.TrimSuffix(sampleDiff, "\n"),
		"mailed":           "From: a\nSubject: b\n\n---\n main.go | 2 +-\n\n" + sampleDiff + "-- \n2.43.0\n",
	} {
		got, err := diff.Split(raw)
		if d := cmp.Diff(want, got); err != nil || d != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", name, err, d)
		}
	}
}

func TestSplitPlainDiff(t *testing.T) {
	for header, want := range map[string]string{
		"--- a/x.c\n+++ b/x.c\n": "x.c",
		"--- src/x.c.orig\t2020-01-01 00:00:00\n+++ src/x.c\t2020-01-02 00:00:00\n": "src/x.c",
	} {
		got, err := diff.Split(header + "@@ -1 +1 @@\n-a\n+b\n")
		if err != nil || len(got) != 1 || got[0].Path != want {
			t.Errorf("Split(%q) = %v, %v; want the path %s", header, got, err, want)
		}
	}
}

func TestSplitRefuses(t *testing.T) {
	for raw, want := range map[string]string{
		"hello\n":                             "not a unified diff",
		"--- a\n+++ b\n@@ -1,3 +1,3 @@\n-a\n": "damaged",
		"diff --git a/x b/x\nnew\u00a0file mode 100644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+a\n": `damaged in the header of "x"`,
		strings.Repeat("x", diff.MaxBytes+1): "larger than 64 MB",
	} {
		if _, err := diff.Split(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
	if got, err := diff.Split(" \r\n"); got != nil || err != nil {
		t.Errorf("a blank diff gave %v, %v", got, err)
	}
}

func TestParseNumbersLines(t *testing.T) {
	got := diff.Parse([]forge.Patch{patch("a", "@@ -7,2 +9,2 @@ func f()\n same\r\n-old\r\n+new")})[0].Hunks
	want := []diff.Hunk{{Header: "@@ -7,2 +9,2 @@ func f()", Section: "func f()", Start: 9, Lines: []diff.Line{
		{Kind: diff.Context, Old: 7, New: 9, Text: "same"},
		{Kind: diff.Deleted, Old: 8, Text: "old"},
		{Kind: diff.Added, New: 10, Text: "new"},
	}}}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(sampleDiff, "new")
	f.Add("--- a\n+++ b\n@@ -0,1 +0,1 @@\n-x\n+y\n", "-x\n+y")
	f.Fuzz(func(t *testing.T, raw, quote string) {
		patches, err := diff.Split(raw)
		if err != nil {
			return
		}
		files := diff.Parse(patches)
		o := options(200, 2)
		o.Widening = diff.Widening{Before: 2, After: 1, Enclosing: true}
		for _, file := range files {
			o.Contents[file.Path] = forge.File{Text: quote}
			if a, ok := diff.Locate(files, file.Path, quote, 1); ok && !diff.Valid(files, a) {
				t.Errorf("Locate gave the invalid anchor %+v", a)
			}
		}
		for _, part := range diff.Pack(files, o).Parts {
			if len(part) > o.Budget {
				t.Errorf("a part of %d is over the budget", len(part))
			}
		}
	})
}

func patch(path, text string) forge.Patch {
	return forge.Patch{Path: path, Status: forge.Modified, Text: text}
}
