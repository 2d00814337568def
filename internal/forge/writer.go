package forge

import "context"

// Writer makes every write that PRGenie can make. It has no way to merge,
// close, approve, assign or dismiss, and only package nemoclaw holds one.
//
// A write is never repeated here. When it cannot be known whether the forge
// applied it, the error wraps [ErrUncertain]. Methods that make a post return its URL.
type Writer interface {
	Comment(ctx context.Context, ref Ref, body string) (string, error)
	EditComment(ctx context.Context, ref Ref, id int64, body string) (string, error)
	// Reply answers the review thread that starts with the given comment.
	Reply(ctx context.Context, ref Ref, id int64, body string) (string, error)
	// Acknowledge puts an "eyes" reaction on a comment, inline or not.
	Acknowledge(ctx context.Context, ref Ref, id int64, inline bool) error
	// AddLabels creates the labels that the repository lacks.
	AddLabels(ctx context.Context, ref Ref, labels []string) error
	RemoveLabel(ctx context.Context, ref Ref, label string) error
	Review(ctx context.Context, ref Ref, review NewReview) (string, error)
	// Check posts a check named [CheckName] that never fails a build.
	Check(ctx context.Context, repo Repo, check NewCheck) error
	// Describe replaces a pull request's body and, unless it is empty, its title.
	Describe(ctx context.Context, ref Ref, title, body string) error
	// CommitFile commits one file to a branch.
	CommitFile(ctx context.Context, repo Repo, commit NewCommit) (string, error)
}

// NewReview is a review to submit. It either comments or requests changes.
type NewReview struct {
	SHA            string
	Body           string
	RequestChanges bool
	Comments       []InlineComment
}

// InlineComment is a comment on lines of a diff.
type InlineComment struct {
	Anchor
	Body string `json:"body"`
}

// NewCheck is a check to post. A commit status carries only the title.
type NewCheck struct {
	SHA     string
	Title   string
	Summary string
}

// NewCommit is a commit of one file.
type NewCommit struct {
	Branch  string `json:"branch"`
	Path    string `json:"path"`
	Content string `json:"content"`
	Message string `json:"message"`
	// BlobSHA is the version that Content replaces, and empty for a new file.
	BlobSHA string `json:"blob_sha,omitempty"`
}
