package config

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gh-prgenie/internal/config/document"
	"gh-prgenie/internal/term"
)

// Origin is the place that a value, or a problem, comes from.
type Origin struct {
	Source Source `json:"source"`
	// Name is the file, variable or flag.
	Name string `json:"name,omitempty"`
	// Line is 0 outside a file.
	Line int `json:"line,omitempty"`
}

// String returns "file:line", the variable or flag, or failing those the source.
func (o Origin) String() string {
	if o.Line > 0 {
		return fmt.Sprintf("%s:%d", o.Name, o.Line)
	}
	return cmp.Or(o.Name, string(o.Source))
}

// Problem is something wrong at one place.
type Problem struct {
	Origin
	// Message is one line, safe for a terminal.
	Message string `json:"message"`
}

func (p Problem) String() string { return p.Origin.String() + ": " + p.Message }

func newProblem(origin Origin, err error) Problem {
	message := err.Error()
	if at, ok := errors.AsType[*document.Error](err); ok {
		message = at.Message
		if origin.Source != FromEnv && origin.Source != FromFlags && origin.Source != FromComment {
			origin.Line = cmp.Or(at.Line, origin.Line)
		}
	}
	return Problem{Origin: origin, Message: term.Line(message)}
}

// InvalidError reports settings that cannot be obeyed. Nothing may be posted under them.
type InvalidError struct {
	Problems []Problem
}

func (e *InvalidError) Error() string {
	const shown = 5
	var lines []string
	for _, problem := range e.Problems[:min(shown, len(e.Problems))] {
		lines = append(lines, problem.String())
	}
	if more := len(e.Problems) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "; ")
}
