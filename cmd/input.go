package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"

	"gh-prgenie/internal/editor"
	"gh-prgenie/internal/forge"
)

// maxInput bounds a local diff or a text that is read from a file.
const maxInput = 16 << 20

// openInput opens a file, or stdin for "-".
func (c *cli) openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(c.stdin), nil
	}
	return os.Open(name)
}

func (c *cli) readInput(name string) (string, error) {
	input, err := c.openInput(name)
	if err != nil {
		return "", err
	}
	defer input.Close()
	data, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	if len(data) > maxInput {
		return "", fmt.Errorf("%s is larger than the limit of %d MB", name, maxInput>>20)
	}
	return string(data), err
}

// edit saves a new version of text: that in the named file or, without one, what the person makes of it in their editor.
func (c *cli) edit(fromFile, extension, text string, save func(edited string) error) error {
	if fromFile != "" {
		edited, err := c.readInput(fromFile)
		if err != nil {
			return err
		}
		return save(editor.Plain(edited))
	}
	if !c.sys.Terminal.attended() {
		return errors.New("there is no terminal for an editor: pass the new text with --file")
	}
	file, err := editor.Prepare(c.sys.Getenv, extension, text)
	if err != nil {
		return err
	}
	c.endProgress()
	// The editor has no context, since ctrl+C is one of its keys. It draws on stderr, since stdout may be a pipe.
	program := exec.Command(file.Argv[0], file.Argv[1:]...)
	program.Stdin, program.Stdout, program.Stderr, program.Env = c.sys.In, c.sys.Err, c.sys.Err, c.sys.Environ
	saved, err := file.Finish(program.Run(), save)
	if err == nil && !saved {
		c.notef("Nothing changed.")
	}
	return err
}

// parseLines reads "path", "path:10" or "path:10-20".
func parseLines(text string) (forge.Anchor, error) {
	match := regexp.MustCompile(`^(.+?)(?::(?:(\d+)-)?(\d+))?$`).FindStringSubmatch(text)
	if match == nil {
		return forge.Anchor{}, nil
	}
	at := forge.Anchor{Path: match[1], Side: forge.Right}
	at.StartLine, _ = strconv.Atoi(match[2]) // zero where there is none
	at.Line, _ = strconv.Atoi(match[3])
	if match[3] != "" && at.Line < 1 || match[2] != "" && (at.StartLine < 1 || at.StartLine > at.Line) {
		return at, fmt.Errorf("cannot read --lines %q: write path:10 or path:10-20", text)
	}
	if at.StartLine == at.Line {
		at.StartLine = 0
	}
	return at, nil
}

// checkLimit refuses a --limit that would select nothing.
func checkLimit(limit int) error {
	if limit < 1 {
		return fmt.Errorf("--limit must be 1 or more, not %d", limit)
	}
	return nil
}
