package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// Ask returns the model's answer as a T, a struct whose json and jsonschema
// tags give the schema. Fields outside it are dropped. If T or *T has a method
// Validate() error, that checks the answer and may tidy it. An answer that
// fails is asked for once more, with the reason, and is then [ErrInvalid].
func Ask[T any](ctx context.Context, model Model, req Request, tool string) (T, error) {
	var zero T
	shape := shapeOf[T]()
	raw, err := json.Marshal(shape)
	if err != nil {
		return zero, fmt.Errorf("describing %s: %w", tool, err)
	}
	req.Schema, req.Stream = &Schema{Name: tool, JSON: raw}, nil

	var fault error
	for range 2 {
		resp, err := model.Complete(ctx, req)
		if err != nil {
			return zero, err
		}
		var answer T
		if fault = decode(resp.Text, shape.Required, &answer); fault == nil {
			return answer, nil
		}
		req.Task += fmt.Sprintf("\n\nYour last answer was refused: %s. Answer again.", Clip(fault.Error(), 100))
		req.showSchema = true
	}
	return zero, fmt.Errorf("%w, even after a repair (%w): try again, or use a stronger model", ErrInvalid, fault)
}

// AskWithin is [Ask] for a request that is packed to a budget of tokens. If the
// server finds the prompt too long, it is packed again into half as many, at
// most twice. pack reports whether anything fitted.
func AskWithin[T any](ctx context.Context, model Model, tool string, budget int, pack func(budget int) (Request, bool)) (T, error) {
	var answer T
	err := fmt.Errorf("%w: use a model with a larger one, or set VLLM_CONTEXT_TOKENS", ErrOverflow)
	for try := 0; try < 3 && errors.Is(err, ErrOverflow); try++ {
		req, fitted := pack(budget >> try)
		if !fitted {
			break
		}
		answer, err = Ask[T](ctx, model, req, tool)
	}
	return answer, err
}

// shapeOf returns T's schema in the flat form that strict servers accept.
func shapeOf[T any]() *jsonschema.Schema {
	shape := (&jsonschema.Reflector{Anonymous: true, DoNotReference: true}).Reflect(new(T))
	shape.Version = ""
	requireAll(shape)
	return shape
}

func requireAll(shape *jsonschema.Schema) {
	if shape.Items != nil {
		requireAll(shape.Items)
	}
	shape.Required = nil
	for field := shape.Properties.Oldest(); field != nil; field = field.Next() {
		shape.Required = append(shape.Required, field.Key)
		requireAll(field.Value)
	}
}

// decode reads the JSON object in text into answer. An object with none of the
// fields is refused, since it would pass for "nothing found".
func decode(text string, fields []string, answer any) error {
	object, err := firstObject(text)
	if err != nil {
		return err
	}
	var given map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(object, &given), json.Unmarshal(object, answer)); err != nil {
		return err
	}
	if !slices.ContainsFunc(fields, func(name string) bool { return given[name] != nil }) {
		return fmt.Errorf("it has none of the fields %s", strings.Join(fields, ", "))
	}
	if checked, ok := answer.(interface{ Validate() error }); ok {
		return checked.Validate()
	}
	return nil
}

// firstObject finds a JSON object that may be wrapped in prose or a code fence.
func firstObject(text string) (json.RawMessage, error) {
	start := strings.IndexByte(text, '{')
	if start < 0 {
		return nil, errors.New("it holds no JSON object")
	}
	// Prose may quote code with braces, which no quoted key follows.
	if keyed := regexp.MustCompile(`\{\s*"`).FindStringIndex(text); keyed != nil {
		start = keyed[0]
	}
	var object json.RawMessage
	if err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&object); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	return object, nil
}
