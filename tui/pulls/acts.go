package pulls

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/tui/desk"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/keys"
)

// act performs an action on the selected row or, where that makes sense, on the marked ones.
func (p *Pane) act(action keys.Action, row *queue.Row) bool {
	switch action {
	case keys.NextTab, keys.PrevTab:
		p.preview.step(action == keys.NextTab)
	case keys.Snooze:
		p.snooze(row)
	case keys.Unread:
		read := row.Unread
		p.each("", func(ctx context.Context, ref forge.Ref) error { return p.Engine.MarkRead(ctx, ref, read) })
	case keys.Trust:
		p.trust(row)
	case keys.Reword:
		return p.act(keys.Edit, row)
	default:
		target := func(r *queue.Row) desk.Target { return desk.Target{Ref: r.Ref(), Tool: p.preview.tab.tool} }
		var chosen []desk.Target
		for _, r := range p.chosen() {
			chosen = append(chosen, target(r))
		}
		return p.preview.start(action) || p.Desk.Do(action, target(row), chosen, func() { p.table.Unmark() }) ||
			p.Acts.Do(action, "pr", row.Item) || p.command(action, row)
	}
	return true
}

// chosen leaves the marks aside while the list is out of sight.
func (p *Pane) chosen() []*queue.Row {
	if row, _ := p.table.Selected(); p.frame.Opened {
		return []*queue.Row{row}
	}
	return p.table.Chosen()
}

func (p *Pane) each(done string, change func(context.Context, forge.Ref) error) {
	p.changeRows(p.chosen(), done, change)
}

func (p *Pane) changeRows(rows []*queue.Row, done string, change func(context.Context, forge.Ref) error) {
	p.table.Unmark()
	p.Host.Save(done, func(ctx context.Context) error {
		var errs []error
		for _, row := range rows {
			errs = append(errs, change(ctx, row.Ref()))
		}
		return errors.Join(errs...)
	})
}

func (p *Pane) markOpenedRead() {
	if row, _ := p.table.Selected(); row.URL != p.read {
		if p.read = row.URL; row.Unread {
			p.Host.Save("", func(ctx context.Context) error { return p.Engine.MarkRead(ctx, row.Ref(), true) })
		}
	}
}

func (p *Pane) snooze(selected *queue.Row) {
	rows, now := p.chosen(), p.Host.Now()
	subject := figure.Count(len(rows), "pull request")
	if len(rows) == 1 {
		subject = fmt.Sprintf("#%d", rows[0].Number)
	}
	if selected.Turn == queue.Snoozed {
		p.each("Woke "+subject+".", p.Engine.Wake)
		return
	}
	until := func(t time.Time) func() {
		return func() {
			p.changeRows(rows, "Snoozed "+subject+" until "+wakes(t)+".", func(ctx context.Context, ref forge.Ref) error { return p.Engine.Snooze(ctx, ref, t) })
		}
	}
	midnight := func(days int) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, now.Location())
	}
	date := dialog.Line{Label: "Snooze until:", Example: midnight(14).Format(time.DateOnly), Accept: func(text string) error {
		t, err := time.ParseInLocation(time.DateOnly, strings.TrimSpace(text), now.Location())
		if err != nil || !t.After(now) {
			return errors.New("give a day after today, as year-month-day")
		}
		until(t)()
		return nil
	}}
	dialog.Menu(p.Host, "Snooze "+subject+" until",
		dialog.Option{Label: "the next activity", Choose: until(time.Time{})},
		dialog.Option{Label: "tomorrow", Choose: until(midnight(1))},
		dialog.Option{Label: "a week from today", Choose: until(midnight(7))},
		dialog.Option{Label: "a date…", Choose: func() { dialog.Prompt(p.Host, date) }})
}

func wakes(until time.Time) string {
	if until.IsZero() {
		return "the next activity"
	}
	return until.Format("Mon 2 Jan 2006")
}

func (p *Pane) trust(row *queue.Row) {
	option := func(label string, level trust.Level) dialog.Option {
		return dialog.Option{Label: label, Choose: func() {
			p.Host.Save("Saved. Only you see this band.", func(ctx context.Context) error {
				return p.Engine.SetBand(ctx, row.Ref().Repo, row.Author, level)
			})
		}}
	}
	dialog.Menu(p.Host, "Your private band for "+row.Author,
		option("vouch for them: high", trust.High), option("medium", trust.Medium), option("new", trust.New),
		option("flagged", trust.Flagged), option("what their record earns", ""))
}

// Bindings returns the keys of the user's own commands.
func Bindings(commands []config.Command) []keys.Binding {
	bindings := make([]keys.Binding, len(commands))
	for i, c := range commands {
		if c.Name == "" {
			c.Name = strings.Join(c.Run, " ")
		}
		bindings[i] = keys.Binding{Scope: keys.Custom, Action: commandAction(i), Keys: []string{c.Key}, Help: c.Name}
	}
	return bindings
}

func commandAction(index int) keys.Action { return keys.Action("command " + strconv.Itoa(index)) }

func (p *Pane) command(action keys.Action, row *queue.Row) bool {
	for i, c := range p.User.Commands {
		if action == commandAction(i) {
			argv, err := expand(c.Run, row)
			if p.Host.Fail(err); err == nil {
				p.Desktop.Run(item.Subject(row.Item), p.Acted, argv)
			}
			return true
		}
	}
	return false
}

// expand fills the placeholders in a command's arguments. Each stays one
// argument, and a stranger's title cannot become an option or the program.
func expand(run []string, row *queue.Row) ([]string, error) {
	if len(run) == 0 {
		return nil, errors.New("the command has no program: set its run in your config file")
	}
	values := strings.NewReplacer("{host}", row.Host, "{repo}", row.Repo, "{number}", strconv.Itoa(row.Number),
		"{url}", row.URL, "{author}", row.Author, "{title}", row.Title, "{sha}", row.HeadSHA)
	argv := []string{run[0]}
	for _, arg := range run[1:] {
		filled := values.Replace(arg)
		if strings.HasPrefix(filled, "-") && !strings.HasPrefix(arg, "-") {
			return nil, fmt.Errorf("not run: %s is %q, which would read as an option; write it as --option=%[1]s", arg, filled)
		}
		argv = append(argv, filled)
	}
	return argv, nil
}
