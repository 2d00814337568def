package nemoclaw_test

import (
	"context"
	"testing"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/nemoclaw"
)

func TestASecondMachineRepeatsNothing(t *testing.T) {
	ctx, now := t.Context(), func() time.Time { return time.Unix(1_800_000_000, 0) }
	host := demo.Sample(now)
	ref := host.Repo().Item(412)
	overview, err := host.Overview(ctx, ref.Repo)
	wantErr(t, err, nil)
	before, err := host.Detail(ctx, ref)
	wantErr(t, err, nil)
	facts := nemoclaw.Facts{Settings: config.Defaults(), Detail: before, Capabilities: host.Capabilities(), Viewer: overview.Viewer}
	posts := append(triage(), review(finding("f1", 0)), description("words", "A title"))

	// Both machines make their draft from the same old facts.
	for machine, want := range []int{len(posts), 0} {
		gate := nemoclaw.New(nemoclaw.Deps{
			Store:   cache.Memory(),
			Forge:   func(forge.Repo) (forge.Reader, forge.Writer, error) { return host, host, nil },
			Policy:  func(context.Context, forge.Repo) (config.Settings, error) { return facts.Settings, nil },
			Trusted: func(context.Context, forge.Repo) (string, []string, error) { return overview.Viewer, nil, nil },
			Secrets: func() []string { return nil },
			Now:     now,
		})
		d, err := gate.Save(ctx, gate.Preview(nemoclaw.Proposal{Ref: ref, Tool: "triage", HeadSHA: before.Pull.HeadSHA, Posts: posts}, facts))
		wantErr(t, err, nil)
		receipt, err := gate.Send(ctx, nemoclaw.Approval{ID: d.ID, Hash: d.Hash})
		if err != nil || receipt.Sent() != want {
			t.Errorf("machine %d sent %d posts, want %d: %v", machine, receipt.Sent(), want, err)
		}
	}
}
