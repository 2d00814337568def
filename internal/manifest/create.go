package manifest

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	// patience is as long as GitHub allows for the whole flow.
	patience        = time.Hour
	exchangeTimeout = time.Minute
	maxAnswer       = 1 << 20
)

//go:embed form.html
var formHTML string

// App is an App that was created.
type App struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// InstallURL is the page on which to choose its repositories.
	InstallURL string `json:"install_url"`
	KeyFile    string `json:"key_file"`
	EnvFile    string `json:"env_file"`
}

// Options say how [Create] reaches the person and GitHub.
type Options struct {
	// Dir receives the key and the env file.
	Dir string
	// Port is the callback's on loopback, or 0 for any that is free.
	Port int
	// Open is given the page that the person must visit. It must not wait for them.
	Open   func(pageURL string)
	Client *http.Client
}

// credentials is GitHub's answer to the code, which it gives only once.
type credentials struct {
	ID            int64  `json:"id"`
	Name          string `json:"name"`
	HTMLURL       string `json:"html_url"`
	PEM           string `json:"pem"`
	WebhookSecret string `json:"webhook_secret"`
}

// Create leads a person through creating the App, and saves its credentials in
// two new files that only they can read. It overwrites nothing.
func Create(ctx context.Context, spec Spec, opts Options) (App, error) {
	if err := spec.check(); err != nil {
		return App{}, err
	}
	files, err := reserve(opts.Dir)
	if err != nil {
		return App{}, err
	}
	defer files.release()

	code, err := awaitCode(ctx, spec, opts)
	if err != nil {
		return App{}, err
	}
	created, err := exchange(ctx, opts.Client, spec.Host, code)
	if err == nil {
		err = files.save(spec.Host, created)
	}
	if err != nil {
		return App{}, fmt.Errorf("%w: if the App is now listed in GitHub's developer settings, generate a key there, or delete it and try again", err)
	}
	return App{
		ID: created.ID, Name: created.Name, InstallURL: created.HTMLURL + "/installations/new",
		KeyFile: files.key.Name(), EnvFile: files.env.Name(),
	}, nil
}

// awaitCode serves the form on loopback until GitHub sends the browser back.
func awaitCode(ctx context.Context, spec Spec, opts Options) (string, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", opts.Port))
	if err != nil {
		return "", fmt.Errorf("listen for GitHub's answer: %w: choose another port", err)
	}
	// The form's path is a secret too, since the form holds the state.
	origin, formPath, state := "http://"+listener.Addr().String(), "/"+rand.Text(), rand.Text()
	codes := make(chan string, 1)
	mux := http.NewServeMux()
	mux.Handle("GET "+formPath, form(spec, origin+"/callback", state))
	mux.Handle("GET /callback", callback(state, codes))

	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	defer server.Close()

	opts.Open(origin + formPath)
	select {
	case code := <-codes:
		return code, nil
	case err := <-failed:
		return "", fmt.Errorf("wait for GitHub's answer: %w", err)
	case <-time.After(patience):
		return "", errors.New("no App was confirmed within an hour: run the command again")
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func form(spec Spec, redirectURL, state string) http.HandlerFunc {
	page, m := template.Must(template.New("form").Parse(formHTML)), spec.manifest(redirectURL)
	return func(w http.ResponseWriter, _ *http.Request) {
		text, _ := json.Marshal(m) // It holds only strings and booleans.
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		_ = page.Execute(w, struct { // Only a browser that has gone away makes this fail.
			Action, Owner, Manifest string
			Permissions             map[string]string
		}{spec.formURL(state), spec.owner(), string(text), m.Permissions})
	}
}

// callback passes on the first code that comes with the right state. Any other
// request is refused, and the wait goes on.
func callback(state string, codes chan<- string) http.HandlerFunc {
	const done = "PRGenie has GitHub's answer. Close this page and go back to the terminal.\n"
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(state)) != 1 || query.Get("code") == "" {
			http.Error(w, "This is not the answer to PRGenie's request. Open the address in the terminal again.", http.StatusForbidden)
			return
		}
		// The server closes once it has the code, so the whole page goes out first.
		w.Header().Set("Content-Length", fmt.Sprint(len(done)))
		fmt.Fprint(w, done)
		_ = http.NewResponseController(w).Flush()
		select {
		case codes <- query.Get("code"):
		default:
		}
	}
}

func exchange(ctx context.Context, client *http.Client, host Host, code string) (credentials, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, host.API+"/app-manifests/"+url.PathEscape(code)+"/conversions", nil)
	if err != nil {
		return credentials{}, err
	}
	req.Header.Set("Accept", "application/vnd.github+json")
	resp, err := client.Do(req)
	if err != nil {
		// Unwrapping drops the URL, whose code still buys the key.
		return credentials{}, fmt.Errorf("fetch the App's credentials from %s: %w", host.Name, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return credentials{}, fmt.Errorf("%s answered %d to the request for the App's credentials", host.Name, resp.StatusCode)
	}
	var created credentials
	if json.NewDecoder(io.LimitReader(resp.Body, maxAnswer)).Decode(&created) != nil || created.ID == 0 || created.PEM == "" {
		return credentials{}, fmt.Errorf("the answer of %s has no App ID and key", host.Name)
	}
	return created, nil
}
