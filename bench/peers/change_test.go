//go:build bench && linux

package peers

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

const samplePatch = `diff --git a/a.c b/a.c
--- a/a.c
+++ b/a.c
@@ -1,2 +1,3 @@
 int a;
-int b;
+  }
+}
diff --git a/b.c b/b.c
--- a/b.c
+++ b/b.c
@@ -1 +1,2 @@
 int c;
+}
`

func TestLinesRead(t *testing.T) {
	whole, err := parseChange(samplePatch)
	if err != nil {
		t.Fatal(err)
	}
	for name, tt := range map[string]struct {
		prompts []string
		want    map[string]int
	}{
		"plain":             {[]string{"=== a.c\n@@ 1\n int a;\n-int b;\n+  }\n+}\n=== b.c (added)\n+}\n"}, map[string]int{"a.c": 3, "b.c": 1}},
		"numbered":          {[]string{"## File: 'a.c'\n__new hunk__\n1  int a;\n2 +  }\n__old hunk__\n-int b;\n"}, map[string]int{"a.c": 2}},
		"split in two":      {[]string{"=== a.c\n+  }\n", "=== a.c\n+}\n"}, map[string]int{"a.c": 2}},
		"shown twice":       {[]string{"=== b.c\n+}\n+}\n"}, map[string]int{"b.c": 1}},
		"only named":        {[]string{"Also changed:\na.c\nb.c\n"}, map[string]int{}},
		"in another's file": {[]string{"=== b.c\n-int b;\n"}, map[string]int{}},
	} {
		if diff := cmp.Diff(tt.want, whole.readIn(tt.prompts...).files()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
