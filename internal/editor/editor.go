// Package editor hands text to the person's editor and takes it back, without
// ever losing what they wrote. The caller runs the program, as it owns the terminal.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/google/shlex"
)

// File is a text that waits in a temporary file.
type File struct {
	// Argv opens the file in the editor. No shell reads it.
	Argv []string

	path, original string
}

// Prepare writes text to a file with the extension, for the editor that getenv names.
func Prepare(getenv func(string) string, extension, text string) (File, error) {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	editor := cmp.Or(getenv("GH_EDITOR"), getenv("VISUAL"), getenv("EDITOR"), fallback)
	argv, err := shlex.Split(strings.ReplaceAll(editor, `\`, `\\`))
	if err != nil || len(argv) == 0 {
		return File{}, fmt.Errorf("cannot read the editor command %q: set EDITOR to a program and its arguments", editor)
	}
	file, err := os.CreateTemp("", "prgenie-*"+extension)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return File{}, fmt.Errorf("preparing the text for your editor: %w", err)
	}
	return File{Argv: append(argv, file.Name()), path: file.Name(), original: text}, nil
}

// Finish saves the text, if it changed and the editor ended without editorErr.
// Changed text that is not saved stays in its file, which the error names.
func (f File) Finish(editorErr error, save func(edited string) error) (saved bool, err error) {
	data, err := os.ReadFile(f.path)
	if err != nil {
		return false, err
	}
	edited := Plain(string(data))
	if strings.TrimSpace(edited) == strings.TrimSpace(f.original) {
		return false, errors.Join(editorErr, os.Remove(f.path))
	}
	if err = editorErr; err == nil {
		err = save(edited)
	}
	if err != nil {
		return false, fmt.Errorf("not saved: %w; your text is in %s", err, f.path)
	}
	return true, os.Remove(f.path)
}

// Plain returns text without the byte order mark and the carriage returns that some editors add.
func Plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}
