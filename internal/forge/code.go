package forge

import "time"

// FileChange is one file of a pull request, without its text.
type FileChange struct {
	Path string `json:"path"`
	// OldPath is set for a rename.
	OldPath   string     `json:"old_path,omitempty"`
	Status    FileStatus `json:"status"`
	Additions int        `json:"additions"`
	Deletions int        `json:"deletions"`
}

// FileStatus says what happened to a file.
type FileStatus string

// What can happen to a file.
const (
	Added    FileStatus = "added"
	Modified FileStatus = "modified"
	Deleted  FileStatus = "deleted"
	Renamed  FileStatus = "renamed"
)

// Patch is one file of a diff.
type Patch struct {
	FileChange
	// Text is the file's hunks in unified form, from the first "@@" on.
	Text   string `json:"text,omitempty"`
	Binary bool   `json:"binary,omitempty"`
	// Withheld reports that the forge left out the text, as it does for a big file.
	Withheld bool `json:"withheld,omitempty"`
}

// Commit is a commit of a pull request or of the default branch.
type Commit struct {
	SHA     string `json:"sha"`
	Subject string `json:"subject,omitempty"`
	// Author is [Ghost] when the commit belongs to no account.
	Author Actor     `json:"author"`
	At     time.Time `json:"at"`
	// Paths are the changed files, where the method that returns it says so.
	Paths []string `json:"paths,omitempty"`
}

// File is the content of a text file at some revision.
type File struct {
	Text string `json:"text"`
	// BlobSHA lets a later commit fail if the file has changed meanwhile.
	BlobSHA string `json:"blob_sha"`
	// Unreadable reports that the file exists but is binary or too large to fetch.
	Unreadable bool `json:"unreadable,omitempty"`
}

// Side is the side of a diff that a line is on.
type Side string

// Deleted lines are on the left; added and unchanged ones on the right.
const (
	Left  Side = "LEFT"
	Right Side = "RIGHT"
)

// Anchor places a comment on a line, or on the range from StartLine to Line.
type Anchor struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	StartLine int    `json:"start_line,omitempty"`
	Side      Side   `json:"side"`
}
