package llm

import (
	"strings"
	"testing"
)

func FuzzWithoutThinking(f *testing.F) {
	f.Add("<think>a</think>\n{}")
	f.Add(`{"quote": "</think>"}`)
	f.Fuzz(func(t *testing.T, text string) {
		answer := withoutThinking(text)
		if !strings.HasSuffix(text, answer) || strings.HasPrefix(text, "{") && answer != text {
			t.Errorf("%q gave %q", text, answer)
		}
	})
}
