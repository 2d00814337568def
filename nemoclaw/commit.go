package nemoclaw

import (
	"cmp"
	"fmt"
	"strings"

	"gh-prgenie/internal/forge"
)

// commitDisclosure is the disclosure without markup, for a commit message.
const commitDisclosure = "🤖 PRGenie · AI-assisted"

func (r renderer) commit(p *Post) {
	p.setEntry(r.fit(p.Text, maxBody))
	p.Commit.Message = cmp.Or(cut(r.line(p.Commit.Message), maxTitle), "Update the changelog")
	p.Body = paragraphs(p.Commit.Message, commitDisclosure)

	switch c := p.Commit; {
	case r.redact(c.Content) != c.Content:
		p.Commit.Content = ""
		p.refuse("the file would carry a secret")
	case c.Content == "":
		p.refuse("the file would be empty")
	case c.Path != r.Changelog:
		p.refuse(fmt.Sprintf("only the changelog, %s, may be committed", r.Changelog))
	case r.FromFork:
		p.refuse("the pull request's branch is in a fork: post the entry as a comment")
	case r.State != forge.Open || c.Branch == "" || c.Branch != r.Branch:
		p.refuse("a commit may go only to the branch of the open pull request")
	case r.DefaultBranch == "" || c.Branch == r.DefaultBranch:
		p.refuse("a commit may not go to the default branch")
	}
}

// setEntry replaces the entry that a commit adds.
func (p *Post) setEntry(entry string) {
	if p.holdsEntry() {
		p.Commit.Content, p.Text = strings.Replace(p.Commit.Content, p.asInFile(p.Text), p.asInFile(entry), 1), entry
	}
}

// holdsEntry reports whether the entry has one sure place in the file.
func (p Post) holdsEntry() bool { return strings.Count(p.Commit.Content, p.asInFile(p.Text)) == 1 }

// asInFile returns an entry with the file's own line ends.
func (p Post) asInFile(entry string) string {
	entry = strings.Trim(strings.ReplaceAll(entry, "\r\n", "\n"), "\n")
	if strings.Contains(p.Commit.Content, "\r\n") {
		return strings.ReplaceAll(entry, "\n", "\r\n")
	}
	return entry
}
