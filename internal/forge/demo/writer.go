package demo

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"gh-prgenie/internal/forge"
)

// maxBody is GitHub's limit on a post, in characters.
const maxBody = 65536

var _ forge.Writer = (*Forge)(nil)

// write runs apply as the viewer, unless the call is to fail, and records it if it took effect.
func (f *Forge) write(ctx context.Context, repo forge.Repo, w Write, apply func(act) (string, error)) (string, error) {
	defer f.lock()()
	after, err := f.admit(ctx, w.Method, repo)
	if err != nil {
		return "", err
	}
	url, err := apply(f.actNow(f.viewer))
	if err != nil {
		return "", err
	}
	if f.writes = append(f.writes, w); after != nil {
		return "", after
	}
	return url, nil
}

// writeOn is write for an item.
func (f *Forge) writeOn(ctx context.Context, ref forge.Ref, method, body string, apply func(*item, act) (string, error)) (string, error) {
	return f.write(ctx, ref.Repo, Write{Method: method, Number: ref.Number, Body: body}, func(by act) (string, error) {
		it, err := f.find(ref.Number)
		if err != nil {
			return "", err
		}
		if utf8.RuneCountInString(body) > maxBody {
			return "", fmt.Errorf("%w: the text is over %d characters", forge.ErrRejected, maxBody)
		}
		return apply(it, by)
	})
}

// needWrite refuses a viewer without write permission, unless the thing is their own.
func (f *Forge) needWrite(own bool) error {
	if own || f.writers[f.viewer] {
		return nil
	}
	return fmt.Errorf("%w: %s may not write to %s", forge.ErrForbidden, f.viewer, f.repo)
}

func needText(body string) error {
	if strings.TrimSpace(body) == "" {
		return fmt.Errorf("%w: the text is empty", forge.ErrRejected)
	}
	return nil
}

// Comment implements [forge.Writer].
func (f *Forge) Comment(ctx context.Context, ref forge.Ref, body string) (string, error) {
	return f.writeOn(ctx, ref, "Comment", body, func(it *item, by act) (string, error) {
		if err := needText(body); err != nil {
			return "", err
		}
		return f.addComment(it, by, body).URL, nil
	})
}

// EditComment implements [forge.Writer].
func (f *Forge) EditComment(ctx context.Context, ref forge.Ref, id int64, body string) (string, error) {
	return f.writeOn(ctx, ref, "EditComment", body, func(it *item, by act) (string, error) {
		comment, err := it.comment(id, false)
		if err != nil {
			return "", err
		}
		if err := cmp.Or(f.needWrite(comment.Author == by.actor), needText(body)); err != nil {
			return "", err
		}
		comment.Body, comment.Edited = body, true
		it.touch(by)
		return comment.URL, nil
	})
}

// Reply implements [forge.Writer].
func (f *Forge) Reply(ctx context.Context, ref forge.Ref, id int64, body string) (string, error) {
	return f.writeOn(ctx, ref, "Reply", body, func(it *item, by act) (string, error) {
		if !f.capabilities.Replies {
			return "", fmt.Errorf("%w: a review thread cannot be answered in place", forge.ErrRejected)
		}
		if err := needText(body); err != nil {
			return "", err
		}
		reply, err := f.addReply(it, by, id, body)
		return reply.URL, err
	})
}

// Acknowledge implements [forge.Writer].
func (f *Forge) Acknowledge(ctx context.Context, ref forge.Ref, id int64, inline bool) error {
	_, err := f.writeOn(ctx, ref, "Acknowledge", "", func(it *item, _ act) (string, error) {
		_, err := it.comment(id, inline)
		return "", err
	})
	return err
}

// AddLabels implements [forge.Writer].
func (f *Forge) AddLabels(ctx context.Context, ref forge.Ref, labels []string) error {
	return f.setLabels(ctx, ref, "AddLabels", labels, true)
}

