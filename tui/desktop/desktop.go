// Package desktop hands work to the person's own programs: editor, browser,
// clipboard, gh and their own commands. No shell is ever involved.
package desktop

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/cli/go-gh/v2/pkg/browser"
	"github.com/muesli/termenv"

	"gh-prgenie/internal/editor"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/pane"
)

// System is the machine that the console runs on.
type System interface {
	// Run runs a program that has the terminal to itself.
	Run(*exec.Cmd) error
	Browse(url string) error
	Copy(text string) error
}

// Local is the real [System].
type Local struct{}

// Run runs cmd. After a failure it waits, so that the program's last words can
// be read before the console covers them.
func (Local) Run(cmd *exec.Cmd) error {
	err := cmd.Run()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		fmt.Fprint(cmd.Stderr, "\nPress Enter to return to PRGenie. ")
		_, _ = bufio.NewReader(cmd.Stdin).ReadString('\n')
	}
	return err
}

// Browse opens url in the browser that gh would use.
func (Local) Browse(url string) error { return browser.New("", io.Discard, io.Discard).Browse(url) }

// Copy uses the machine's clipboard or, where it has none, as over SSH, the terminal's.
func (Local) Copy(text string) error {
	if clipboard.WriteAll(text) != nil {
		termenv.Copy(text)
	}
	return nil
}

// Desktop runs programs on behalf of the panes.
type Desktop struct {
	host   *pane.Host
	system System
	getenv func(string) string
}

// New returns a desktop that finds the editor and gh through getenv.
func New(host *pane.Host, system System, getenv func(string) string) *Desktop {
	return &Desktop{host, system, getenv}
}

// Browse opens a web address.
func (d *Desktop) Browse(address string) {
	// The address is the forge's word, and an opener would launch any scheme.
	if u, err := url.Parse(address); err != nil || u.Scheme != "https" && u.Scheme != "http" {
		d.host.Fail(fmt.Errorf("cannot open %q: it is not a web address", address))
		return
	}
	d.hand(d.system.Browse, address, "open", "Opened ")
}

// Copy puts text on the clipboard.
func (d *Desktop) Copy(text string) { d.hand(d.system.Copy, text, "copy", "Copied ") }

func (d *Desktop) hand(to func(string) error, text, verb, done string) {
	d.host.Say(done + text)
	// A launcher may live as long as its browser, so quitting must not wait for it.
	go func() {
		if err := to(text); err != nil {
			d.host.Post(func() { d.host.Fail(fmt.Errorf("cannot %s %s: %w", verb, text, err)) })
		}
	}()
}

// GH runs gh, which asks its own questions.
func (d *Desktop) GH(subject string, then func(), args ...string) {
	d.Run(subject, then, append([]string{cmp.Or(d.getenv("GH_PATH"), "gh")}, args...))
}

// Run gives the terminal to a program, and calls then if it succeeds. It first
// names the subject, as the program may ask its questions without doing so.
func (d *Desktop) Run(subject string, then func(), argv []string) {
	d.exec("\n"+term.Line(subject)+"\n", argv, func(err error) {
		if d.host.Fail(err); err == nil {
			d.host.Say("Finished: " + strings.Join(argv, " "))
			then()
		}
	})
}

// Edit opens text in the person's editor and, if they change it, saves it. Text
// that cannot be saved stays in its file, and they can go back to it.
func (d *Desktop) Edit(extension, text string, save func(ctx context.Context, edited string) error) {
	file, err := editor.Prepare(d.getenv, extension, text)
	if d.host.Fail(err); err == nil {
		d.edit(file, save)
	}
}

func (d *Desktop) edit(file editor.File, save func(ctx context.Context, edited string) error) {
	d.exec("", file.Argv, func(editorErr error) {
		var saved, kept bool
		d.host.SaveThen(func(ctx context.Context) (err error) {
			saved, err = file.Finish(editorErr, func(edited string) error { return save(ctx, edited) })
			_, gone := os.Stat(file.Argv[len(file.Argv)-1])
			kept = gone == nil
			return err
		}, func(err error) {
			switch {
			case saved:
				d.host.Say("Saved.")
			case kept && err != nil:
				// A notice, and with it the file's name, would go with the next key.
				dialog.Confirm(d.host, dialog.Question{
					Title: "Back to your editor?", Verb: "edit again", Body: dialog.Plain(term.Clean(err.Error())),
					Yes: func() { d.edit(file, save) },
				})
			default:
				d.host.Say("Nothing changed.")
				d.host.Fail(err)
			}
		})
	})
}

func (d *Desktop) exec(preface string, argv []string, then func(error)) {
	d.host.Command(tea.Exec(&program{exec.Command(argv[0], argv[1:]...), d.system, preface}, func(err error) tea.Msg {
		if err != nil {
			err = fmt.Errorf("running %s: %w", argv[0], err)
		}
		// This runs on Bubble Tea's goroutine, where posting to a full mailbox would never end.
		return pane.Step(func() {
			d.host.Command(tea.EnableMouseCellMotion) // Bubble Tea turns the mouse off and leaves it so.
			then(err)
		})
	}))
}

// program is a command as Bubble Tea wants one.
type program struct {
	cmd     *exec.Cmd
	system  System
	preface string
}

func (p *program) Run() error {
	fmt.Fprint(p.cmd.Stdout, p.preface)
	return p.system.Run(p.cmd)
}

func (p *program) SetStdin(r io.Reader)  { p.cmd.Stdin = r }
func (p *program) SetStdout(w io.Writer) { p.cmd.Stdout = w }
func (p *program) SetStderr(w io.Writer) { p.cmd.Stderr = w }
