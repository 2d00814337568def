package github

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"time"

	"gh-prgenie/internal/forge"
)

const (
	policyBlob   = `{"object":{"oid":"b1","text":"dry_run: true"}}`
	noRepository = `{"type":"NOT_FOUND","path":["p0"],"message":"Could not resolve to a Repository"}`
)

type fileRead struct {
	text string
	err  error
}

// readSideBySide reads one file of each of two repositories, of which the first opens the pool.
func readSideBySide(t *testing.T, c *Client) (owners, own fileRead) {
	ctx := forge.SideBySide(t.Context())
	read := func(repo forge.Repo) fileRead {
		files, err := c.Files(ctx, repo, "", []string{"prgenie.yml"})
		return fileRead{files["prgenie.yml"].Text, err}
	}
	pooled := func() int {
		c.user.mu.Lock()
		defer c.user.mu.Unlock()
		return len(c.user.pools[forge.Shared(ctx)].parts)
	}
	var second sync.WaitGroup
	c.sleep = func(_ context.Context, d time.Duration) error {
		if d == poolWindow {
			second.Go(func() { own = read(repo) })
			for pooled() < 2 {
				runtime.Gosched()
			}
		}
		return nil
	}
	owners = read(forge.Repo{Owner: repo.Owner, Name: ".github"})
	second.Wait()
	return owners, own
}

func TestPooledReadsKeepTheirOwnAnswers(t *testing.T) {
	c, _ := serve(t, data(`p1:repository(owner:"acme",name:"widgets")`, "null", policyBlob).withErrors(noRepository))
	owners, own := readSideBySide(t, c)
	if !errors.Is(owners.err, forge.ErrNotFound) || own != (fileRead{text: "dry_run: true"}) {
		t.Errorf("read %v and %v, want the first not found and the second whole", owners, own)
	}
}

func TestRefusedPoolIsAskedAgainApart(t *testing.T) {
	for name, refusal := range map[string]scripted{
		"too heavy": {status: http.StatusGatewayTimeout},
		"no data":   {body: `{"errors":[{"type":"FORBIDDEN","message":"no"}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := serve(t, refusal, data("!p1:", policyBlob), data("!p1:", policyBlob))
			if owners, own := readSideBySide(t, c); owners != own || own != (fileRead{text: "dry_run: true"}) {
				t.Errorf("read %v and %v, want both whole", owners, own)
			}
		})
	}
}

func TestOutageFailsAPoolOnce(t *testing.T) {
	down := scripted{status: http.StatusServiceUnavailable}
	c, _ := serve(t, down, down, down)
	if owners, own := readSideBySide(t, c); !errors.Is(owners.err, forge.ErrUnreachable) || !errors.Is(own.err, forge.ErrUnreachable) {
		t.Errorf("failed with %v and %v, want both unreachable", owners.err, own.err)
	}
}

func TestReadAloneInAPool(t *testing.T) {
	c, _ := serve(t, data("prgenie.yml", policyBlob))
	files := must(c.Files(forge.SideBySide(t.Context()), repo, "", []string{"prgenie.yml"}))(t)
	equal(t, "text", files["prgenie.yml"].Text, "dry_run: true")
	equal(t, "open pools", len(c.user.pools), 0)
}
