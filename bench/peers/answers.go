//go:build bench && linux

package peers

import (
	"encoding/json"
	"regexp"
	"strings"
)

// chat is a request to the model.
type chat struct {
	Messages []struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	} `json:"messages"`
	Format struct {
		Schema struct {
			Name string `json:"name"`
		} `json:"json_schema"`
	} `json:"response_format"`
}

// prompt joins the messages as the stand-in does.
func (c chat) prompt() string {
	var text strings.Builder
	for _, m := range c.Messages {
		text.WriteString("<" + m.Role + ">" + m.Content + "\n")
	}
	return text.String()
}

// script is the answer to one kind of call. $PATH and $CODE stand for a changed line of its prompt.
type script struct {
	// schema is the name of PRGenie's answer type, or a type that PR-Agent's prompt declares.
	schema string
	// reflection marks a second look at findings, which reads nothing new.
	reflection bool
	content    string
}

// scriptedWords are found in any post that was made from a scripted answer.
var scriptedWords = regexp.MustCompile(`This can overflow|Checks the length`)

var scripts = []script{
	{schema: "submit_review", content: `{"findings": [{"path": $PATH, "quote": $CODE, "line": 0, "problem": "This can overflow.", "severity": "major", "suggestion": ""}],
		"security": [], "tests": false, "effort": 2, "verdict": "COMMENT", "requirements": []}`},
	{schema: "submit_description", content: `{"summary": ["Checks the length"], "types": ["Enhancement"], "title": "Check the length",
		"files": [{"path": $PATH, "change": "Checks the length"}], "edges": [], "labels": []}`},
	{schema: "submit_suggestions", content: `{"suggestions": [{"path": $PATH, "quote": $CODE, "line": 0, "problem": "This can overflow.", "severity": "major",
		"suggestion": "check(length);"}]}`},
	{schema: "submit_scores", reflection: true, content: `{"scores": [{"finding": 1, "reason": "It is a real fault.", "score": 8}]}`},

	{schema: "class PRReview(", content: `review:
  estimated_effort_to_review_[1-5]: 2
  relevant_tests: "No"
  key_issues_to_review:
  - {relevant_file: $PATH, issue_header: Possible Bug, issue_content: This can overflow., start_line: 1, end_line: 1}
  security_concerns: "No"`},
	{schema: "class PRDescription(", content: `type: [Enhancement]
description: "- Checks the length"
title: Check the length
pr_files:
- {filename: $PATH, changes_summary: "- Checks the length", changes_title: Check the length, label: enhancement}`},
	{schema: "class PRCodeSuggestionsFeedback(", reflection: true, content: `code_suggestions:
- {suggestion_summary: Check the length, relevant_file: $PATH, relevant_lines_start: 1, relevant_lines_end: 1, suggestion_score: 8, why: It is a real fault.}`},
	{schema: "class PRCodeSuggestions(", content: `code_suggestions:
- {relevant_file: $PATH, language: c, existing_code: $CODE, suggestion_content: This can overflow., improved_code: "check(length);",
   one_sentence_summary: Check the length, label: possible issue}`},
}

func (c chat) script() (script, bool) {
	for _, s := range scripts {
		if c.Format.Schema.Name == s.schema || len(c.Messages) > 0 && strings.Contains(c.Messages[0].Content, s.schema) {
			return s, true
		}
	}
	return script{}, false
}

// answer returns a valid answer with one finding, on the longest added line that the prompt shows.
// A call without a script gets the stand-in's own answer.
func (c chat) answer(change change) (content string, scripted bool) {
	s, scripted := c.script()
	var chosen line
	for l := range change.shownIn(c.prompt()) {
		if chosen.sign != "+" || l.sign == "+" && len(l.text) > len(chosen.text) {
			chosen = l
		}
	}
	return strings.NewReplacer("$PATH", quote(chosen.path), "$CODE", quote(chosen.text)).Replace(s.content), scripted
}

// quote writes a string that is both JSON and YAML.
func quote(s string) string {
	quoted, _ := json.Marshal(s) // A string cannot fail.
	return string(quoted)
}
