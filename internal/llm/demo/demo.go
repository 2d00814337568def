// Package demo is the model behind --demo. It gives sample answers that were
// written for the demo's invented repository, and says so about anything else.
package demo

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"gh-prgenie/internal/llm"
)

// name is what metrics and the console call the model.
const name = "demo (sample answers)"

var (
	//go:embed answers.yml
	answersYAML []byte
	//go:embed pulls.yml
	pullsYAML []byte
)

// fields is an answer in whatever shape an agent's schema gives it.
type fields map[string]any

type samples struct {
	Any     fields
	Persona fields
	Themes  []struct{ Words, Name string }
	pulls   map[string]fields
}

// Model is an [llm.Model] that reaches nothing.
type Model struct {
	samples func() (samples, error)
}

// New returns the model. Its samples are read when it is first asked.
func New() *Model {
	return &Model{samples: sync.OnceValues(func() (s samples, err error) {
		err = errors.Join(yaml.Unmarshal(answersYAML, &s), yaml.Unmarshal(pullsYAML, &s.pulls))
		return s, err
	})}
}

// Info names the model as a demo.
func (*Model) Info(context.Context) (llm.Info, error) {
	return llm.Info{Name: name, Window: 32768}, nil
}

// Complete gives the sample that suits the request.
func (m *Model) Complete(ctx context.Context, req llm.Request) (llm.Response, error) {
	s, err := m.samples()
	if err := errors.Join(ctx.Err(), err); err != nil {
		return llm.Response{}, err
	}
	resp := llm.Response{Model: name}
	if req.Schema == nil {
		resp.Text = s.about(req).prose()
		if req.Stream != nil {
			req.Stream(resp.Text)
		}
	} else {
		raw, err := json.Marshal(s.structured(req))
		if err != nil {
			return llm.Response{}, fmt.Errorf("writing a sample answer: %w", err)
		}
		resp.Text = string(raw)
	}
	llm.Record(ctx, llm.Estimate(req, resp))
	return resp, nil
}

// about returns the sample for the pull request that a prompt describes.
func (s samples) about(req llm.Request) fields {
	_, rest, _ := strings.Cut(req.Shared, "\nTitle: ")
	title, _, _ := strings.Cut(rest, "\n")
	answer := maps.Clone(s.Any)
	maps.Copy(answer, s.pulls[title])
	return answer
}
