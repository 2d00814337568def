//go:build gitea && bench

package gitea

import "testing"

// Gitea needs minutes to open so many: scripts/test-gitea -tags gitea,bench -run ThreeHundred -v
func TestSyncOfThreeHundredPulls(t *testing.T) { start(t).syncsOnlyWhatChanged(t, 300) }
