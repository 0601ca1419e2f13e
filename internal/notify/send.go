package notify

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"countersign/models"
)

const (
	// A burst is over after a quiet moment, or once its first notice has waited long enough.
	quiet, longestGather = time.Second, 10 * time.Second
	// pause keeps a steady trickle from flooding a channel.
	pause = 5 * time.Second
	// lease is how long other nodes leave a destination to the one that is sending.
	lease = 3 * requestTimeout

	firstBackoff, longestBackoff = 2 * time.Second, 5 * time.Minute
	giveUpAfter                  = 24 * time.Hour
)

var errOutrun = errors.New("another node is sending")

// send makes one try at a destination's next message, if it has one that is due.
func (n *Notifier) send(ctx context.Context, d destination) error {
	view, now := n.store.Read(n.store.Briskly(ctx)), n.store.Now()
	if due, err := isDue(view, d, now); err != nil || !due {
		return err
	}
	record, err := n.claim(ctx, view, d, now)
	if errors.Is(err, errOutrun) {
		return nil
	}
	if err != nil || record.MessageID == "" {
		return err
	}
	refusal := n.post(ctx, d, record.MessageID, record.Message)
	return n.store.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		leased := record.SendAt
		if refusal != nil && ctx.Err() != nil {
			record.SendAt = tx.Now // cut short by shutdown, through no fault of the destination's
		} else {
			n.settle(&record, d, refusal, tx.Now)
		}
		return tx.DB().Select("*").Where("send_at = ?", leased).Updates(&record).Error
	})
}

func isDue(view models.View, d destination, now models.Instant) (bool, error) {
	const query = `SELECT message_id <> '',
		COALESCE((SELECT MIN(due_at) FROM notices WHERE destination = $1 AND due_at <= $2), 0),
		COALESCE((SELECT MAX(due_at) FROM notices WHERE destination = $1 AND due_at <= $2), 0)
		FROM destinations WHERE id = $1 AND send_at <= $2`
	var retry bool
	var first, last models.Instant
	err := view.Scan(query, []any{d.id, int64(now)}, &retry, &first, &last)
	if errors.Is(err, models.ErrNotFound) {
		return false, nil
	}
	return retry || first != 0 && (now.Sub(last) >= quiet || now.Sub(first) >= longestGather), err
}

// claim takes the lease on a destination. Unless it has a message to try again,
// the same transaction swaps its due notices for a new one, or for none if they
// are all out of date.
func (n *Notifier) claim(ctx context.Context, view models.View, d destination, now models.Instant) (record models.Destination, err error) {
	if err := view.DB().Limit(1).Find(&record, "id = ? AND send_at <= ?", d.id, now).Error; err != nil {
		return record, err
	}
	if record.ID == "" {
		return record, errOutrun
	}
	var lastNotice int64
	if record.MessageID == "" {
		var m message
		if m, lastNotice, err = n.compose(view, d, now); err != nil {
			return record, err
		}
		if m.count > 0 {
			record.MessageID, record.Message, record.ComposedAt = newMessageID(), d.render(m), now
		}
	}
	err = n.store.Write(ctx, func(tx *models.Tx) error {
		seen := record.SendAt
		if record.SendAt = tx.Now; record.MessageID != "" {
			record.SendAt = tx.Now.Add(lease)
		}
		taken := tx.DB().Select("*").Where("send_at = ?", seen).Updates(&record)
		if taken.Error != nil {
			return taken.Error
		}
		if taken.RowsAffected == 0 {
			return errOutrun
		}
		_, err := tx.Exec("DELETE FROM notices WHERE destination = $1 AND due_at <= $2 AND id <= $3", d.id, int64(now), lastNotice)
		return err
	})
	return record, err
}

func newMessageID() string { return "msg_" + strings.ToLower(rand.Text()) }

// settle notes how a try went, and when the next may be.
func (n *Notifier) settle(record *models.Destination, d destination, refusal *refusal, now models.Instant) {
	if refusal == nil {
		record.DeliveredAt, record.Problem = now, ""
	} else {
		record.FailedAt, record.Problem = now, refusal.problem
		record.Failures++
		// A message that is itself at fault must not hold up those behind it for a day.
		if hopeless := refusal.ofMessage && record.Failures >= 3; !hopeless && now.Sub(record.ComposedAt) < giveUpAfter {
			record.SendAt = now.Add(max(refusal.retryAfter, min(firstBackoff<<min(record.Failures-1, 16), longestBackoff)))
			n.log.Warn("a notification will be tried again", "destination", d.name, "problem", refusal.problem)
			return
		}
		record.Problem += " The message was given up."
		n.log.Error("a notification was given up", "destination", d.name, "problem", refusal.problem)
	}
	record.MessageID, record.Message, record.Failures, record.SendAt = "", nil, 0, now.Add(pause)
}
