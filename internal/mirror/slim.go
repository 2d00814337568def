package mirror

import "gh-prgenie/internal/forge"

// dictionary holds one copy of each word that thousands of pull requests repeat.
type dictionary map[string]string

func share[S ~string](d dictionary, word *S) {
	if known, ok := d[string(*word)]; ok {
		*word = S(known)
	} else {
		d[string(*word)] = string(*word)
	}
}

// slim drops the body, which no score reads, and has logins, paths and kinds share their bytes.
func (d dictionary) slim(pull *forge.Pull) {
	pull.Body = ""
	for j := range pull.Events {
		event := &pull.Events[j]
		share(d, &event.Kind)
		share(d, &event.Actor.Login)
		share(d, &event.Verdict)
		share(d, &event.SHA)
	}
	for j := range pull.Files {
		share(d, &pull.Files[j].Path)
		share(d, &pull.Files[j].Status)
	}
}
