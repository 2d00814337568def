package logins

import "testing"

func TestSet(t *testing.T) {
	set := NewSet([]string{"@Ada"}, []string{" lin "})
	for login, want := range map[string]bool{"ada": true, "@LIN": true, "adam": false, "": false} {
		if got := set.Has(login); got != want {
			t.Errorf("Has(%q) = %v, want %v", login, got, want)
		}
	}
}
