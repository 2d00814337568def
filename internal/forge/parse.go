package forge

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// ParseRef reads a repository as people write it: "owner/repo",
// "host/owner/repo", any URL into the repository, or a git remote. The number is
// that of a pull request's or issue's URL, or of "owner/repo#N", and else 0.
// defaultHost is the host of a text that names none.
func ParseRef(text, defaultHost string) (Ref, error) {
	host, parts, number := splitRef(strings.TrimSpace(text), defaultHost)
	if len(parts) >= 4 && slices.Contains([]string{"pull", "pulls", "issues"}, parts[2]) {
		number = strings.TrimSuffix(strings.TrimSuffix(parts[3], ".diff"), ".patch")
		if strings.Trim(number, "0123456789") != "" {
			number = "" // a page such as issues/new
		}
	}
	if len(parts) >= 2 {
		parts[1] = strings.TrimSuffix(parts[1], ".git")
	}
	if len(parts) < 2 || !isHost(host) || !isName(parts[0]) || !isName(parts[1]) {
		return Ref{}, fmt.Errorf("%.200q names no repository: write owner/repo, host/owner/repo or a URL", text)
	}
	ref := Ref{Repo: Repo{Host: canonicalHost(host), Owner: parts[0], Name: parts[1]}}
	if number != "" {
		n, err := strconv.ParseInt(number, 10, 32)
		if err != nil || n < 1 {
			return Ref{}, fmt.Errorf("%.200q is not the number of a pull request or issue", number)
		}
		ref.Number = int(n)
	}
	return ref, nil
}

// splitRef returns the host, the path's segments and the text of a "#N" suffix.
func splitRef(text, defaultHost string) (host string, parts []string, number string) {
	segments := func(path string) []string { return strings.Split(strings.Trim(path, "/"), "/") }
	if !strings.Contains(text, "://") {
		first, _, _ := strings.Cut(text, "/")
		before, after, colon := strings.Cut(first, ":")
		_, portErr := strconv.ParseUint(after, 10, 16)
		path, suffix, _ := strings.Cut(text, "#")
		switch {
		case colon && (portErr != nil || strings.Contains(before, "@")):
			text = "ssh://" + strings.Replace(text, ":", "/", 1)
		case len(segments(path)) <= 2:
			if strings.HasPrefix(path, "/") {
				return "", nil, ""
			}
			return defaultHost, segments(path), suffix
		case !colon && !strings.Contains(first, ".") && first != "localhost" && len(segments(path)) > 3:
			return "", nil, "" // "owner/repo/pull/4" has no host
		default:
			text = "https://" + text
			if len(segments(path)) == 3 {
				number = suffix
			}
		}
	}
	u, err := url.Parse(text)
	if err != nil {
		return "", nil, ""
	}
	switch u.Scheme {
	case "https":
		host = strings.TrimSuffix(u.Host, ":443")
	case "http":
		host = strings.TrimSuffix(u.Host, ":80")
	case "ssh", "git", "git+ssh":
		host = u.Hostname() // the port of git's protocol is not the forge's
	}
	return host, segments(u.Path), number
}

func canonicalHost(host string) string {
	host = strings.ToLower(host)
	if host == "www.github.com" || host == "ssh.github.com" {
		return "github.com"
	}
	return host
}

var (
	hostPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w[\w.-]*|\[[0-9A-Fa-f:]+\])(:\d+)?$`) })
	namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]+$`) })
)

func isHost(host string) bool { return hostPattern().MatchString(host) }

// isName reports whether name is safe as one segment of an API route.
func isName(name string) bool {
	return name != "." && name != ".." && len(name) <= 100 && namePattern().MatchString(name)
}
