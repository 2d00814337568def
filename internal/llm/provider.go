package llm

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// provider is what is known about one kind of server before the first call.
type provider struct {
	name string
	// domain, owner and port recognise it: by its host's ending, by who owns its
	// models, or by its customary port.
	domain, owner, port string

	hosted bool
	// mode is the first way to try for a structured answer.
	mode mode
	// window is assumed where the server reports none.
	window int
	// clips reports that a prompt which is too long is cut without a word.
	clips bool
	// fields adds the body fields that only this server reads.
	fields func(*extras, plan)
}

const (
	localWindow  = 8192
	hostedWindow = 32768
)

// providers lists the known servers. The first stands for an unknown one that
// is self-hosted, and the last for an unknown one that is not.
func providers() []provider {
	hosted := func(name, domain string, first mode, fields func(*extras, plan)) provider {
		return provider{name: name, domain: domain, hosted: true, mode: first, window: hostedWindow, fields: fields}
	}
	return []provider{
		{name: "vllm", owner: "vllm", window: localWindow, fields: vllmFields},
		{name: "dynamo", owner: "nvidia", window: localWindow, fields: dynamoFields},
		{name: "llamacpp", owner: "llamacpp", window: 4096, fields: templateFields},
		{name: "ollama", owner: "library", port: "11434", window: 4096, clips: true, fields: ollamaFields},
		{name: "litellm", port: "4000", hosted: true, window: hostedWindow},
		hosted("openshell", "inference.local", modeSchema, nil),
		hosted("nim", "api.nvidia.com", modeSchema, templateFields),
		hosted("anthropic", "api.anthropic.com", modeTool, nil),
		hosted("deepseek", "api.deepseek.com", modeJSON, nil),
		hosted("openrouter", "openrouter.ai", modeSchema, openRouterFields),
		hosted("openai", "api.openai.com", modeSchema, nil),
	}
}

// providerNamed returns the provider that the user chose.
func providerNamed(name string) (provider, error) {
	var names []string
	for _, p := range providers() {
		if strings.EqualFold(p.name, name) {
			return p, nil
		}
		names = append(names, p.name)
	}
	return provider{}, fmt.Errorf("%w: the provider %q is unknown: use one of %s", ErrUnavailable, name, strings.Join(names, ", "))
}

// recognise guesses the provider. A public address counts as hosted whatever
// runs there, since a wrong guess the other way costs money.
func recognise(base *url.URL, owner string) provider {
	all, host := providers(), strings.ToLower(base.Hostname())
	tests := []func(provider) bool{
		func(p provider) bool { return p.domain != "" && strings.HasSuffix("."+host, "."+p.domain) },
		func(p provider) bool { return p.name == "openai" && !isPrivate(host) },
		func(p provider) bool { return p.owner != "" && p.owner == owner },
		func(p provider) bool { return p.port != "" && p.port == base.Port() },
		// Gateways such as LiteLLM list every model as OpenAI's.
		func(p provider) bool { return p.name == "litellm" && owner == "openai" },
	}
	for _, test := range tests {
		if i := slices.IndexFunc(all, test); i >= 0 {
			return all[i]
		}
	}
	return all[0]
}

func isPrivate(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || addr.IsPrivate() || addr.IsUnspecified()
	}
	dot := strings.LastIndexByte(host, '.')
	return dot < 0 || slices.Contains([]string{".localhost", ".local", ".internal", ".lan", ".svc"}, host[dot:])
}

// extras are the body fields that go-openai cannot send.
type extras struct {
	// Temperature is here because go-openai leaves out a zero.
	Temperature *float64 `json:"temperature,omitempty"`
	// MaxTokens is deprecated there, but is the only limit that Ollama and Mistral read.
	MaxTokens       int             `json:"max_tokens,omitempty"`
	Priority        *int            `json:"priority,omitempty"`
	NVExt           *nvext          `json:"nvext,omitempty"`
	Template        map[string]bool `json:"chat_template_kwargs,omitempty"`
	ThinkingBudget  int             `json:"thinking_token_budget,omitempty"`
	ReasoningEffort string          `json:"reasoning_effort,omitempty"`
	Routing         map[string]bool `json:"provider,omitempty"`
}

type nvext struct {
	AgentHints struct {
		Priority int `json:"priority"`
		OSL      int `json:"osl"`
	} `json:"agent_hints"`
}

// priorityGap separates urgent from background work. vLLM serves the lower
// number first and Dynamo the higher.
const priorityGap = 10

func templateFields(e *extras, p plan) {
	e.Template = map[string]bool{"enable_thinking": p.thinking}
}

func vllmFields(e *extras, p plan) {
	templateFields(e, p)
	if p.thinking && !p.noBudget {
		e.ThinkingBudget = thinkingTokens
	}
	if p.hints {
		e.Priority = new(priorityGap)
		if p.urgent {
			e.Priority = new(0)
		}
	}
}

func dynamoFields(e *extras, p plan) {
	templateFields(e, p)
	if p.hints {
		e.NVExt = &nvext{}
		e.NVExt.AgentHints.OSL = p.expected()
		if p.urgent {
			e.NVExt.AgentHints.Priority = priorityGap
		}
	}
}

func ollamaFields(e *extras, p plan) {
	if !p.thinking {
		e.ReasoningEffort = "none"
	}
}

func openRouterFields(e *extras, _ plan) {
	e.Routing = map[string]bool{"require_parameters": true}
}
