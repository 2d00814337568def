package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/agents/ask"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/nemoclaw"
)

// ask answers a question, and proposes the answer as a comment or as a reply in the thread that asked.
func (r *run) ask(ctx context.Context) ([]nemoclaw.Post, error) {
	q := ask.Question{Text: strings.TrimSpace(r.Question.Text), Lines: r.Question.Lines, Stream: r.Question.Stream}
	if err := q.Validate(); err != nil {
		return nil, err
	}
	defer r.step(string(Ask))()
	r.Incremental = false
	b, _, err := r.brief(ctx)
	if err != nil {
		return nil, err
	}
	post := nemoclaw.Post{Kind: nemoclaw.KindComment, Key: r.questionKey()}
	thread, at := r.askingThread()
	switch {
	case at >= 0:
		post.Kind, post.ReplyTo = nemoclaw.KindReply, thread.Comments[0].ID
		q.Lines, q.History = forge.Anchor{Path: thread.Path}, turns(thread.Comments[:at])
		if code, shown := diff.Quote(b.Files, thread.Anchor); shown && !thread.Outdated {
			q.Lines, q.Code = thread.Anchor, code
		}
	case q.Lines.Path != "":
		if q.Code, err = r.codeAt(ctx, b.Files, q.Lines); err != nil {
			return nil, err
		}
	}
	result, err := ask.Run(ctx, r.model, b, q)
	if err != nil {
		return nil, err
	}
	r.result.Answer, r.result.Coverage = result.Answer, result.Coverage
	post.Text = r.withFooter(ask.Comment(q, result, at >= 0 && r.reader.Capabilities().Replies), "ask")
	return []nemoclaw.Post{post}, nil
}

// questionKey gives each question a post of its own, and the same question the same post.
func (r *run) questionKey() string {
	if id := r.Question.CommentID; id != 0 {
		return fmt.Sprintf("ask-%d", id)
	}
	return fmt.Sprintf("ask-%.8x", sha256.Sum256([]byte(diff.Place(r.Question.Lines)+"\n"+r.Question.Text)))
}

// askingThread returns the review thread that holds the question, and its place there or -1.
func (r *run) askingThread() (forge.Thread, int) {
	for _, thread := range r.detail.Threads {
		if at := slices.IndexFunc(thread.Comments, func(c forge.Comment) bool { return c.ID == r.Question.CommentID }); at >= 0 {
			return thread, at
		}
	}
	return forge.Thread{}, -1
}

func turns(comments []forge.Comment) []ask.Turn {
	history := make([]ask.Turn, len(comments))
	for i, c := range comments {
		history[i] = ask.Turn{Author: c.Author.Login, Text: strings.Replace(marker.Strip(c.Body), nemoclaw.Disclosure, "", 1)}
	}
	return history
}

// codeAt returns lines of a changed file: from the diff if it shows them all, else from the head commit.
func (r *run) codeAt(ctx context.Context, files []diff.File, at forge.Anchor) (string, error) {
	if !slices.ContainsFunc(files, func(f diff.File) bool { return f.Path == at.Path }) {
		return "", fmt.Errorf("%s is not among the changed files: give its path from the repository's root", at.Path)
	}
	if at.Side = cmp.Or(at.Side, forge.Right); at.StartLine == at.Line {
		at.StartLine = 0
	}
	if code, shown := diff.Quote(files, at); shown || at.Line == 0 {
		return code, nil
	}
	if r.Local != nil || at.Side == forge.Left {
		return "", fmt.Errorf("%s is not in the diff: choose lines of one hunk", diff.Place(at))
	}
	read, err := r.reader.Files(ctx, r.Ref.Repo, r.detail.Pull.HeadSHA, []string{at.Path})
	if err != nil {
		return "", fmt.Errorf("read %s: %w", at.Path, err)
	}
	lines, first := slices.Collect(strings.Lines(read[at.Path].Text)), cmp.Or(at.StartLine, at.Line)
	if first < 1 || first > at.Line || at.Line > len(lines) {
		return "", fmt.Errorf("%s has no lines %d to %d: choose from its %d", at.Path, first, at.Line, len(lines))
	}
	return strings.Join(lines[first-1:at.Line], ""), nil
}
