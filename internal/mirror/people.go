package mirror

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"gh-prgenie/internal/codeowners"
	"gh-prgenie/internal/forge"
)

// peopleFiles are the files of the default branch that name people.
type peopleFiles struct {
	CodeOwners string `json:"code_owners"`
	Vouched    string `json:"vouched"`
	// OwnersRegexps is the dialect of CodeOwners.
	OwnersRegexps bool `json:"owners_regexps,omitempty"`
}

func (f peopleFiles) codeOwners() codeowners.Source {
	return codeowners.Source{Text: f.CodeOwners, Regexps: f.OwnersRegexps}
}

func fetchPeopleFiles(ctx context.Context, reader forge.Reader, repo forge.Repo, head string) (peopleFiles, error) {
	if head == "" { // a repository without commits
		return peopleFiles{}, nil
	}
	var owners, vouched []string
	for _, dir := range slices.Concat(reader.Capabilities().ConfigDirs, []string{"", "docs"}) {
		owners, vouched = append(owners, path.Join(dir, "CODEOWNERS")), append(vouched, path.Join(dir, "VOUCHED.td"))
	}
	files, err := reader.Files(ctx, repo, head, slices.Concat(owners, vouched))
	if err != nil {
		return peopleFiles{}, fmt.Errorf("read CODEOWNERS and VOUCHED.td: %w", err)
	}
	first := func(paths []string) string {
		for _, p := range paths {
			if file, ok := files[p]; ok {
				return file.Text
			}
		}
		return ""
	}
	return peopleFiles{CodeOwners: first(owners), Vouched: first(vouched), OwnersRegexps: reader.Capabilities().OwnersRegexps}, nil
}

// owners returns the accounts that CODEOWNERS names, without teams and addresses.
func (f peopleFiles) owners() []string { return distinct(codeowners.Parse(f.codeOwners()).Users()) }

func withMergers(logins []string, pulls []forge.Pull) []string {
	for _, pull := range pulls {
		if pull.MergedBy.IsPerson() {
			logins = append(logins, pull.MergedBy.Login)
		}
	}
	return distinct(logins)
}

func (l ledger) maintainers() []string {
	if len(l.Overview.Writers) > 0 {
		return distinct(slices.Clone(l.Overview.Writers))
	}
	// Mergers come first, as the forge spells their logins right and CODEOWNERS may not.
	logins := slices.Concat(l.Mergers, l.Owners)
	if l.Overview.CanWrite && !strings.HasSuffix(l.Overview.Viewer, "[bot]") {
		logins = append(logins, l.Overview.Viewer)
	}
	return distinct(logins)
}

// distinct sorts logins in place and keeps the first spelling of each.
func distinct(logins []string) []string {
	slices.SortStableFunc(logins, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(logins, strings.EqualFold)
}

// fetchRepo returns the default branch's commit, and the overview if that is wanted.
func fetchRepo(ctx context.Context, reader forge.Reader, repo forge.Repo, withOverview bool) (overview forge.Overview, head string, err error) {
	if withOverview {
		if overview, err = reader.Overview(ctx, repo); err != nil {
			return forge.Overview{}, "", err
		}
	}
	if head, overview.Head = overview.Head, ""; head == "" {
		head, err = reader.Head(ctx, repo)
	}
	return overview, head, err
}

// refreshRepo brings in the head, the files that follow it and, if asked, the overview.
func (j *job) refreshRepo(ctx context.Context, withOverview bool) error {
	overview, head, err := fetchRepo(ctx, j.reader, j.repo, withOverview)
	if err != nil {
		return err
	}
	moved := head != j.before.Head
	if !moved && !withOverview {
		return nil
	}
	var files peopleFiles
	if moved {
		if files, err = fetchPeopleFiles(ctx, j.reader, j.repo, head); err != nil {
			return err
		}
	}
	return j.save(ctx, StageRepository, 1, func(ctx context.Context, l *ledger) (bool, error) {
		changed := moved
		if withOverview {
			changed = changed || !same(l.Overview, overview)
			l.Overview, l.OverviewAt = overview, j.start
		}
		if !moved {
			return changed, nil
		}
		l.Head, l.HeadMovedAt, l.Owners = head, j.start, files.owners()
		j.report.HeadMoved = true
		return true, j.people.Put(ctx, j.repo.Key(), files)
	})
}
