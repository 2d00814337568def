//go:build bench && linux

// Package bench measures the built binary against the stand-in for GitHub.
// Run it with make bench; docs/performance.md has the method.
package bench
