package cluster_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

func uploads() []cluster.Issue {
	return []cluster.Issue{
		{Number: 1, Title: "Upload timeout on large files", Demand: 1},
		{Number: 2, Title: "Large uploads hit a timeout behind a proxy", Demand: 5},
		{Number: 3, Title: "Timeout when uploading large videos", Demand: 2},
		{Number: 4, Title: "Large upload timeout, mobile network", Demand: 1},
		{Number: 5, Title: "Dark theme", Demand: 9},
	}
}

var newcomer = cluster.Issue{Number: 6, Title: "Upload of a large archive: timeout", Demand: 50}

// agreeing confirms every group as it was shown.
func agreeing(req llm.Request) any {
	var clusters []string
	for group := range strings.SplitSeq(req.Shared, "\n\n") {
		numbers := strings.Join(regexp.MustCompile(`(?m)^#\d+`).FindAllString(group, -1), ",")
		clusters = append(clusters, `{"name":"Agreed","issues":[`+strings.ReplaceAll(numbers, "#", "")+`]}`)
	}
	return `{"clusters":[` + strings.Join(clusters, ",") + `]}`
}

// round runs the three steps, and stores and loads the state as a program would.
func round(t rapid.TB, s *cluster.State, model llm.Model, issues []cluster.Issue) {
	t.Helper()
	s.Group(issues)
	verdicts, err := cluster.Confirm(context.Background(), model, *s, issues)
	s.Apply(verdicts)
	raw, _ := json.Marshal(s)
	*s = cluster.State{}
	if err := errors.Join(err, json.Unmarshal(raw, s)); err != nil {
		t.Fatal(err)
	}
}

func confirmed(t *testing.T) *cluster.State {
	var s cluster.State
	round(t, &s, llmtest.New(agreeing), uploads())
	return &s
}

