package diff_test

import (
	"testing"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

func anchorFiles() []diff.File {
	return diff.Parse([]forge.Patch{patch("a.go", `@@ -10,4 +10,5 @@
 	return err
-	checkAccess(user)
-	audit(user)
+	data := load(path)
+
+	use(data)
 	done()
@@ -40,1 +41,3 @@
+	return err
 	other()
+	return err
`)})
}

func at(side forge.Side, start, line int) forge.Anchor {
	return forge.Anchor{Path: "a.go", Side: side, StartLine: start, Line: line}
}

func TestLocate(t *testing.T) {
	for _, tt := range []struct {
		name, quote string
		near        int
		want        forge.Anchor
	}{
		{"wrong line number", "\tuse(data)", 999, at(forge.Right, 0, 13)},
		{"range with other spacing", "data  := load(path)\r\nuse(data)\n", 0, at(forge.Right, 11, 13)},
		{"copied marks", "-\taudit(user)\n+\tdata := load(path)", 0, at(forge.Right, 0, 11)},
		{"part of a line", "load(path)", 0, at(forge.Right, 0, 11)},
		{"deleted code", "checkAccess(user)\naudit(user)", 0, at(forge.Left, 11, 12)},
		{"deletion with its context", " \treturn err\n-\tcheckAccess(user)", 0, at(forge.Left, 0, 11)},
		{"changed beats nearer context", "return err", 10, at(forge.Right, 0, 41)},
		{"nearest of equals", "return err", 50, at(forge.Right, 0, 43)},
		{"invented", "panic(err)", 11, forge.Anchor{}},
		{"too short a part", "data", 11, forge.Anchor{}},
		{"across hunks", "done()\nreturn err", 14, forge.Anchor{}},
		{"blank", " \n", 12, forge.Anchor{}},
	} {
		got, ok := diff.Locate(anchorFiles(), "a.go", tt.quote, tt.near)
		if got != tt.want || ok != diff.Valid(anchorFiles(), got) {
			t.Errorf("%s: got %+v, %t; want %+v", tt.name, got, ok, tt.want)
		}
	}
}

func TestQuote(t *testing.T) {
	for anchor, want := range map[forge.Anchor]string{
		at(forge.Right, 10, 11): "\treturn err\n\tdata := load(path)",
		at(forge.Left, 0, 12):   "\taudit(user)",
		at(forge.Left, 0, 10):   "",
		at(forge.Right, 0, 20):  "",
		at(forge.Right, 14, 41): "",
		at(forge.Right, 11, 11): "",
		at(forge.Right, 13, 11): "",
		at("", 0, 11):           "",
	} {
		if got, ok := diff.Quote(anchorFiles(), anchor); got != want || ok != (want != "") {
			t.Errorf("Quote(%+v) = %q, %t; want %q", anchor, got, ok, want)
		}
	}
}