// RemoveLabel implements [forge.Writer].
func (f *Forge) RemoveLabel(ctx context.Context, ref forge.Ref, label string) error {
	return f.setLabels(ctx, ref, "RemoveLabel", []string{label}, false)
}

func (f *Forge) setLabels(ctx context.Context, ref forge.Ref, method string, labels []string, added bool) error {
	_, err := f.writeOn(ctx, ref, method, strings.Join(labels, ","), func(it *item, by act) (string, error) {
		if err := f.needWrite(false); err != nil {
			return "", err
		}
		for _, label := range labels {
			it.setLabel(by, label, added)
		}
		return "", nil
	})
	return err
}

// Review implements [forge.Writer].
func (f *Forge) Review(ctx context.Context, ref forge.Ref, review forge.NewReview) (string, error) {
	return f.writeOn(ctx, ref, "Review", review.Body, func(it *item, by act) (string, error) {
		if _, err := f.findPull(ref.Number); err != nil {
			return "", err
		}
		verdict := forge.VerdictComment
		if review.RequestChanges {
			verdict = forge.VerdictChanges
		}
		if review.RequestChanges && it.Author == by.actor {
			return "", fmt.Errorf("%w: nobody can request changes on their own pull request", forge.ErrRejected)
		}
		added, err := f.addReview(it, by, verdict, review)
		return added.URL, err
	})
}

// Check implements [forge.Writer].
func (f *Forge) Check(ctx context.Context, repo forge.Repo, check forge.NewCheck) error {
	_, err := f.write(ctx, repo, Write{Method: "Check", Body: check.Title}, func(act) (string, error) {
		if err := f.needWrite(false); err != nil {
			return "", err
		}
		c := f.commits[check.SHA]
		if c == nil {
			return "", fmt.Errorf("%w: there is no commit %s", forge.ErrRejected, check.SHA)
		}
		c.setCheck(forge.Check{Name: forge.CheckName, State: forge.CheckPassed, Title: check.Title})
		return "", nil
	})
	return err
}

// Describe implements [forge.Writer].
func (f *Forge) Describe(ctx context.Context, ref forge.Ref, title, body string) error {
	_, err := f.writeOn(ctx, ref, "Describe", body, func(it *item, by act) (string, error) {
		_, notPull := f.findPull(ref.Number)
		if err := cmp.Or(notPull, f.needWrite(it.Author == by.actor)); err != nil {
			return "", err
		}
		it.Title, it.Body = cmp.Or(title, it.Title), body
		it.touch(by)
		return "", nil
	})
	return err
}

// CommitFile implements [forge.Writer].
func (f *Forge) CommitFile(ctx context.Context, repo forge.Repo, c forge.NewCommit) (string, error) {
	return f.write(ctx, repo, Write{Method: "CommitFile", Body: c.Content}, func(by act) (string, error) {
		if err := f.needWrite(false); err != nil {
			return "", err
		}
		if c.Branch == "" {
			return "", fmt.Errorf("%w: the commit names no branch", forge.ErrRejected)
		}
		pulls := f.newestFirst(func(it *item) bool { return it.HeadRef == c.Branch })
		parent := f.branches[c.Branch]
		if parent == nil || len(pulls) > 0 && pulls[0].FromFork {
			return "", fmt.Errorf("branch %s: %w", c.Branch, forge.ErrNotFound)
		}
		current := ""
		if text, ok := parent.tree[c.Path]; ok {
			current = hash(text)
		}
		if c.BlobSHA != current {
			return "", fmt.Errorf("%w: %s has changed meanwhile", forge.ErrRejected, c.Path)
		}
		made := f.commit(parent, by, c.Message, Files{c.Path: c.Content})
		if f.branches[c.Branch] = made; len(pulls) > 0 {
			f.moveHead(pulls[0], by, forge.Pushed, made)
		}
		return f.url() + "/commit/" + made.SHA, nil
	})
}
