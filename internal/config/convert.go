package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/config/document"
)

// conversion turns the value of one of PR-Agent's keys into the value of ours,
// or nil to leave ours alone. An error beside a value says what was left out.
type conversion func(theirs document.Node, current Settings) (*document.Node, error)

// when converts a switch that sets value in one position and does nothing in the other.
func when(position bool, value document.Node) conversion {
	return func(theirs document.Node, _ Settings) (*document.Node, error) {
		if on, err := document.Bool(theirs.Text); err != nil || on != position {
			return nil, err
		}
		return &value, nil
	}
}

// onOpen converts a switch that adds one tool to automation.on_open or takes it away.
func onOpen(tool Tool) conversion {
	return func(theirs document.Node, current Settings) (*document.Node, error) {
		on, err := document.Bool(theirs.Text)
		if err != nil {
			return nil, err
		}
		tools := union(current.Automation.OnOpen, []Tool{tool})
		return new(document.Texts(slices.DeleteFunc(tools, func(t Tool) bool { return t == tool && !on }))), nil
	}
}

func pushTrigger(theirs document.Node, current Settings) (*document.Node, error) {
	on, err := document.Bool(theirs.Text)
	switch {
	case err != nil:
		return nil, err
	case !on:
		return &document.Node{}, nil
	case len(current.Automation.OnPush) == 0:
		return new(document.Texts(Defaults().Automation.OnPush)), nil
	}
	return nil, nil
}

// commandTools converts a list such as ["/describe", "/review"].
func commandTools(theirs document.Node, _ Settings) (*document.Node, error) {
	if theirs.Kind != document.List {
		return nil, errors.New(`takes a list, such as ["/review"]`)
	}
	byCommand := map[string]Tool{
		"review": ToolTriage, "review_pr": ToolTriage, "auto_review": ToolTriage,
		"describe": ToolDescribe, "describe_pr": ToolDescribe,
		"improve": ToolImprove, "improve_code": ToolImprove,
		"update_changelog": ToolChangelog,
	}
	var tools []Tool
	var unused []string
	for _, item := range theirs.Items {
		command, flags, _ := strings.Cut(strings.TrimSpace(item.Text), " ")
		tool, ok := byCommand[document.Canonical(strings.TrimPrefix(command, "/"))]
		if !ok {
			unused = append(unused, fmt.Sprintf("%.40q cannot run unasked", command))
			continue
		}
		tools = union(tools, []Tool{tool})
		if flags != "" {
			unused = append(unused, fmt.Sprintf("the flags of %s have no effect (set those keys in their own sections)", command))
		}
	}
	if len(unused) > 0 {
		return new(document.Texts(tools)), fmt.Errorf("is honoured in part: %.400s", strings.Join(unused, ", "))
	}
	return new(document.Texts(tools)), nil
}

// labelDescriptions converts [custom_labels."Name"] tables, each with a description.
func labelDescriptions(theirs document.Node, _ Settings) (*document.Node, error) {
	theirs.Items = slices.Clone(theirs.Items)
	for i, label := range theirs.Items {
		if label.Kind != document.Table {
			continue
		}
		theirs.Items[i] = document.Node{Key: label.Key, Line: label.Line, Kind: document.Scalar}
		for _, member := range label.Items {
			if document.Canonical(member.Key) == "description" {
				theirs.Items[i].Text = member.Text
			}
		}
	}
	return &theirs, nil
}
