package cmd

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

const addressHelp = `A DRAFT is its id, a pull request's or issue's URL, or a number. A REPO before
numbers says whose they are. Where an item has several drafts, --tool chooses.`

// address names a draft: by its id, or else by its item.
type address struct {
	id  string
	ref forge.Ref
}

// addresses reads arguments as addressHelp describes them.
func (c *cli) addresses(ctx context.Context, args []string) ([]address, error) {
	var (
		all  []address
		repo []string
	)
	isID := regexp.MustCompile(`^[0-9a-f]{10}$`)
	for _, arg := range args {
		if isID.MatchString(arg) {
			all = append(all, address{id: arg})
			continue
		}
		item := slices.Concat(repo, []string{arg})
		if strings.Contains(arg, "/") {
			if ref, err := c.parseRef(arg); err == nil && ref.Number == 0 {
				repo = []string{arg}
				continue
			}
			item = []string{arg}
		}
		ref, err := c.item(ctx, item)
		if err != nil {
			return nil, err
		}
		all = append(all, address{ref: ref})
	}
	if len(all) == 0 {
		return nil, errors.New(`name a draft by its id or number: "gh prgenie drafts" lists them`)
	}
	return all, nil
}

// findDraft returns the draft at an address. Tool may be empty where the item has one draft.
func findDraft(ctx context.Context, d desk, at address, tool string) (nemoclaw.Draft, error) {
	const hint = `"gh prgenie drafts" lists those that wait`
	if at.id != "" {
		draft, err := d.Draft(ctx, at.id)
		if errors.Is(err, nemoclaw.ErrNoDraft) {
			err = fmt.Errorf("%w as %s: %s", nemoclaw.ErrNoDraft, at.id, hint)
		}
		return draft, err
	}
	drafts, err := d.Drafts(ctx, at.ref.Repo)
	if err != nil {
		return nemoclaw.Draft{}, err
	}
	tool = strings.TrimSuffix(tool, "-pr") // the command is triage-pr
	drafts = slices.DeleteFunc(drafts, func(d nemoclaw.Draft) bool { return d.Ref.Number != at.ref.Number || tool != "" && d.Tool != tool })
	switch len(drafts) {
	case 0:
		return nemoclaw.Draft{}, fmt.Errorf("%w for %s: %s", nemoclaw.ErrNoDraft, at.ref, hint)
	case 1:
		return drafts[0], nil
	}
	tools := make([]string, len(drafts))
	for i, draft := range drafts {
		tools[i] = draft.Tool
	}
	return nemoclaw.Draft{}, fmt.Errorf("%s has several drafts: choose with --tool from %s", at.ref, strings.Join(tools, ", "))
}

// eachDraft calls do for each draft that args name. One failure does not stop the others.
func (c *cli) eachDraft(ctx context.Context, d desk, args []string, tool string, do func(nemoclaw.Draft) error) error {
	all, failures := c.addresses(ctx, args)
	for _, at := range all {
		if ctx.Err() != nil {
			return errors.Join(failures, errCancelled)
		}
		draft, err := findDraft(ctx, d, at, tool)
		if err == nil {
			err = do(draft)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
