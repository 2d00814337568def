//go:build gitea

package giteatest

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

// DefaultBranch is the default branch of every repository made here.
const DefaultBranch = "main"

// Files maps paths to their new text. Each file takes a commit.
type Files = map[string]string

// Repo is a public repository on a server. Its methods end the test that made
// it if Gitea refuses them, and make the accounts that they name.
type Repo struct {
	forge.Repo
	t      testing.TB
	server *Server
	// writers have write permission. All others work in a fork.
	writers []string
	forked  map[string]bool
}

// NewRepo makes a repository that belongs to an account and holds a README and the files.
func (s *Server) NewRepo(t testing.TB, owner, name string, files Files) *Repo {
	t.Helper()
	_, _, err := s.API(t, owner).Repositories.CreateRepo(t.Context(), sdk.CreateRepoOption{Name: name, AutoInit: true, DefaultBranch: DefaultBranch, Readme: "Default"})
	check(t, err)
	r := &Repo{Host: s.Host, Owner: owner, Name: name, t: t, server: s, writers: []string{owner}, forked: map[string]bool{}}
	r.Commit(owner, files)
	return r
}

// Page returns the address of the repository's page.
func (r *Repo) Page() string { return r.server.URL + "/" + r.String() }

// AddWriter gives an account write permission.
func (r *Repo) AddWriter(login string) {
	r.t.Helper()
	r.server.Token(r.t, login)
	_, err := r.api(r.Owner).Repositories.AddCollaborator(r.t.Context(), r.Owner, r.Name, login, sdk.AddCollaboratorOption{Permission: new(sdk.AccessModeWrite)})
	check(r.t, err)
	r.writers = append(r.writers, login)
}

// AddHook has the events of pull requests and issues delivered to url.
func (r *Repo) AddHook(url, secret string) {
	r.t.Helper()
	_, _, err := r.api(r.Owner).Hooks.CreateRepoHook(r.t.Context(), r.Owner, r.Name, sdk.CreateHookOption{
		Type: sdk.HookTypeGitea, Active: true, Events: []string{"issues", "pull_request"},
		Config: map[string]string{"url": url, "secret": secret, "content_type": "json"},
	})
	check(r.t, err)
}

// Commit commits to the default branch.
func (r *Repo) Commit(login string, files Files) {
	r.t.Helper()
	r.write(login, r.Owner, DefaultBranch, files)
}

// OpenPull opens a pull request and returns its number. It comes from a fork,
// made at the author's first, unless the author is a writer.
func (r *Repo) OpenPull(login, title, body string, files Files) int {
	r.t.Helper()
	api, home, branch := r.api(login), r.Owner, "patch-"+strings.ToLower(rand.Text()[:8])
	head := branch
	if !slices.Contains(r.writers, login) {
		home, head = login, login+":"+branch
		if !r.forked[login] {
			_, _, err := api.Repositories.CreateFork(r.t.Context(), r.Owner, r.Name, sdk.CreateForkOption{})
			check(r.t, err)
			r.forked[login] = true
		}
	}
	_, _, err := api.Repositories.CreateBranch(r.t.Context(), home, r.Name, sdk.CreateBranchOption{BranchName: branch, OldBranchName: DefaultBranch})
	check(r.t, err)
	r.write(login, home, branch, files)
	pull, _, err := api.PullRequests.CreatePullRequest(r.t.Context(), r.Owner, r.Name, sdk.CreatePullRequestOption{Head: head, Base: DefaultBranch, Title: title, Body: body})
	check(r.t, err)
	return int(pull.Index)
}

// Push has a pull request's author commit to it, and waits until it shows the commit.
func (r *Repo) Push(number int, files Files) (sha string) {
	r.t.Helper()
	pull := r.Pull(number)
	sha = r.write(pull.Poster.UserName, pull.Head.Repository.Owner.UserName, pull.Head.Ref, files)
	Eventually(r.t, "the pull request has the push", func() bool {
		// The timeline hears of it last.
		return strings.Contains(r.server.get(fmt.Sprintf("/api/v1/repos/%s/issues/%d/timeline", r.Repo, number)), sha)
	})
	return sha
}

// OpenIssue opens an issue and returns its number.
func (r *Repo) OpenIssue(login, title, body string) int {
	r.t.Helper()
	issue, _, err := r.api(login).Issues.CreateIssue(r.t.Context(), r.Owner, r.Name, sdk.CreateIssueOption{Title: title, Body: body})
	check(r.t, err)
	return int(issue.Index)
}

// Comment comments on an item and returns the comment's ID.
func (r *Repo) Comment(login string, number int, body string) int64 {
	r.t.Helper()
	comment, _, err := r.api(login).Issues.CreateIssueComment(r.t.Context(), r.Owner, r.Name, int64(number), sdk.CreateIssueCommentOption{Body: body})
	check(r.t, err)
	return comment.ID
}

// Review reviews a pull request.
func (r *Repo) Review(login string, number int, state sdk.ReviewStateType, body string, inline ...sdk.CreatePullReviewComment) {
	r.t.Helper()
	_, _, err := r.api(login).PullRequests.CreatePullReview(r.t.Context(), r.Owner, r.Name, int64(number), sdk.CreatePullReviewOptions{State: state, Body: body, Comments: inline})
	check(r.t, err)
}

// Merge merges a pull request, once Gitea has found that it can.
func (r *Repo) Merge(login string, number int) {
	r.t.Helper()
	Eventually(r.t, "the pull request merges", func() bool {
		merged, _, _ := r.api(login).PullRequests.MergePullRequest(r.t.Context(), r.Owner, r.Name, int64(number), sdk.MergePullRequestOption{Style: sdk.MergeStyleMerge})
		return merged
	})
}

// Close closes an item.
func (r *Repo) Close(login string, number int) {
	r.t.Helper()
	_, _, err := r.api(login).Issues.EditIssue(r.t.Context(), r.Owner, r.Name, int64(number), sdk.EditIssueOption{State: new(sdk.StateClosed)})
	check(r.t, err)
}

// Pull returns a pull request as Gitea's own client sees it.
func (r *Repo) Pull(number int) *sdk.PullRequest {
	r.t.Helper()
	pull, _, err := r.api(r.Owner).PullRequests.GetPullRequest(r.t.Context(), r.Owner, r.Name, int64(number))
	check(r.t, err)
	return pull
}

func (r *Repo) api(login string) *sdk.Client { return r.server.API(r.t, login) }

// write commits to a branch of home's copy of the repository, and returns the last commit.
func (r *Repo) write(login, home, branch string, files Files) (sha string) {
	r.t.Helper()
	api := r.api(login)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		options := sdk.FileOptions{Message: "Change " + path, BranchName: branch}
		content := base64.StdEncoding.EncodeToString([]byte(files[path]))
		var made *sdk.FileResponse
		old, _, err := api.Repositories.GetContents(r.t.Context(), home, r.Name, branch, path)
		if err == nil {
			made, _, err = api.Repositories.UpdateFile(r.t.Context(), home, r.Name, path, sdk.UpdateFileOptions{FileOptions: options, Content: content, SHA: old.SHA})
		} else {
			made, _, err = api.Repositories.CreateFile(r.t.Context(), home, r.Name, path, sdk.CreateFileOptions{FileOptions: options, Content: content})
		}
		check(r.t, err)
		sha = made.Commit.SHA
	}
	return sha
}
