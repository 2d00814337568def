// Package command reads the commands that people type in comments.
//
// A command is the very start of a comment. That alone rules out quotes, code
// blocks and PRGenie's own posts, which all start with something else.
package command

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"gh-prgenie/internal/config"
)

// Help is the name of the command that lists the others.
const Help = "help"

// Usage is the answer to [Help].
const Usage = "Start a comment on a pull request with one of these. They need write permission.\n\n" +
	"| Command | What it does |\n|---|---|\n" +
	"| `/prgenie triage` | Summarises the change, rates its risk and suggests reviewers |\n" +
	"| `/prgenie review` | Posts an inline review; with `-i`, of what is new since the last one |\n" +
	"| `/prgenie describe` | Writes the description |\n" +
	"| `/prgenie improve` | Suggests changes to the code |\n" +
	"| `/prgenie ask QUESTION` | Answers a question; in a review thread, about its lines |\n" +
	"| `/prgenie update-changelog` | Writes a changelog entry |\n\n" +
	"Options such as `--review.max_findings=3` follow the command's name, and change the wording for that run."

// maxOptions bounds the work that one comment can ask of the parser.
const maxOptions = 50

var option = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(-i|--(?:[^\s"]|"[^"]*")*)(?:\s|$)`) })

// Command is what a comment asks for.
type Command struct {
	// Name is a tool's, or [Help].
	Name string
	// Bare reports that it was typed without /prgenie, as other bots' commands are.
	Bare        bool
	Incremental bool
	Settings    config.Layer
	// Text is what follows the options.
	Text string
	// Problem tells the author why the command cannot be run, if it cannot.
	Problem string
}

// Parse reads a comment, and reports whether it is meant as a command.
func Parse(body string) (Command, bool) {
	rest, found := strings.CutPrefix(unindented(body), "/")
	if !found {
		return Command{}, false
	}
	word, rest := cutWord(rest)
	c := Command{Bare: word != "prgenie"}
	if !c.Bare {
		word, rest = cutWord(strings.TrimLeft(rest, " \t"))
	}
	switch c.Name = toolNamed(word); {
	case c.Name != "":
	case c.Bare:
		return Command{}, false
	case word == "triage":
		c.Name = word
	case word == Help, word == "":
		return Command{Name: Help}, true
	default:
		return Command{Name: Help, Problem: "There is no such command."}, true
	}
	c.readOptions(rest)
	return c, true
}

// unindented drops the empty lines, and as much indentation as does not make a code block.
func unindented(body string) string {
	text := strings.TrimLeft(body, " \t\r\n")
	lead := body[:len(body)-len(text)]
	indent := lead[strings.LastIndexAny(lead, "\r\n")+1:]
	if len(indent) >= 4 || strings.Contains(indent, "\t") {
		return ""
	}
	return text
}

// cutWord returns the text up to the first space in lower case, and the rest.
func cutWord(text string) (word, rest string) {
	end := strings.IndexAny(text+" ", " \t\r\n")
	return strings.ToLower(text[:end]), text[end:]
}

// toolNamed knows the tools that PR-Agent has too, by its names and ours.
func toolNamed(word string) string {
	switch word {
	case "review", "review_pr":
		return "review"
	case "describe", "describe_pr":
		return "describe"
	case "improve", "improve_code":
		return "improve"
	case "ask", "ask_question":
		return "ask"
	case "update-changelog", "update_changelog":
		return "update-changelog"
	}
	return ""
}

// readOptions stops at the first word that is no option, so that a question keeps its own quotes and dashes.
func (c *Command) readOptions(text string) {
	var args []string
	for len(args) <= maxOptions {
		match := option().FindStringSubmatch(text)
		if match == nil {
			break
		}
		text = text[len(match[0]):]
		if match[1] == "--" {
			c.finish(args, text)
			return
		}
		args = append(args, strings.ReplaceAll(match[1], `"`, ""))
	}
	c.finish(args, text)
	if strings.HasPrefix(c.Text, "--") {
		c.Problem = fmt.Sprintf("The options cannot be read: close every quote, and give at most %d.", maxOptions)
	}
}

func (c *Command) finish(args []string, text string) {
	c.Text = strings.TrimSpace(text)
	c.Settings, args = config.ParseArgs(config.FromComment, args)
	for _, arg := range args {
		if arg != "-i" || c.Name != "review" {
			c.Problem = "An option is unknown: write `--section.key=value`, or `-i` after `review`."
		}
		c.Incremental = c.Incremental || arg == "-i"
	}
	if c.Name == "ask" && c.Text == "" {
		c.Problem = "The question is missing: write `/prgenie ask QUESTION`."
	}
}
