package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"
)

// reply is the outcome of one exchange.
type reply struct {
	text string
	// cut reports that the answer hit the token limit.
	cut   bool
	usage openai.Usage
}

// exchange sends a plan once, and records what it cost.
func (c *Client) exchange(ctx context.Context, p plan) (reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := time.AfterFunc(c.opts.Timeout, func() { cancel(errSlow) })
	defer patience.Stop()

	body, more, headers := p.wire()
	config := openai.DefaultConfig(c.opts.APIKey)
	config.BaseURL = c.opts.BaseURL
	config.HTTPClient = transport{client: c.http, fields: &more, headers: headers}
	api := openai.NewClientWithConfig(config)

	start := time.Now()
	var got reply
	var err error
	if p.Stream != nil && p.Schema == nil {
		got, err = streamed(ctx, api, body, p.Stream, func() { patience.Reset(c.opts.Timeout) })
	} else {
		got, err = whole(ctx, api, body)
	}
	if err != nil {
		return reply{}, cmp.Or(context.Cause(ctx), err)
	}
	Record(ctx, measure(p, got, start))
	got.text = strings.TrimSpace(withoutThinking(got.text))
	return got, nil
}

func whole(ctx context.Context, api *openai.Client, body openai.ChatCompletionRequest) (reply, error) {
	resp, err := api.CreateChatCompletion(ctx, body)
	if err != nil {
		return reply{}, err
	}
	if len(resp.Choices) == 0 {
		return reply{}, errors.New("the server sent no answer")
	}
	choice := resp.Choices[0]
	got := reply{text: choice.Message.Content, cut: choice.FinishReason == openai.FinishReasonLength, usage: resp.Usage}
	if calls := choice.Message.ToolCalls; len(calls) > 0 {
		got.text = calls[0].Function.Arguments
	}
	return got, nil
}

// streamed passes the answer's pieces to show, and calls alive for every
// chunk, since a model that is thinking has nothing to show.
func streamed(ctx context.Context, api *openai.Client, body openai.ChatCompletionRequest, show func(string), alive func()) (reply, error) {
	body.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	stream, err := api.CreateChatCompletionStream(ctx, body)
	if err != nil {
		return reply{}, err
	}
	defer stream.Close()

	var (
		got    reply
		text   strings.Builder
		finish openai.FinishReason
		shown  int
	)
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) && finish != "" {
			got.text, got.cut = text.String(), finish == openai.FinishReasonLength
			return got, nil
		}
		if refused := refusalInStream(err); refused != nil && text.Len() == 0 {
			return reply{}, refused
		}
		if err != nil {
			return reply{}, fmt.Errorf("the answer broke off: %w", err)
		}
		alive()
		got.usage = *cmp.Or(chunk.Usage, &got.usage)
		for _, choice := range chunk.Choices {
			text.WriteString(choice.Delta.Content)
			finish = cmp.Or(choice.FinishReason, finish)
		}
		if visible := withoutThinking(text.String()); len(visible) > shown && !strings.HasPrefix(thinkOpen, visible) {
			show(visible[shown:])
			shown = len(visible)
		}
	}
}

const thinkOpen, thinkClose = "<think>", "</think>"

// withoutThinking removes the thoughts that lead an answer. Some templates
// write the opening tag themselves, so a lone closing tag counts too, unless the
// answer is only quoting it.
func withoutThinking(text string) string {
	const space = " \t\r\n"
	text = strings.TrimLeft(text, space)
	thoughts, answer, closed := strings.Cut(text, thinkClose)
	opened := strings.HasPrefix(text, thinkOpen)
	lone := closed && !strings.HasPrefix(text, "{") && !strings.Contains(thoughts, thinkOpen) &&
		(strings.HasPrefix(answer, "\n") || strings.HasPrefix(answer, "{"))
	if opened || lone {
		return strings.TrimLeft(answer, space)
	}
	return text
}

func measure(p plan, got reply, start time.Time) Call {
	call := Estimate(p.Request, Response{Text: got.text, Model: p.model})
	call.At, call.LatencyMS = start, time.Since(start).Milliseconds()
	if got.usage.PromptTokens == 0 {
		// The estimate stands, or a daily budget would never be reached.
		return call
	}
	if p.provider.clips && got.usage.PromptTokens < call.PromptTokens/3 {
		call.Warning = "the server may have cut the prompt: VLLM_CONTEXT_TOKENS must not exceed OLLAMA_CONTEXT_LENGTH"
	}
	call.PromptTokens, call.CompletionTokens = got.usage.PromptTokens, got.usage.CompletionTokens
	if details := got.usage.PromptTokensDetails; details != nil {
		call.CachedTokens = &details.CachedTokens
	}
	return call
}
