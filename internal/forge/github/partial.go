package github

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

type queryError struct {
	Type, Message string
	Path          []any
}

// sift keeps the values, and the list entries in them, that no error touches.
func (c *Client) sift(repo forge.Repo, parts []part, result queryResult) (reply, error) {
	r := reply{values: make([]json.RawMessage, len(parts))}
	partial := func(e queryError) {
		r.partial = cmp.Or(r.partial, fmt.Errorf("%w: %s left out some of %s (%.300s): try again", forge.ErrPartial, c.host, repo, e.Message))
	}
	for i, p := range parts {
		name := alias(result.first + i)
		var broken [][]any
		for _, e := range result.Errors {
			switch {
			case len(e.Path) == 0:
				partial(e)
			case e.Path[0] != name || e.isExpected():
			case p.optional:
				broken = append(broken, nil)
			case len(e.Path) == 1 && strings.HasPrefix(p.field, repositoryField) && (e.Type == "NOT_FOUND" || e.Type == "FORBIDDEN"):
				return reply{}, c.queryFailure(repo, []queryError{e})
			case e.Type == "NOT_FOUND" && len(e.Path) <= 2: // no such number, or an item that was just deleted
			default:
				broken = append(broken, e.Path[1:])
				partial(e)
			}
		}
		r.values[i] = withoutBroken(result.Data[name], broken)
	}
	return r, nil
}

func (e queryError) isHeavy() bool {
	return e.Type == "RESOURCE_LIMITS_EXCEEDED" || e.Type == "MAX_NODE_LIMIT_EXCEEDED" || strings.Contains(e.Message, "result of a timeout")
}

// isExpected reports a refusal that narrow tokens always get, and that asking again cannot mend.
func (e queryError) isExpected() bool {
	return e.Type == "FORBIDDEN" && slices.ContainsFunc(e.Path, func(step any) bool {
		return step == "statusCheckRollup" || step == "reviewRequests" || step == "closingIssuesReferences"
	})
}

func (c *Client) queryFailure(repo forge.Repo, errs []queryError) error {
	e := queryError{Message: "no data"}
	if len(errs) > 0 {
		e = errs[0]
	}
	switch e.Type {
	case "NOT_FOUND":
		return c.notFound(repo.String())
	case "FORBIDDEN":
		return c.forbidden(repo.String(), e.Message)
	case "INSUFFICIENT_SCOPES":
		return fmt.Errorf("%w: the token lacks a scope: run `gh auth refresh --hostname %s --scopes repo,read:org`", forge.ErrSignIn, c.host)
	default:
		return fmt.Errorf("%w: %s could not answer for %s (%.300s): try again later", forge.ErrUnreachable, c.host, repo, e.Message)
	}
}

// withoutBroken drops the outermost list entry on each path, or all of the value
// if a path meets none. A pull request whose files failed must not pass for one
// that has no files.
func withoutBroken(raw json.RawMessage, paths [][]any) json.RawMessage {
	if len(paths) == 0 {
		return raw
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return nil
	}
	for _, path := range paths {
		if !dropEntry(tree, path) {
			return nil
		}
	}
	raw, _ = json.Marshal(tree) // what was decoded encodes
	return raw
}

func dropEntry(tree any, path []any) bool {
	if len(path) == 0 {
		return false
	}
	switch node := tree.(type) {
	case map[string]any:
		name, _ := path[0].(string)
		return dropEntry(node[name], path[1:])
	case []any:
		if i, ok := path[0].(float64); ok && i >= 0 && i < float64(len(node)) {
			node[int(i)] = nil
			return true
		}
	}
	return false
}
