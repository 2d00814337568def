package config

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/config/document"
)

const extraTimeout = 10 * time.Second

// fetchExtra reads the operator's extra config from a URL or a path. The
// operator named it, so its absence is an error.
func fetchExtra(ctx context.Context, client *http.Client, location string) (Layer, error) {
	name, read := location, func() (string, error) { return ReadFile(location) }
	if strings.Contains(location, "://") {
		u, err := url.Parse(location)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" {
			return Layer{}, errors.New("the extra config must be a path, or a URL that starts with https:// or http://")
		}
		// The name is shown and stored, and the rest of a URL can hold a secret.
		name = u.Scheme + "://" + u.Host + u.EscapedPath()
		read = func() (string, error) { return download(ctx, client, location) }
	}
	content, err := read()
	if err != nil {
		return Layer{}, fmt.Errorf("reading the extra config %s: %w", name, err)
	}
	// As in PR-Agent, it is TOML unless its name says otherwise.
	return parseFile(FromExtra, name, content, !slices.Contains([]string{".yml", ".yaml"}, strings.ToLower(path.Ext(name)))), nil
}

func download(ctx context.Context, client *http.Client, location string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, extraTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", errors.Unwrap(err) // the wrapper repeats the whole URL
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readLimited(response.Body)
}

// ReadFile reads a file of settings on this machine, and refuses one over 1 MB.
func ReadFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readLimited(file)
}

func readLimited(r io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(r, document.MaxSize+1))
	if len(content) > document.MaxSize {
		return "", document.ErrTooLarge
	}
	return string(content), err
}
