package engine

import (
	"context"
	"errors"

	"gh-prgenie/nemoclaw"
)

// errand is how far one run of a tool has got. A model words each answer anew,
// so after a crash the draft that was being sent is sent on, not made again.
type errand struct {
	// For is what the run answers, such as a head commit.
	For          string `json:"for,omitempty"`
	Acknowledged bool   `json:"acknowledged,omitempty"`
	// Partial reports that what needs no model has been proposed.
	Partial bool `json:"partial,omitempty"`
	// Hash names the draft once it is about to be sent.
	Hash string `json:"hash,omitempty"`
	Done bool   `json:"done,omitempty"`
}

// carryOut runs a job and sends its draft, or goes on with the send that the errand under key had begun.
// With a nil approval the draft waits.
func (v *visit) carryOut(ctx context.Context, key string, e errand, job Job, approval *nemoclaw.Approval) Act {
	act := Act{Tool: job.Tool, Ref: job.Ref, Hash: e.Hash}
	if e.Hash == "" {
		act.Result, act.Err = v.Run(ctx, job)
		if act.DraftID == "" {
			return act
		}
	}
	if approval == nil {
		return act
	}
	// What is left of a failed run is sent too, but the run is still owed.
	if act.Err == nil {
		e.Hash = act.Hash
		if act.Err = v.errands.Put(ctx, key, e); act.Err != nil {
			return act
		}
	}
	approval.ID, approval.Hash = job.Tool.DraftID(job.Ref), act.Hash
	receipt, err := v.Send(ctx, *approval)
	act.Sent = receipt.Sent()
	switch {
	case errors.Is(err, nemoclaw.ErrNoDraft):
		err = nil
	case errors.Is(err, nemoclaw.ErrStale):
		e.Hash = ""
		err = errors.Join(err, v.errands.Put(ctx, key, e))
	}
	act.Err = errors.Join(act.Err, err)
	return act
}
