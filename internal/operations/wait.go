package operations

import (
	"context"
	"slices"
	"time"

	"countersign/models"
)

// slowPoll backs up the signal from other nodes, which a broken connection can lose.
const slowPoll = 5 * time.Second

// conclude waits for what an admitted call is owed, and answers it.
func (e *Engine) conclude(ctx context.Context, a *admission) (Answer, time.Duration) {
	switch {
	case a.answer != nil:
		return *a.answer, 0
	case a.attempt.Disposition == models.Conflicted:
		return a.conflictAnswer(), 0
	}
	op, waited := a.Op, time.Duration(0)
	switch {
	case a.flight != nil:
		op, waited = e.awaitFlight(ctx, a.flight)
	case op.State == models.AwaitingApproval, op.State == models.Running && !a.call.Impatient:
		start := time.Now()
		op = e.await(ctx, op, a.call)
		waited = time.Since(start)
		if a.attempt.WaitsUntil != 0 && ctx.Err() != nil {
			e.waitsUntil(a.attempt.ID, e.store.Now())
		}
	}
	return answerFor(op, a.attempt.ID, a.attempt.Disposition), waited
}

// awaitFlight waits for the caller's own send, however long the server takes.
func (e *Engine) awaitFlight(ctx context.Context, f *flight) (*models.Operation, time.Duration) {
	start := time.Now()
	var patience <-chan time.Time
	for {
		select {
		case <-f.saved:
			if f.outcome != nil {
				return f.outcome, f.took
			}
		case <-f.stalling: // an answer that is not on disk is not given
			if patience == nil {
				patience = time.After(e.config.Hold)
			}
			continue
		case <-patience:
		case <-ctx.Done():
		}
		return &f.claimed, time.Since(start)
	}
}

// await waits up to the hold time for a held or running operation to get
// further, and returns it as it then stands.
func (e *Engine) await(ctx context.Context, op *models.Operation, call *Call) *models.Operation {
	id := op.ID
	moved, stop := e.store.Watch(id)
	defer stop()
	if call != nil {
		defer e.listWaiter(id, call)()
	}
	deadline, poll := time.NewTimer(e.config.Hold), time.NewTicker(slowPoll)
	defer deadline.Stop()
	defer poll.Stop()

	for draining := e.draining; ; {
		var state models.State
		view := e.store.Read(ctx)
		if view.Scan("SELECT state FROM operations WHERE id = $1", []any{id}, &state) == nil && state != op.State {
			if current, err := view.Operation(id); err == nil {
				op = current
			}
		}
		if op.State != models.Running && (op.State != models.AwaitingApproval || draining == nil) {
			return op
		}
		select {
		case <-moved:
		case <-poll.C:
		case <-draining:
			draining = nil // a running call may yet finish
		case <-deadline.C:
			return op
		case <-ctx.Done():
			return op
		}
	}
}

// listWaiter lets a send that an approval starts reach the agent that waits for it.
func (e *Engine) listWaiter(id models.OperationID, call *Call) (remove func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.waiting[id] = append(e.waiting[id], call)
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.waiting[id] = slices.DeleteFunc(e.waiting[id], func(c *Call) bool { return c == call }); len(e.waiting[id]) == 0 {
			delete(e.waiting, id)
		}
	}
}

// waitsUntil tells approvers, on any node, how long an attempt's agent is waiting.
func (e *Engine) waitsUntil(attempt models.RequestID, until models.Instant) {
	e.store.WriteSoon(func(tx *models.Tx) error {
		_, err := tx.Exec("UPDATE attempts SET waits_until = $1 WHERE id = $2", until, attempt)
		return err
	})
}
