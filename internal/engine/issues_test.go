package engine_test

import (
	"fmt"
	"testing"

	"gh-prgenie/internal/engine"
)

func TestAClusterCommentIsCreatedOnceAndThenFollowsTheMembers(t *testing.T) {
	w := newWorld(t)
	report := func() int {
		return w.forge.As("lin").OpenIssue("Upload times out", "error: upload timed out after 30s")
	}
	w.ref.Number = report()
	w.model.On("submit_clusters", fmt.Sprintf(`{"clusters":[{"issues":[%d],"name":"Upload timeouts"}]}`, w.ref.Number))
	report()
	for _, creates := range []bool{true, false} {
		report()
		w.sync()
		w.ok(w.ClusterIssues(t.Context(), w.repo))
		comment := w.post(engine.Demand).Posts[1]
		w.equal([]bool{comment.Once, comment.CommentID == 0}, []bool{creates, creates})
	}
}
