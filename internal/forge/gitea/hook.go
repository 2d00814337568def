package gitea

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

// draftTitle has Gitea's default prefixes, which are all that makes a draft.
var draftTitle = regexp.MustCompile(`(?i)^(WIP:|\[WIP\])`)

type hookPayload struct {
	Action     string
	Repository struct {
		FullName string `json:"full_name"`
		URL      string `json:"html_url"`
	}
	Issue struct{ Number int }
	Pull  struct {
		Number int
		Draft  bool
	} `json:"pull_request"`
	IsPull  bool `json:"is_pull"`
	Comment *sdk.Comment
	Changes struct{ Title struct{ From string } }
}

var _ forge.HookParser = ParseHook

// ParseHook is the [forge.HookParser] for Gitea and Forgejo. It does not check
// the signature, which both also send in GitHub's header.
func ParseHook(header http.Header, payload []byte) (forge.Hook, bool, error) {
	event := cmp.Or(header.Get("X-Gitea-Event"), header.Get("X-Forgejo-Event"))
	if event == "" {
		return forge.Hook{}, false, nil
	}
	delivery := cmp.Or(header.Get("X-Gitea-Delivery"), header.Get("X-Forgejo-Delivery"))
	if !strings.HasPrefix(event, "issue") && !strings.HasPrefix(event, "pull_request") {
		return forge.Hook{Delivery: delivery}, true, nil
	}
	hook, err := readHook(payload)
	if err != nil {
		return forge.Hook{}, true, fmt.Errorf("read the %.40s delivery: %w", event, err)
	}
	hook.Delivery = delivery
	return hook, true, nil
}

func readHook(payload []byte) (forge.Hook, error) {
	var p hookPayload
	if err := json.Unmarshal(payload, &p); err != nil {
		return forge.Hook{}, err
	}
	// The page's path may start with the folder that the forge is served from.
	page, err := url.Parse(p.Repository.URL)
	if err != nil {
		return forge.Hook{}, err
	}
	number := cmp.Or(p.Pull.Number, p.Issue.Number)
	ref, err := forge.ParseRef(page.Scheme+"://"+page.Host+"/"+p.Repository.FullName, "")
	if err != nil {
		return forge.Hook{}, err
	}
	if number < 1 {
		return forge.Hook{}, errors.New("it names no pull request or issue")
	}
	hook := forge.Hook{Kind: forge.HookChanged, Repos: []forge.Repo{ref.Repo}, Number: number, IsPull: p.IsPull || p.Pull.Number != 0}
	readied := hook.IsPull && !p.Pull.Draft && draftTitle.MatchString(p.Changes.Title.From)
	switch {
	case p.Action == "opened", p.Action == "reopened", p.Action == "edited" && readied:
		hook.Kind = forge.HookOpened
	case p.Action == "synchronized":
		hook.Kind = forge.HookPushed
	case p.Action == "reviewed":
		hook.Kind = forge.HookReviewed
	case p.Action == "created" && p.Comment != nil:
		hook.Kind, hook.Comment = forge.HookComment, commentOf(p.Comment)
	}
	return hook, nil
}
