package demo_test

import (
	"errors"
	"testing"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

// opened returns a forge with one pull request, which changes line 2 of a.txt.
func opened() (*demo.Forge, forge.Ref) {
	f := demo.New(demo.SampleRepo(), "maintainer", now)
	f.As("maintainer").Commit("Start", demo.Files{"a.txt": "one\ntwo\n", "b.txt": "moved\n", "c.txt": "gone\n"})
	return f, f.Repo().Item(f.As("author").OpenPull(demo.NewPull{Title: "Change", Files: demo.Files{"a.txt": "one\n2\n"}}))
}

func detail(t *testing.T, f *demo.Forge, ref forge.Ref) forge.Detail {
	t.Helper()
	d, err := f.Detail(t.Context(), ref)
	must(t, err)
	return d
}

func onLine(line int) forge.InlineComment {
	return forge.InlineComment{Path: "a.txt", Line: line, Side: forge.Right, Body: "Why?"}
}

func TestDiffTellsWhatHappenedToEachFile(t *testing.T) {
	f, ref := opened()
	f.As("author").Push(ref.Number, demo.Files{"b.txt": demo.Removed, "d.txt": "moved\n", "c.txt": demo.Removed, "e.png": "\x00"})
	patches, err := f.Diff(t.Context(), ref.Repo, forge.Pull{Number: ref.Number})
	must(t, err)
	same(t, patches, []forge.Patch{
		{Path: "a.txt", Status: forge.Modified, Additions: 1, Deletions: 1, Text: "@@ -1,2 +1,2 @@\n one\n-two\n+2\n"},
		{Path: "c.txt", Status: forge.Deleted, Deletions: 1, Text: "@@ -1,1 +0,0 @@\n-gone\n"},
		{Path: "d.txt", OldPath: "b.txt", Status: forge.Renamed},
		{Path: "e.png", Status: forge.Added, Binary: true},
	})
}

func TestAForcePushEndsAConflictAndOutdatesAThread(t *testing.T) {
	f, ref := opened()
	f.As("maintainer").Review(ref.Number, forge.VerdictChanges, "", onLine(2))
	f.As("maintainer").Commit("Clash", demo.Files{"a.txt": "one\nII\n"})
	f.SetCheck(ref.Number, forge.Check{Name: "tests", State: forge.CheckFailed})
	same(t, detail(t, f, ref).Pull.Mergeable, forge.MergeConflict)

	sha := f.As("author").ForcePush(ref.Number, demo.Files{"a.txt": "one\n2!\n"})
	d := detail(t, f, ref)
	same(t, d.Pull.Health, forge.Health{Mergeable: forge.MergeClean})
	same(t, d.Pull.HeadSHA, sha)
	same(t, d.Threads[0].Outdated, true)
	same(t, d.Pull.Events[len(d.Pull.Events)-1].Kind, forge.ForcePushed)
}

func TestRefusedWritesLeaveNothing(t *testing.T) {
	f, ref := opened()
	_, err := f.Review(t.Context(), ref, forge.NewReview{Body: "text", Comments: []forge.InlineComment{onLine(2), onLine(9)}})
	same(t, errors.Is(err, forge.ErrRejected), true)
	f.SetRole("maintainer", false)
	same(t, errors.Is(f.AddLabels(t.Context(), ref, []string{"bug"}), forge.ErrForbidden), true)
	same(t, f.Writes(), nil)
	same(t, detail(t, f, ref).Threads, nil)
}

func TestFaults(t *testing.T) {
	f, ref := opened()
	f.Fail(demo.Fault{Method: "Comment", Err: forge.ErrUncertain, Applied: true})
	f.Fail(demo.Fault{Method: "Head", Err: forge.ErrUnreachable, Always: true})
	for _, want := range []error{forge.ErrUncertain, nil} {
		_, err := f.Comment(t.Context(), ref, "text")
		same(t, errors.Is(err, want), true)
		_, err = f.Head(t.Context(), ref.Repo)
		same(t, errors.Is(err, forge.ErrUnreachable), true)
	}
	f.Mend()
	same(t, len(detail(t, f, ref).Comments), 2)
	same(t, f.Reads(), []string{"Head", "Head", "Detail"})
	same(t, f.Writes()[0], demo.Write{Method: "Comment", Number: ref.Number, Body: "text"})
}
