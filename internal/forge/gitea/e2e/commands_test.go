//go:build gitea

package e2e_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/gitea/giteatest"
)

func TestTheProduct(t *testing.T) {
	w := newWorld(t)
	d := w.newDesk(t)
	t.Run("Queue", d.ranksTheQueue)
	t.Run("Triage", d.postsAnApprovedTriage)
	t.Run("Review", d.reviewsOnTheRightLines)
	t.Run("Describe", d.describes)
	t.Run("Improve", d.suggests)
	t.Run("Changelog", d.commitsTheChangelog)
	t.Run("Policy", d.readsThePolicy)
	t.Run("CodeOwners", w.suggestsTheOwnersThatGiteaAsks)
	t.Run("Relay", w.relays)
}

// desk is a project with some history, and three pull requests that wait.
type desk struct {
	project
	retry, docs, risky int
}

func (w *world) newDesk(t *testing.T) desk {
	d := desk{project: w.newProject(t, "uploader", "risk: {escalate_on: [billing/]}\n")}
	merged := d.OpenPull(regular, "Add a guide", "", giteatest.Files{"docs/guide.md": "# Guide\n"})
	d.Review(owner, merged, sdk.ReviewStateApproved, "Thanks.")
	d.Merge(owner, merged)
	issue := d.OpenIssue(outsider, "Uploads fail on a poor line", "They should be tried again.")
	d.Comment(regular, issue, "Here too.")
	d.retry = d.OpenPull(writer, "Retry uploads", fmt.Sprintf("Fixes #%d", issue), giteatest.Files{retryPath: after})
	d.docs = d.OpenPull(regular, "Add questions", "", giteatest.Files{"docs/faq.md": "# Questions\n"})
	d.risky = d.OpenPull(outsider, "Charge less", "", giteatest.Files{"billing/price.go": "package billing\n"})
	return d
}

func (d desk) ranksTheQueue(t *testing.T) {
	type score struct {
		Level    string
		Escalate bool
	}
	type row struct {
		Number              int
		Author              string
		Trust, Risk, Demand score
		Reviewers           []struct{ Login string }
	}
	rows := decode[[]row](t, d.run(t, "queue", "--json"))
	var got []string
	for _, r := range rows {
		got = append(got, fmt.Sprintln(r.Number, r.Author, r.Trust.Level, r.Risk.Level, r.Risk.Escalate))
	}
	same(t, rows[0].Number, d.risky)
	same(t, slices.Sorted(slices.Values(got)), []string{"3 writer high low false\n", "4 regular medium low false\n", "5 outsider new high true\n"})
	retry := rows[slices.IndexFunc(rows, func(r row) bool { return r.Number == d.retry })]
	same(t, retry.Demand.Level, "low")
	same(t, retry.Reviewers, []struct{ Login string }{{owner}})
}

func (d desk) postsAnApprovedTriage(t *testing.T) {
	page := d.Pull(d.retry).HTMLURL
	if d.command(t, nil, "triage-pr", page).Run() == nil {
		t.Error("a triage that nobody approved ends in success")
	}
	type post struct{ Kind, Body string }
	preview := decode[struct{ Posts []post }](t, d.run(t, "triage-pr", page, "--dry-run", "--json"))
	same(t, len(d.posts(t, d.retry, "")), 0)

	d.run(t, "triage-pr", page, "--yes")
	// A store that knows nothing must find the post on the forge.
	must(t, d.command(t, []string{"PRGENIE_DATA_DIR=" + t.TempDir()}, "triage-pr", page, "--yes").Run())
	posts := d.posts(t, d.retry, "")
	same(t, len(posts), 1)
	same(t, post{"comment", posts[0].Body}, preview.Posts[0])
	holds(t, posts[0].Body, "Uploads are retried when they fail.")

	pull := d.Pull(d.retry)
	same(t, len(pull.Labels), 1)
	same(t, pull.Labels[0].Name, "risk:low")
	statuses, _, err := d.API(t, owner).Repositories.ListStatuses(t.Context(), owner, d.Name, pull.Head.Sha, sdk.ListStatusesOption{})
	must(t, err)
	same(t, len(statuses), 1)
	same(t, fmt.Sprint(statuses[0].Context, " ", statuses[0].State), forge.CheckName+" success")
}

