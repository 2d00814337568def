package forge

// Readers returns the reader for a repository's host. It signs in on first use,
// so work that needs only the cache never asks for a token.
type Readers func(Repo) (Reader, error)
