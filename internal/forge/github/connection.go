package github

import (
	"fmt"
	"slices"
)

// list is a paged field of the schema.
type list struct {
	name, args string
	// nodes is the selection on each entry.
	nodes string
}

// page returns the selection of size entries after a cursor, which may be empty.
func (l list) page(size int, after string) string {
	args := l.args
	if after != "" {
		args += " after:" + quote(after)
	}
	return fmt.Sprintf("%s(first:%d %s){pageInfo{hasNextPage endCursor} nodes{%s}}", l.name, size, args, l.nodes)
}

// connection is what has been read of a list.
type connection[T any] struct {
	// Nodes has nil for an entry that failed or may not be seen.
	Nodes    []*T
	PageInfo pageInfo
}

type pageInfo struct {
	HasNextPage bool
	EndCursor   string
}

// entries returns the nodes that arrived.
func (c *connection[T]) entries() []*T {
	return slices.DeleteFunc(slices.Clone(c.Nodes), func(node *T) bool { return node == nil })
}

// owner is the node that a list belongs to.
type owner struct{ id, kind string }

// rest returns the parts that read the list to its end. Each, unless nil, does
// the same for the lists inside an entry.
func (c *connection[T]) rest(o owner, l list, each func(*T) []part) []part {
	var parts []part
	if each != nil {
		for _, node := range c.entries() {
			parts = append(parts, each(node)...)
		}
	}
	return append(parts, c.next(o, l, each)...)
}

func (c *connection[T]) next(o owner, l list, each func(*T) []part) []part {
	if !c.PageInfo.HasNextPage {
		return nil
	}
	field := fmt.Sprintf("node(id:%s){...on %s{list:%s}}", quote(o.id), o.kind, l.page(maxPage, c.PageInfo.EndCursor))
	return []part{newPart(field, func(node struct{ List connection[T] }) []part {
		c.Nodes, c.PageInfo = append(c.Nodes, node.List.Nodes...), node.List.PageInfo
		node.List.PageInfo = pageInfo{}
		return append(node.List.rest(o, l, each), c.next(o, l, each)...)
	})}
}
