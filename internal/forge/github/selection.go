package github

import "strings"

const (
	actorFields = "__typename login"
	// Every post is read with its text, because only that shows PRGenie's marker.
	postFields = "createdAt body author{" + actorFields + "}"

	// A query costs a point for each 100 lists that it may read, and every thread
	// is a list. So few threads come with a page, and the rest only where there are more.
	threadsWithPage   = 30
	commentsPerThread = 50
)

// selection says how much of an item is read.
type selection int

const (
	// decided is what scores need of an item that is no longer open.
	decided selection = iota
	// current adds the body and the health.
	current
	// whole adds the identity of each post, the commits and the label events.
	whole
)

func (s selection) post() string {
	if s == whole {
		return postFields + " databaseId url lastEditedAt"
	}
	return postFields
}

func (s selection) comments() list { return list{name: "comments", nodes: s.post()} }

func (s selection) reviews() list {
	return list{name: "reviews", nodes: s.post() + " id state submittedAt commit{oid}"}
}

func (s selection) threadComments() list {
	return list{name: "comments", nodes: s.post() + " state pullRequestReview{id}"}
}

func (s selection) threads() list {
	nodes := "id " + s.threadComments().page(commentsPerThread, "")
	if s == whole {
		nodes += " path line startLine originalLine diffSide isResolved isOutdated"
	}
	return list{name: "reviewThreads", nodes: nodes}
}

func filesList() list { return list{name: "files", nodes: "path additions deletions changeType"} }

func checksList() list {
	return list{name: "contexts", nodes: `...on CheckRun{name status conclusion title detailsUrl}
		...on StatusContext{context state description targetUrl}`}
}

func commitsList() list { return list{name: "commits", nodes: "commit{" + commitFields + "}"} }

const commitFields = "oid messageHeadline committedDate author{user{" + actorFields + "}}"

func labelEventsList() list {
	const fields = "{createdAt actor{" + actorFields + "} label{name}}"
	return list{
		name: "timelineItems", args: "itemTypes:[LABELED_EVENT,UNLABELED_EVENT]",
		nodes: "__typename ...on LabeledEvent" + fields + " ...on UnlabeledEvent" + fields,
	}
}

// itemFields are those of an item without its lists of posts.
const itemFields = `__typename id number title url state createdAt updatedAt closedAt
	author{` + actorFields + ` ...on User{createdAt}} labels(first:100){nodes{name}}`

const reactionFields = "reactions{totalCount}"

func healthFields() string {
	return "mergeable tip:commits(last:1){nodes{commit{committedDate statusCheckRollup{id " + checksList().page(maxPage, "") + "}}}}"
}

func (s selection) item() []string {
	fields := []string{itemFields, s.comments().page(maxPage, "")}
	if s >= current {
		fields = append(fields, "body")
	}
	if s == whole {
		fields = append(fields, "labelEvents:"+labelEventsList().page(maxPage, ""))
	}
	return fields
}

func (s selection) issue() string { return strings.Join(append(s.item(), reactionFields), " ") }

func (s selection) pull() string {
	threads := threadsWithPage
	if s == whole {
		threads = maxPage
	}
	fields := append(s.item(),
		"isDraft mergedBy{"+actorFields+"} baseRefName baseRefOid headRefName headRefOid isCrossRepository additions deletions changedFiles",
		filesList().page(maxPage, ""), s.reviews().page(maxPage, ""), s.threads().page(threads, ""),
		"forcePushes:timelineItems(last:100 itemTypes:[HEAD_REF_FORCE_PUSHED_EVENT]){nodes{...on HeadRefForcePushedEvent{createdAt actor{"+actorFields+"}}}}",
	)
	if s >= current {
		fields = append(fields, healthFields(),
			"reviewRequests(first:100){nodes{requestedReviewer{...on Actor{"+actorFields+"} ...on Team{combinedSlug}}}}",
			"repository{id} closingIssuesReferences(first:100){nodes{number repository{id}}}",
		)
	}
	if s == whole {
		fields = append(fields, commitsList().page(maxPage, ""))
	}
	return strings.Join(fields, " ")
}

// rest returns the parts that finish an item's long lists.
func (s selection) rest(n *itemNode) []part {
	o := owner{id: n.ID, kind: n.Typename}
	parts := n.Comments.rest(o, s.comments(), nil)
	parts = append(parts, n.Reviews.rest(o, s.reviews(), nil)...)
	parts = append(parts, n.ReviewThreads.rest(o, s.threads(), func(t *threadNode) []part {
		return t.Comments.rest(owner{id: t.ID, kind: "PullRequestReviewThread"}, s.threadComments(), nil)
	})...)
	parts = append(parts, n.Commits.rest(o, commitsList(), nil)...)
	parts = append(parts, n.LabelEvents.rest(o, labelEventsList(), nil)...)
	parts = append(parts, restOfChecks(n)...)
	// Risk needs every path of an open pull request. For history, a page says enough.
	if n.State == "OPEN" || s == whole {
		parts = append(parts, n.Files.rest(o, filesList(), nil)...)
	}
	return parts
}

func restOfChecks(n *itemNode) []part {
	tip := n.tip()
	if tip == nil || n.State != "OPEN" {
		return nil
	}
	rollup := &tip.StatusCheckRollup
	return rollup.Contexts.rest(owner{id: rollup.ID, kind: "StatusCheckRollup"}, checksList(), nil)
}
