//go:build bench && linux

package peers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"gh-prgenie/bench/harness"
)

// window is the model's context, in tokens, for both programs.
const window = "32768"

var tools = []string{"review", "describe", "improve"}

// arena is a stand-in with the repository's real code.
type arena struct {
	*harness.StandIn
	tb    testing.TB
	front *front
	clone string
}

// contender runs one tool of a program on a pull request, and posts the result.
type contender func(tool string, number int) harness.Usage

// cost is what a program spent on the three tools.
type cost struct {
	requests         int
	tokens, uncached int
	// lines sums, over the tools, the changed lines that each showed the model.
	lines int
	// reviewed is what the review showed it.
	reviewed change
	// skipped is why PRGenie's review left files out, by path.
	skipped map[string]string
	outside time.Duration
	peakMB  float64
}

func newArena(tb testing.TB, flags ...string) arena {
	clone := harness.Path(tb, "PRGENIE_CLONE", "a clone of bitcoin-core/secp256k1 with refs/pull/*")
	s := harness.Start(tb, append([]string{"--git", clone, "--model-context", window}, flags...)...)
	return arena{StandIn: s, tb: tb, front: newFront(tb, s), clone: clone}
}

// prgenie returns PRGenie with an empty store.
func (a arena) prgenie() contender {
	program := a.PRGenie().With("VLLM_BASE_URL=" + a.front.url + "/v1")
	return func(tool string, number int) harness.Usage {
		return program.Run(tool, a.Repo, strconv.Itoa(number), "--yes", "--json")
	}
}

// prAgent returns PR-Agent with its defaults, but for the endpoints and the window.
// LiteLLM brings the tokenizer, and with its own price list downloads nothing.
func (a arena) prAgent() contender {
	program := a.Program(harness.Path(a.tb, "PRGENIE_PR_AGENT", "PR-Agent"),
		"GITHUB__BASE_URL="+a.front.url+"/api/v3", "GITHUB__USER_TOKEN="+a.Env["GH_TOKEN"],
		"OPENAI__API_BASE="+a.front.url+"/v1", "OPENAI__KEY=none", "LITELLM_LOCAL_MODEL_COST_MAP=True",
		"CONFIG__MODEL=openai/"+a.Model.Name, "CONFIG__FALLBACK_MODELS=[]",
		"CONFIG__MAX_MODEL_TOKENS="+window, "CONFIG__CUSTOM_MODEL_MAX_TOKENS="+window,
		"CONFIG__PROPAGATE_TOOL_ERRORS=true", "CONFIG__LOG_LEVEL=WARNING")
	return func(tool string, number int) harness.Usage {
		return program.Run(fmt.Sprintf("--pr_url=%s/%s/pull/%d", a.front.url, a.Repo, number), tool)
	}
}

// has reports whether a commit is in the clone.
func (a arena) has(sha string) bool {
	return a.Program("git", "GIT_NO_LAZY_FETCH=1").Command("-C", a.clone, "cat-file", "-e", sha).Run() == nil
}

// change asks git what a pull request changes.
func (a arena) change(number int) change {
	var pull struct{ Base, Head struct{ SHA string } }
	a.Get(fmt.Sprintf("/pulls/%d", number), &pull)
	git := a.Program("git", "GIT_NO_LAZY_FETCH=1")
	whole, err := parseChange(string(git.Run("-C", a.clone, "diff", pull.Base.SHA+"..."+pull.Head.SHA).Stdout))
	harness.Check(a.tb, err)
	return whole
}

// measure runs the three tools in turn, on a repository and a prefix cache that no run has touched.
func (a arena) measure(run contender, number int, whole change) (c cost) {
	a.Reset()
	for _, tool := range tools {
		calls, writes := a.Stats().Model.Calls, a.writes()
		var usage harness.Usage
		inModel := a.front.during(whole, func() { usage = run(tool, number) })
		if a.writes() == writes {
			a.tb.Fatalf("%s of %d posted nothing:\n%s", tool, number, usage.Stdout)
		}
		read := whole.readIn(a.readings(calls, &c)...)
		if tool == "review" {
			c.reviewed, c.skipped = read, skipped(usage.Stdout)
		}
		c.lines += read.lines()
		c.outside += usage.Wall - inModel
		c.peakMB = max(c.peakMB, usage.PeakMB)
	}
	c.requests = a.Stats().Requests.Total
	return c
}

// readings adds the tokens of the calls from this one on to the cost, and returns their prompts but for reflections.
func (a arena) readings(from int, c *cost) (prompts []string) {
	var calls []struct {
		Request chat `json:"request"`
		Status  int  `json:"status"`
		Usage   struct {
			Prompt  int `json:"prompt_tokens"`
			Details struct {
				Cached int `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
		} `json:"usage"`
	}
	a.Control("prompts", nil, &calls)
	for _, call := range calls[from:] {
		if call.Status != http.StatusOK {
			a.tb.Logf("the model refused a call with status %d, which counts as neither read nor paid for", call.Status)
			continue
		}
		c.tokens += call.Usage.Prompt
		c.uncached += call.Usage.Prompt - call.Usage.Details.Cached
		if script, _ := call.Request.script(); !script.reflection {
			prompts = append(prompts, call.Request.prompt())
		}
	}
	return prompts
}

// writes counts the posts that arrived with the scripted answers' words, so a notice of progress or failure is none.
func (a arena) writes() (n int) {
	var writes []struct {
		Applied bool            `json:"applied"`
		Body    json.RawMessage `json:"body"`
	}
	a.Control("writes", nil, &writes)
	for _, w := range writes {
		if w.Applied && scriptedWords.Match(w.Body) {
			n++
		}
	}
	return n
}

func skipped(output []byte) map[string]string {
	var result struct {
		Coverage struct {
			Skipped []struct{ Path, Reason string }
		}
	}
	_ = json.Unmarshal(output, &result) // PR-Agent prints no JSON, and so names no file.
	reasons := map[string]string{}
	for _, skip := range result.Coverage.Skipped {
		reasons[skip.Path] = skip.Reason
	}
	return reasons
}