func expect(t *testing.T, s *cluster.State, want ...cluster.Cluster) {
	t.Helper()
	if diff := cmp.Diff(want, s.Clusters, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(cluster.Cluster{}, "Barred")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLocalSigns(t *testing.T) {
	const template = "<!-- Describe the problem with every detail known -->\r\n### Steps to reproduce\r\n- [x] I searched existing reports first\r\n"
	for name, tt := range map[string]struct {
		a, b  string
		alike bool
	}{
		"an error line":      {"a.go:12: panic: nil map in worker 7", "On start\nb.go:90: PANIC: nil map in worker 31", true},
		"a shared reference": {"Since #77.", "See https://example.com/o/r/pull/77", true},
		"a template":         {template, template, false},
		"stack frames":       {"#7 0x1f", "#7 0x2e", false},
	} {
		var s cluster.State
		s.Group([]cluster.Issue{{Number: 1, Title: "Crash", Body: tt.a}, {Number: 2, Title: "Frozen window", Body: tt.b}})
		if (len(s.Clusters) == 1) != tt.alike {
			t.Errorf("%s: clusters = %+v", name, s.Clusters)
		}
	}
}

func TestWithoutAModelGroupsStayUnconfirmed(t *testing.T) {
	var s cluster.State
	s.Group(uploads())
	if _, err := cluster.Confirm(t.Context(), llmtest.New(), s, uploads()); !errors.Is(err, llm.ErrUnavailable) {
		t.Errorf("err = %v", err)
	}
	s.Group(uploads())
	expect(t, &s, cluster.Cluster{ID: 1, Name: uploads()[1].Title, Lead: 2, Issues: []int{2, 3, 1, 4}})
	if _, due := s.Clusters[0].Comment(3); due {
		t.Error("an unconfirmed cluster has a comment")
	}
}

func TestOnlyNumbersThatWereShownCount(t *testing.T) {
	var s cluster.State
	model := llmtest.New(`{"clusters":[{"name":"Slow\nlinks","issues":[1,4,4,5,999]},{"name":"Again","issues":[1,2]},{"name":"Size","issues":[3,2]}]}`)
	for range 3 {
		round(t, &s, model, uploads())
	}
	expect(t, &s,
		cluster.Cluster{ID: 1, Name: "Slow links", Confirmed: true, Lead: 1, Issues: []int{1, 4}},
		cluster.Cluster{ID: 2, Name: "Size", Confirmed: true, Lead: 2, Issues: []int{2, 3}})
	if calls := len(model.Requests()); calls != 1 {
		t.Errorf("%d calls, though nothing was new after the first", calls)
	}
}

func TestANewIssueJoinsAndTheLeadStays(t *testing.T) {
	for answer, want := range map[string][]int{
		`{"clusters":[{"name":"Renamed","issues":[3,6]}]}`: {6, 2, 3, 1, 4},
		`{"clusters":[]}`: {2, 3, 1, 4},
	} {
		s, model := confirmed(t), llmtest.New(answer)
		for range 2 {
			round(t, s, model, append(uploads(), newcomer))
		}
		expect(t, s, cluster.Cluster{ID: 1, Name: "Agreed", Confirmed: true, Lead: 2, Issues: want})
		if len(model.Requests()) != 1 {
			t.Errorf("%d calls, want 1", len(model.Requests()))
		}
	}
}

func TestOneComment(t *testing.T) {
	s := confirmed(t)
	body, due := s.Clusters[0].Comment(4)
	if !due || !strings.Contains(body, "Agreed\n\n- #1\n- #3\n- #4\n") {
		t.Errorf("Comment = %q, %v", body, due)
	}
	if _, due := s.Clusters[0].Comment(5); due {
		t.Error("a small cluster has a comment")
	}
}

func TestTheCommentPassesToANewLeadOnlyIfItWasNeverDrafted(t *testing.T) {
	for _, drafted := range []bool{false, true} {
		s := confirmed(t)
		if s.CommentFor(3, 3) != "" || drafted && s.CommentFor(2, 3) == "" {
			t.Fatal("the comment belongs on the lead alone")
		}
		s.Group(slices.Delete(uploads(), 1, 2))
		if got := s.CommentFor(3, 3); (got == "") != drafted {
			t.Errorf("drafted %t, then the lead closed: %q", drafted, got)
		}
	}
}

func TestSplitSticks(t *testing.T) {
	s := confirmed(t)
	if s.Split(1, 5) == nil || s.Split(1) == nil || s.Split(1, 1, 2, 3, 4) == nil || !errors.Is(s.Split(9, 1), cluster.ErrUnknown) {
		t.Error("a split that makes no sense was accepted")
	}
	if err := s.Split(1, 2, 3); err != nil {
		t.Fatal(err)
	}
	round(t, s, llmtest.New(agreeing), uploads())
	expect(t, s,
		cluster.Cluster{ID: 1, Name: "Agreed", Confirmed: true, Lead: 2, Issues: []int{2, 3}},
		cluster.Cluster{ID: 2, Name: "Agreed (split off)", Confirmed: true, Lead: 1, Issues: []int{1, 4}})

	// An issue that is closed and reopened is placed afresh, but not with those it left.
	round(t, s, llmtest.New(agreeing), uploads()[1:])
	round(t, s, llmtest.New(agreeing), uploads())
	if ids := s.Membership(); ids[1] == 1 || ids[4] == 1 {
		t.Errorf("membership = %v", ids)
	}
}

func TestDismissalWinsOverACallUnderWay(t *testing.T) {
	var s cluster.State
	s.Group(uploads())
	verdicts, err := cluster.Confirm(t.Context(), llmtest.New(agreeing), s, uploads())
	if err := errors.Join(err, s.Dismiss(1)); err != nil {
		t.Fatal(err)
	}
	s.Apply(verdicts)
	round(t, &s, llmtest.New(), append(uploads(), newcomer))
	expect(t, &s)
}

// backlog returns reports of several problems, each in the same words many times.
func backlog(problems, copies int) []cluster.Issue {
	var issues []cluster.Issue
	for i := range problems * copies {
		random := rand.New(rand.NewPCG(uint64(i%problems), 0))
		words := make([]string, 150)
		for j := range words {
			words[j] = fmt.Sprintf("w%xq", random.IntN(5000))
		}
		issues = append(issues, cluster.Issue{Number: i + 1, Title: strings.Join(words[:6], " "), Body: strings.Join(words[6:], " ")})
	}
	return issues
}

func TestABacklogIsWorkedOffWithinTheWindow(t *testing.T) {
	for window, calls := range map[int]int{32768: 1, 4096: 3} {
		var s cluster.State
		model, issues := llmtest.New(agreeing), backlog(40, 12)
		model.About.Window = window
		for range calls + 1 {
			round(t, &s, model, issues)
		}
		if len(s.Clusters) != 40 || len(s.Membership()) != len(issues) || s.Waiting() || len(model.Requests()) != calls {
			t.Errorf("window %d: %d clusters after %d calls", window, len(s.Clusters), len(model.Requests()))
		}
	}
}

func TestAnyHistoryKeepsClustersSound(t *testing.T) {
	all := append(uploads(), newcomer, cluster.Issue{Number: 7, Title: "Dark theme"}, cluster.Issue{Number: 8, Title: "Dark theme colours"})
	numbers := rapid.SliceOfN(rapid.IntRange(0, 9), 0, 8)
	sample.Check(t, func(t *rapid.T) {
		var s cluster.State
		commented := map[int]int{}
		for range 6 {
			closed := numbers.Draw(t, "closed")
			open := slices.DeleteFunc(slices.Clone(all), func(i cluster.Issue) bool { return slices.Contains(closed[:len(closed)/3], i.Number) })
			parts, _ := json.Marshal([]map[string][]int{{"issues": numbers.Draw(t, "first")}, {"issues": numbers.Draw(t, "second")}})
			round(t, &s, llmtest.New(rapid.SampledFrom([]any{agreeing, `{"clusters":` + string(parts) + `}`}).Draw(t, "model")), open)
			_ = s.Split(rapid.IntRange(1, 3).Draw(t, "id"), rapid.IntRange(1, 8).Draw(t, "issue"))

			members := 0
			for _, c := range s.Clusters {
				members += len(c.Issues)
				if len(c.Issues) < 2 || !slices.Contains(c.Issues, c.Lead) || slices.ContainsFunc(c.Issues, func(n int) bool { return slices.Contains(s.Apart, n) }) {
					t.Fatalf("unsound: %+v", s)
				}
				if due := s.CommentFor(c.Lead, 2) != ""; due && commented[c.ID] == 0 {
					commented[c.ID] = c.Lead
				} else if due && commented[c.ID] != c.Lead {
					t.Fatalf("cluster %d comments on a second issue", c.ID)
				}
			}
			if members != len(s.Membership()) {
				t.Fatalf("an issue is in two clusters: %+v", s)
			}
		}
	})
}

func FuzzGroup(f *testing.F) {
	f.Add("Crash on start", "<!-- x\npanic: no such thing #1 0x")
	f.Fuzz(func(t *testing.T, title, body string) {
		var s cluster.State
		round(t, &s, llmtest.New(agreeing), []cluster.Issue{{Number: 1, Title: title, Body: body}, {Number: 2, Title: title, Body: body}})
		if s.Waiting() {
			t.Errorf("still waiting: %+v", s)
		}
	})
}

func BenchmarkGroup(b *testing.B) {
	for name, issues := range map[string][]cluster.Issue{"copies": backlog(81, 40), "distinct": backlog(3240, 1), "identical": backlog(1, 3240)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				new(cluster.State).Group(issues)
			}
		})
	}
}
