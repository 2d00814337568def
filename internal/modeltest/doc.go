// Package modeltest runs every agent against a real model. Its tests are behind
// the build tag "model", and "make test-model" starts the server that they need.
// They check that answers are valid and pass the policy, never their wording.
package modeltest
