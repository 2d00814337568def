// Package dashboard is the relay's web page: its files, which hold no data and
// need no token, and the rendering of posts for it.
package dashboard

import (
	"embed"
	"net/http"
)

//go:embed index.html assets
var files embed.FS

// contentPolicy lets the page load its own files and call its own relay, and
// nothing else. Trusted Types leave one way for a string to become HTML: see
// assets/dom.js.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types sanitized"

// Handler serves the page at / and its files under /assets/.
func Handler() http.Handler {
	mux, server := http.NewServeMux(), http.FileServerFS(files)
	serve := func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		server.ServeHTTP(w, r)
	}
	mux.HandleFunc("GET /{$}", serve)
	mux.HandleFunc("GET /assets/{name}", serve)
	return mux
}
