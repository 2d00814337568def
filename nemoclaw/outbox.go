package nemoclaw

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

// deliver makes the writes one by one. One that fails does not stop the others,
// unless they would fail for the same reason.
func (s *sending) deliver(ctx context.Context) error {
	var (
		errs    []error
		refused error
		settled bool
	)
	for i, p := range s.draft.Posts {
		now := s.fresh.Posts[i]
		if !p.Pending() {
			now = p
		}
		switch {
		case p.Progress == Sent:
			settled = true
		case !now.Allowed:
			refused = fmt.Errorf("the %s was %w: %s", p.Kind, ErrRefused, now.Reason)
			if p.Pending() {
				errs = append(errs, refused)
			}
			errs = append(errs, s.save(ctx, s.gate.entry(s.draft, now, s.approval.By, OutcomeRefused)))
		case now.Unchanged:
			settled = true
			s.results = append(s.results, s.gate.entry(s.draft, now, s.approval.By, OutcomeUnchanged))
		default:
			// A lost answer brings a new look at the forge, which may show new changes.
			if err := s.checkCurrent(ctx); err != nil {
				return errors.Join(append(errs, err)...)
			}
			settled = true
			err := s.post(ctx, i)
			if errs = append(errs, err); ctx.Err() != nil || blocksAll(err) {
				return errors.Join(append(errs, ctx.Err())...)
			}
		}
	}
	if err := errors.Join(errs...); err != nil || settled {
		return err
	}
	return refused
}

func blocksAll(err error) bool {
	var limit *forge.RateLimitError
	return errors.As(err, &limit) || errors.Is(err, forge.ErrSignIn) || errors.Is(err, forge.ErrUnreachable)
}

// post records the intent, makes one post's writes and records how they ended.
func (s *sending) post(ctx context.Context, i int) error {
	p := s.toWrite(i)
	if p.Kind == KindLabels && len(p.Add)+len(p.Remove) == 0 {
		return nil
	}
	s.draft.ApprovedBy = s.approval.By
	if err := s.advance(ctx, i, Sending); err != nil {
		return err
	}

	url, err := s.write(ctx, p)
	if errors.Is(err, forge.ErrUncertain) && s.look(ctx) == nil {
		if found, landed := s.landed(ctx, p); landed {
			url, err = found, nil
		}
	}
	if err == nil {
		return s.sent(ctx, i, p, url)
	}

	progress, verdict := Unsent, "could not send"
	if errors.Is(err, forge.ErrUncertain) || ctx.Err() != nil {
		progress, verdict = Sending, "got no answer to"
	}
	err = fmt.Errorf("%s the %s for %s: %w%s", verdict, p.Kind, s.draft.Ref, err, nextStep(p, err))
	p.Reason = s.gate.explain(err)
	return errors.Join(err, s.advance(ctx, i, progress, s.gate.entry(s.draft, p, s.approval.By, OutcomeFailed)))
}

// advance stores a post's progress in one write with the entries that tell of it
// and with what later drafts must know of it, so that a crash cannot part them.
func (s *sending) advance(ctx context.Context, i int, to Progress, entries ...Entry) error {
	p := &s.draft.Posts[i]
	memory, err := s.gate.memoryOp(context.WithoutCancel(ctx), s.draft.Ref, func(m *Memory) {
		delete(m.Unanswered, p.target())
		if to == Sending {
			m.Unanswered[p.target()] = s.gate.deps.Now()
		}
		if to == Sent && p.Edited {
			m.Sent[p.Origin] = p.Text
		}
		if to == Sent && p.Once {
			m.Once = append(m.Once, p.Key)
		}
	})
	if err != nil {
		return err
	}
	p.Progress, s.results = to, append(s.results, entries...)
	return s.gate.record(ctx, entries, memory, s.gate.drafts.PutOp(s.draft.key(), s.draft))
}

// toWrite returns the approved post, less what may not or need not be written now.
func (s *sending) toWrite(i int) Post {
	p, now := s.draft.Posts[i], s.fresh.Posts[i]
	p.CommentID = now.CommentID
	p.Add, p.Remove = common(p.Add, now.Add), common(p.Remove, now.Remove)
	if p.Kind == KindLabels {
		p.Reason = now.Reason
	}
	if p.RequestChanges && !s.approval.Previewed && !s.facts.Settings.Review.RequestChanges {
		p.RequestChanges = false
		p.note("nobody previewed it, so it only comments")
	}
	return p
}

func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return !containsFold(b, s) })
}

// nextStep returns advice to follow a failed write's error, if there is any.
func nextStep(p Post, err error) string {
	switch {
	case errors.Is(err, forge.ErrForbidden):
		return "; the token may be read-only, so sign in with write access and send it again"
	case errors.Is(err, forge.ErrUncertain):
		return "; sending it again looks for the post first"
	case errors.Is(err, forge.ErrRejected) && len(p.Comments) > 0:
		return "; if a finding's line is not in the diff, drop that finding and send it again"
	}
	return ""
}

func (s *sending) write(ctx context.Context, p Post) (url string, err error) {
	ref, head := s.draft.Ref, s.draft.HeadSHA
	itemURL := s.facts.Detail.Pull.URL
	switch p.Kind {
	case KindComment:
		if p.CommentID != 0 {
			return s.writer.EditComment(ctx, ref, p.CommentID, p.Body)
		}
		return s.writer.Comment(ctx, ref, p.Body)
	case KindReply:
		return s.writer.Reply(ctx, ref, p.ReplyTo, p.Body)
	case KindLabels:
		return itemURL, s.writeLabels(ctx, p)
	case KindReview:
		return s.writer.Review(ctx, ref, forge.NewReview{SHA: head, Body: p.Body, RequestChanges: p.RequestChanges, Comments: p.Comments})
	case KindCheck:
		return itemURL, s.writer.Check(ctx, ref.Repo, forge.NewCheck{SHA: head, Title: p.Title, Summary: p.Body})
	case KindDescription:
		return itemURL, s.writer.Describe(ctx, ref, p.Title, p.Body)
	case KindCommit:
		p.Commit.Message = p.Body
		return s.writer.CommitFile(ctx, ref.Repo, p.Commit)
	default:
		return "", fmt.Errorf("%w: there is no write of the kind %q", ErrRefused, p.Kind)
	}
}

// writeLabels adds before it removes, so that a failure never leaves the item without a level.
func (s *sending) writeLabels(ctx context.Context, p Post) error {
	if len(p.Add) > 0 {
		if err := s.writer.AddLabels(ctx, s.draft.Ref, p.Add); err != nil {
			return err
		}
	}
	for _, label := range p.Remove {
		err := s.writer.RemoveLabel(ctx, s.draft.Ref, label)
		applied := err == nil || (errors.Is(err, forge.ErrUncertain) && s.look(ctx) == nil && !s.hasLabel(label))
		if !applied {
			return err
		}
		if strings.HasSuffix(s.facts.Viewer, "[bot]") {
			continue
		}
		err = s.gate.remember(context.WithoutCancel(ctx), s.draft.Ref, func(m *Memory) { m.Removed[strings.ToLower(label)]++ })
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sending) hasLabel(label string) bool { return containsFold(s.facts.Detail.Pull.Labels, label) }

func (s *sending) sent(ctx context.Context, i int, p Post, url string) error {
	entry := s.gate.entry(s.draft, p, s.approval.By, OutcomeSent)
	entry.URL = url
	return s.advance(ctx, i, Sent, entry)
}
