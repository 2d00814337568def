package glob

import "testing"

func FuzzMatch(f *testing.F) {
	f.Add("auth/", "src/auth/x.go")
	f.Add("**/*a*a*a*[!b-d]\\", "aaaaaaaa/aaaaaaaa")
	f.Fuzz(func(t *testing.T, pattern, path string) {
		if New([]string{pattern}).Match(path) && !New([]string{"!*", pattern}).Match(path) {
			t.Errorf("an earlier pattern overruled %q on %q", pattern, path)
		}
	})
}
