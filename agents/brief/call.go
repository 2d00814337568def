package brief

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/internal/llm"
)

// maxHalvings bounds how often a brief shrinks for a server that refuses it.
const maxHalvings = 2

// Task is the end of a prompt: the only part that differs between agents.
type Task struct {
	// Agent names the asker in metrics, and Tool the answer's schema.
	Agent, Tool string
	Class       llm.Class
	Light       bool
	// Text is the instructions. They should stay under 600 tokens, to fit any window.
	Text string
	// Data is untrusted material for the task. It is fenced, and cut to [Part.Room].
	Data string
	// Extra is the tool's extra_instructions setting.
	Extra string
	// MaxTokens is the room wanted for the answer. It is lowered to what is left.
	MaxTokens int
}

// Part is as much of a brief as one call can read.
type Part struct {
	// Index counts from 0 up to Count.
	Index, Count int
	// Notes reports that the part holds notes on the whole diff in place of code: see [Brief.Combine].
	Notes bool

	brief  *Brief
	shared string
}

// Request returns the request that puts a task to the part, in the configured language.
func (p Part) Request(task Task) llm.Request {
	text := p.instructions(task)
	if task.Data != "" {
		text = fence("For the task", Shorten(task.Data, p.Room(task))) + text
	}
	return llm.Request{
		Agent: task.Agent, Class: task.Class, Light: task.Light,
		System: system, Shared: p.shared, Task: text,
		MaxTokens: min(task.MaxTokens, max(p.free()-llm.Tokens(text), p.brief.answerRoom())),
	}
}

// Room returns how many tokens of Data fit beside the task's instructions.
func (p Part) Room(task Task) int {
	return max(p.free()-p.brief.answerRoom()-llm.Tokens(p.instructions(task))-frameTokens, 0)
}

func (p Part) free() int {
	return p.brief.window - llm.Margin - llm.Tokens(system) - llm.Tokens(llm.Request{Shared: p.shared}.Prompt())
}

func (p Part) instructions(task Task) string {
	text := "# Task\n" + strings.TrimSpace(task.Text) + "\n"
	if extra := strings.TrimSpace(task.Extra); extra != "" {
		room := p.free() - p.brief.answerRoom() - llm.Tokens(text)
		text += "The maintainers add: " + Shorten(extra, room/2) + "\n"
	}
	return text + p.brief.language()
}

// Each puts a task to every part and returns the answers in the parts' order.
func (b *Brief) Each[T any](ctx context.Context, model llm.Model, task Task) ([]T, error) {
	return b.Map(ctx, func(ctx context.Context, part Part) (T, error) {
		return llm.Ask[T](ctx, model, part.Request(task), task.Tool)
	})
}

// Map runs do on every part at once and returns the results in the parts'
// order. One failure fails all, so that a partial reading never passes for a
// whole one. On [llm.ErrOverflow] the brief is repacked into smaller parts,
// for later callers too, and do runs on those.
func (b *Brief) Map[T any](ctx context.Context, do func(context.Context, Part) (T, error)) ([]T, error) {
	for {
		p := b.packing.Load()
		results := make([]T, len(p.parts))
		group, ctx := errgroup.WithContext(ctx)
		for i, part := range p.parts {
			group.Go(func() (err error) {
				results[i], err = do(ctx, part)
				return err
			})
		}
		err := group.Wait()
		if err == nil {
			return results, nil
		}
		if !errors.Is(err, llm.ErrOverflow) || p.halvings == maxHalvings {
			return nil, err
		}
		b.packing.CompareAndSwap(p, b.pack(p.halvings+1))
	}
}

// Combine is [Brief.Map] for a task that needs one answer. Where there are several
// parts, do runs once more, on a part that holds a note on each of their
// results. It returns that last result, and those of the parts.
func (b *Brief) Combine[T any](ctx context.Context, do func(context.Context, Part) (T, error), note func(T) string) (whole T, parts []T, err error) {
	if parts, err = b.Map(ctx, do); err != nil {
		return whole, nil, err
	}
	if len(parts) == 1 {
		return parts[0], parts, nil
	}
	p := b.packing.Load()
	var notes strings.Builder
	for i, result := range parts {
		notes.WriteString(Shorten(fmt.Sprintf("Part %d: %s", i+1, note(result)), p.budget/len(parts)-1) + "\n")
	}
	shared := p.head + fence("Your notes on each part of the diff, to combine into one answer", notes.String())
	whole, err = do(ctx, Part{Count: 1, Notes: true, brief: b, shared: shared})
	return whole, parts, err
}
