package history

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"countersign/internal/catalog"
	"countersign/models"
)

// Topic is a kind of event that can be listed by itself.
type Topic string

// The topics.
const (
	Decisions     Topic = "decisions" // people's approvals, denials and settlements
	PolicyChanges Topic = "policy"    // admins' settings and reviews, and changed definitions

	approvals Topic = "approved"
	denials   Topic = "denied"
	expiries  Topic = "expired"
)

// mark files an event under its topics.
func (c *indexChange) mark(event *models.Event, op *models.Operation) {
	var waited models.Instant
	file := func(topic Topic) {
		c.marks = append(c.marks, []any{topic, event.At, event.ID, event.OperationID, waited})
	}
	switch event.Kind {
	case catalog.EventPolicyChanged, catalog.EventToolReviewed, catalog.EventToolChanged:
		file(PolicyChanges)
	case models.EventApproved:
		file(approvals)
	case models.EventDenied:
		file(denials)
	case models.EventExpired:
		file(expiries)
	}
	if event.ActorKind != models.ByPerson || op == nil {
		return
	}
	switch event.Kind {
	case models.EventApproved, models.EventDenied, models.EventUsedEarlier:
		if waited = event.At - op.HeldAt; op.HeldAt == 0 || waited <= 0 { // it has been held again since
			waited = event.At - op.CreatedAt
		}
		file(Decisions)
	case models.EventSettled:
		file(Decisions)
	}
}

// Record is an event, with the operation that it concerns if there is one.
type Record struct {
	Event     models.Event
	Operation *models.Operation // as [models.Brief] gives it
	Waited    time.Duration     // for a decision on a held call, since it was held
}

// Records is part of a list of events, newest first.
type Records struct {
	Items  []Record
	Next   string
	Behind bool
}

// Records lists the events of a topic. The cursor and limit are as for [Log.List].
func (l *Log) Records(ctx context.Context, topic Topic, cursor string, limit int) (Records, error) {
	at, id := int64(math.MaxInt64), int64(0)
	if cursor != "" {
		if _, err := fmt.Sscanf(cursor, "%d.%d", &at, &id); err != nil {
			return Records{}, errCursor
		}
	}
	page, view := Records{Behind: l.feed.CatchUp(ctx)}, l.read(ctx)
	limit = pageSize(limit)
	var marked []struct {
		models.Event
		Waited int64
	}
	err := view.DB().Raw(`SELECT events.*, waited FROM (SELECT event_id, waited FROM log_marks
		WHERE topic = ? AND (at, event_id) < (?, ?) ORDER BY at DESC, event_id DESC LIMIT ?) AS marks
		JOIN events ON events.id = event_id ORDER BY events.at DESC, events.id DESC`, topic, at, id, limit+1).Scan(&marked).Error
	if err != nil {
		return page, err
	}
	if len(marked) > limit {
		marked = marked[:limit]
		page.Next = fmt.Sprintf("%d.%d", marked[limit-1].At, marked[limit-1].ID)
	}
	ids := make([]models.OperationID, len(marked))
	for i, m := range marked {
		ids[i] = m.OperationID
	}
	operations, err := view.Briefs(ids)
	for _, m := range marked {
		record := Record{Event: m.Event, Waited: time.Duration(m.Waited) * time.Microsecond}
		if i := slices.IndexFunc(operations, func(op *models.Operation) bool { return op.ID == m.OperationID }); i >= 0 {
			record.Operation = operations[i]
		}
		page.Items = append(page.Items, record)
	}
	return page, err
}

func timeToDecision(view models.View, since models.Instant) (median time.Duration, decisions int, err error) {
	const latest = "SELECT waited FROM log_marks WHERE topic = ? AND at >= ? AND waited > 0 ORDER BY at DESC LIMIT 1000"
	var found struct{ Waited, Decisions int64 }
	err = view.DB().Raw(`WITH latest AS MATERIALIZED (`+latest+`) SELECT waited, (SELECT count(*) FROM latest) AS decisions
		FROM latest ORDER BY waited LIMIT 1 OFFSET (SELECT count(*) / 2 FROM latest)`, Decisions, since).Scan(&found).Error
	return time.Duration(found.Waited) * time.Microsecond, int(found.Decisions), err
}