func (d desk) reviewsOnTheRightLines(t *testing.T) {
	d.sendTwice(t, "review", d.retry)
	reviews := d.reviews(t, d.retry)
	same(t, len(reviews), 1)
	same(t, reviews[0].State, sdk.ReviewStateComment)
	comments, _, err := d.API(t, owner).PullRequests.ListPullReviewComments(t.Context(), owner, d.Name, int64(d.retry), reviews[0].ID)
	must(t, err)
	// Gitea takes any line number, but ends the hunk with the line that it found there.
	bodies := map[string]string{}
	for _, c := range comments {
		bodies[fmt.Sprintf("%s %d %d %s", c.Path, c.OldLineNum, c.LineNum, c.DiffHunk[strings.LastIndex(c.DiffHunk, "\n")+1:])] = c.Body
	}
	same(t, len(comments), 2)
	holds(t, bodies[retryPath+" 0 9 +\t}"], "This loop never ends", "```diff\n-\tfor put() != nil {")
	holds(t, bodies[retryPath+" 5 0 -\taudit(\"upload\")"], "audit log")
}

func (d desk) describes(t *testing.T) {
	was := d.Pull(d.retry)
	d.sendTwice(t, "describe", d.retry)
	is := d.Pull(d.retry)
	holds(t, is.Body, was.Body, "```mermaid", "Loops until the upload succeeds.", "AI-assisted")
	same(t, strings.Count(is.Body, "Retry a failed upload each second."), 1)
	same(t, []any{is.Title, is.State, len(is.Labels)}, []any{was.Title, was.State, len(was.Labels)})
}

func (d desk) suggests(t *testing.T) {
	d.sendTwice(t, "improve", d.retry)
	same(t, len(d.posts(t, d.retry, "ErrGaveUp")), 1)
}

func (d desk) commitsTheChangelog(t *testing.T) {
	was := d.Pull(d.retry).Head
	d.sendTwice(t, "update-changelog", d.retry, "--changelog.push=true")
	api := d.API(t, owner)
	branch, _, err := api.Repositories.GetSingleCommit(t.Context(), owner, d.Name, was.Ref)
	must(t, err)
	same(t, branch.Parents[0].SHA, was.Sha)
	text, _, err := api.Repositories.GetFile(t.Context(), owner, d.Name, branch.SHA, "CHANGELOG.md")
	must(t, err)
	same(t, string(text), strings.Replace(changelog, "- Upload", fmt.Sprintf("- Retry failed uploads. ([#%d](%s))\n- Upload", d.retry, d.Pull(d.retry).HTMLURL), 1))

	// A fork's branch is not ours to push to.
	d.sendTwice(t, "update-changelog", d.docs, "--changelog.push=true")
	same(t, len(d.posts(t, d.docs, "Retry failed uploads.")), 1)
}

func (d desk) readsThePolicy(t *testing.T) {
	repo := d.NewRepo(t, owner, "policies", nil)
	for _, dir := range []string{".github", ".forgejo", ".gitea"} {
		repo.Commit(owner, giteatest.Files{dir + "/prgenie.yml": "persona: {tone: as in " + dir + "}\n"})
		holds(t, string(d.run(t, "policy", "show", repo.Page(), "--json")), "as in "+dir+`"`)
	}
}

// sendTwice runs a tool again, which must change nothing.
func (d desk) sendTwice(t *testing.T, tool string, number int, flags ...string) {
	t.Helper()
	for range 2 {
		d.run(t, append([]string{tool, strconv.Itoa(number), "--yes"}, flags...)...)
	}
}

func (w *world) suggestsTheOwnersThatGiteaAsks(t *testing.T) {
	p := w.newProject(t, "owned", "")
	p.AddWriter(regular)
	p.Commit(owner, giteatest.Files{".gitea/CODEOWNERS": `.*\\.go @writer` + "\n!docs/.* @regular\n"})
	want := map[int][]string{}
	for path, owners := range map[string][]string{"net/a.go": {regular, writer}, "docs/a.go": {writer}, "docs/ago": nil} {
		number := p.OpenPull(owner, "Add "+path, "", giteatest.Files{path: "text\n"})
		var asked []string
		for _, user := range p.Pull(number).RequestedReviewers {
			asked = append(asked, user.UserName)
		}
		same(t, slices.Sorted(slices.Values(asked)), owners)
		want[number] = owners
	}
	type row struct {
		Number    int
		Reviewers []struct{ Login string }
	}
	got := map[int][]string{}
	for _, r := range decode[[]row](t, p.run(t, "queue", "--json")) {
		var suggested []string
		for _, reviewer := range r.Reviewers {
			suggested = append(suggested, reviewer.Login)
		}
		got[r.Number] = slices.Sorted(slices.Values(suggested))
	}
	same(t, got, want)
}
