package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

type hookRepo struct {
	FullName string `json:"full_name"`
	webPage
}

type hookItem struct {
	Number int
	// PullRequest is set in the issue that stands for a pull request's conversation.
	PullRequest *struct{} `json:"pull_request"`
}

type hookPayload struct {
	Action            string
	Repository        hookRepo
	Repositories      []hookRepo
	RepositoriesAdded []hookRepo `json:"repositories_added"`
	Sender            webPage
	Issue             hookItem
	PullRequest       hookItem `json:"pull_request"`
	Comment           struct {
		webPage
		ID        int64
		Body      string
		User      struct{ Login, Type string }
		CreatedAt time.Time `json:"created_at"`
	}
}

var _ forge.HookParser = ParseHook

// ParseHook is the [forge.HookParser] for GitHub. It does not check the signature.
func ParseHook(header http.Header, payload []byte) (forge.Hook, bool, error) {
	event := header.Get("X-GitHub-Event")
	// Gitea and its relatives send GitHub's headers beside their own.
	if event == "" || cmp.Or(header.Get("X-Gitea-Event"), header.Get("X-Forgejo-Event"), header.Get("X-Gogs-Event")) != "" {
		return forge.Hook{}, false, nil
	}
	hook := forge.Hook{Delivery: header.Get("X-GitHub-Delivery")}
	if !slices.Contains([]string{
		"pull_request", "pull_request_target", "pull_request_review", "pull_request_review_comment",
		"issues", "issue_comment", "installation", "installation_repositories",
	}, event) {
		return hook, true, nil
	}
	var p hookPayload
	err := json.Unmarshal(payload, &p)
	if err == nil {
		err = p.fill(&hook, event)
	}
	if err != nil {
		return forge.Hook{}, true, fmt.Errorf("read the %s delivery: %w", event, err)
	}
	return hook, true, nil
}

func (p *hookPayload) fill(hook *forge.Hook, event string) (err error) {
	if event == "installation" || event == "installation_repositories" {
		if p.Action == "created" || p.Action == "added" || p.Action == "unsuspend" {
			hook.Kind = forge.HookInstalled
			hook.Repos, err = p.repos(slices.Concat(p.Repositories, p.RepositoriesAdded)...)
		}
		return err
	}
	hook.Number = cmp.Or(p.PullRequest.Number, p.Issue.Number)
	if hook.Number < 1 {
		return fmt.Errorf("it names no pull request or issue, but the number %d", hook.Number)
	}
	hook.IsPull = p.PullRequest.Number != 0 || p.Issue.PullRequest != nil
	switch p.Action {
	case "opened", "reopened", "ready_for_review":
		hook.Kind = forge.HookOpened
	case "synchronize":
		hook.Kind = forge.HookPushed
	case "created":
		c := p.Comment
		hook.Kind, hook.Inline = forge.HookComment, event == "pull_request_review_comment"
		hook.Comment = forge.Comment{ID: c.ID, Author: actorOf(c.User.Login, c.User.Type), Body: c.Body, URL: c.URL, At: c.CreatedAt}
	default:
		hook.Kind = forge.HookChanged
	}
	hook.Repos, err = p.repos(p.Repository)
	return err
}

// repos takes the host from the sender's page where a repository comes without its own.
func (p *hookPayload) repos(list ...hookRepo) ([]forge.Repo, error) {
	var repos []forge.Repo
	for _, r := range list {
		page, err := url.Parse(cmp.Or(r.URL, p.Sender.URL))
		if err != nil {
			return nil, err
		}
		ref, err := forge.ParseRef("https://"+page.Host+"/"+r.FullName, "")
		if err != nil {
			return nil, err
		}
		repos = append(repos, ref.Repo)
	}
	return repos, nil
}
