package forgetest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

func (s *suite) checkDiff(t *testing.T) {
	patches := try(s.Reader.Diff(t.Context(), s.Repo, s.pull)).in(t)
	var files []forge.FileChange
	lines := 0
	for _, p := range patches {
		holds(t, p.Text == "" || strings.HasPrefix(p.Text, "@@"), "the patch of %s starts with %.20q", p.Path, p.Text)
		// A listing need not say where a renamed file came from.
		p.OldPath = find(t, "listed file "+p.Path, s.pull.Files, func(f forge.FileChange) bool { return f.Path == p.Path }).OldPath
		files, lines = append(files, p.FileChange), lines+p.Additions+p.Deletions
	}
	same(t, "the diff's files, against the listing", files, s.pull.Files)
	same(t, "changed lines", lines, s.pull.Lines())

	compared := try(s.Reader.Compare(t.Context(), s.Repo, s.pull.BaseSHA, s.pull.HeadSHA)).in(t)
	want, _ := diff.Quote(diff.Parse(patches), s.added)
	got, _ := diff.Quote(diff.Parse(compared), s.added)
	same(t, "added lines when base and head are compared", got, want)

	file := try(s.Reader.Files(t.Context(), s.Repo, s.pull.HeadSHA, []string{s.added.Path})).in(t)[s.added.Path]
	if all := strings.Split(file.Text, "\n"); len(all) >= s.added.Line {
		got = strings.Join(all[s.added.StartLine-1:s.added.Line], "\n")
	} else {
		got = ""
	}
	same(t, "added lines in the file at the head", got, want)
}

func (s *suite) checkFiles(t *testing.T) {
	head := try(s.Reader.Head(t.Context(), s.Repo)).in(t)
	tree := try(s.Reader.Tree(t.Context(), s.Repo, head)).in(t)
	holds(t, slices.Contains(tree, s.added.Path), "the tree lacks %s", s.added.Path)

	nested := find(t, "file in a folder", tree, func(path string) bool { return strings.Contains(path, "/") })
	folder, _, _ := strings.Cut(nested, "/")
	holds(t, !slices.Contains(tree, folder), "the tree lists the folder %s", folder)

	paths := []string{s.added.Path, "no such/file#?.md", folder}
	files := try(s.Reader.Files(t.Context(), s.Repo, "", paths)).in(t)
	file := files[s.added.Path]
	holds(t, len(files) == 1 && file.Text != "" && file.BlobSHA != "", "got %d files, with the blob %q", len(files), file.BlobSHA)
	same(t, "files at the head", try(s.Reader.Files(t.Context(), s.Repo, head, paths)).in(t), files)
}

func (s *suite) checkCommits(t *testing.T) {
	paths := []string{s.added.Path}
	if other := s.merged(t).Files[0].Path; other != s.added.Path {
		paths = append(paths, other)
	}
	commits := try(s.Reader.Commits(t.Context(), s.Repo, append(paths, "no-such-file"), time.Time{}, 2)).in(t)
	counts, seen := map[string]int{}, map[string]bool{}
	for i, c := range commits {
		holds(t, !seen[c.SHA] && c.Author.Login != "" && len(c.Paths) > 0, "a commit comes twice or lacks something: %+v", c)
		holds(t, i == 0 || !c.At.After(commits[i-1].At), "commit %s is out of order", c.SHA)
		seen[c.SHA] = true
		for _, path := range c.Paths {
			counts[path]++
			holds(t, slices.Contains(paths, path), "commit %s names %s", c.SHA, path)
		}
	}
	if n := counts[s.added.Path]; n != 1 && n != 2 {
		t.Fatalf("got %d commits to %s, want 1 or 2", n, s.added.Path)
	}
	later := try(s.Reader.Commits(t.Context(), s.Repo, paths, commits[0].At.Add(365*24*time.Hour), 2)).in(t)
	same(t, "commits a year after the last", later, nil)
}
