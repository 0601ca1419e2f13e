package notify

import (
	"context"
	"errors"
	"time"

	"countersign/models"
)

// position is the counter that holds the last event seen.
const position = "notified"

// The kinds of notice, as webhooks name them.
const (
	held     = "held"
	expiring = "expiring"
	unknown  = "unknown"
	alerted  = "late_answer"
	handoff  = "handoff"
)

// collect turns the events since it last ran into notices.
func (n *Notifier) collect(ctx context.Context) error {
	const batch = 500
	for ctx.Err() == nil {
		if seen, err := n.store.Follow(n.store.Briskly(ctx), position, batch, queueNotices); err != nil || seen < batch {
			return err
		}
	}
	return nil
}

func queueNotices(view models.View, events []*models.Event) (func(*models.Tx) error, error) {
	destinations, err := storedDestinations(view)
	if err != nil {
		return nil, err
	}
	var rows [][]any
	for _, event := range events {
		notices, err := noticesOf(view, event)
		if err != nil {
			return nil, err
		}
		for _, d := range destinations {
			for _, n := range notices {
				if event.ID > d.AfterEvent {
					rows = append(rows, []any{d.ID, n.Kind, event.OperationID, n.DueAt, n.ExpiresAt, n.Giver, n.Receiver})
				}
			}
		}
	}
	return func(tx *models.Tx) error {
		return tx.InsertRows("notices (destination, kind, operation_id, due_at, expires_at, giver, receiver)", rows, "DO NOTHING")
	}, nil
}

func noticesOf(view models.View, e *models.Event) ([]models.Notice, error) {
	switch {
	case e.Kind == models.EventHeld:
		reminder, err := reminderOf(view, e)
		return append(reminder, models.Notice{Kind: held, DueAt: e.At}), err
	case e.Kind == models.EventExtended:
		return reminderOf(view, e)
	case e.Kind == models.EventAlerted:
		return []models.Notice{{Kind: alerted, DueAt: e.At}}, nil
	case e.Kind == models.EventHandedOver:
		return []models.Notice{{Kind: handoff, DueAt: e.At, Giver: e.Actor, Receiver: e.Subject}}, nil
	case e.State == models.Unknown:
		if again, err := wasUnknown(view, e); err != nil || again {
			return nil, err
		}
		return []models.Notice{{Kind: unknown, DueAt: e.At}}, nil
	}
	return nil, nil
}

// reminderOf plans a reminder for the last quarter of the time that an event
// left, and no more than ten minutes before its end.
func reminderOf(view models.View, e *models.Event) ([]models.Notice, error) {
	var deadline models.Instant
	err := view.Scan("SELECT expires_at FROM operations WHERE id = $1 AND state = 'awaiting_approval'", []any{int64(e.OperationID)}, &deadline)
	if errors.Is(err, models.ErrNotFound) {
		return nil, nil
	}
	lead := min(deadline.Sub(e.At)/4, 10*time.Minute)
	return []models.Notice{{Kind: expiring, DueAt: deadline.Add(-lead), ExpiresAt: deadline}}, err
}

// wasUnknown reports whether an event only ends a safe resend as it began. An
// agent may try those in a loop.
func wasUnknown(view models.View, e *models.Event) (again bool, err error) {
	err = view.Scan(`SELECT COALESCE((SELECT state FROM events WHERE operation_id = $1 AND id < $2
		AND state NOT IN ('', 'running', 'awaiting_input') ORDER BY id DESC LIMIT 1), '') = 'unknown'`, []any{int64(e.OperationID), e.ID}, &again)
	return again, err
}
