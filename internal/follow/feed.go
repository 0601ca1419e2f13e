// Package follow hands each stored event, once, to everything that is derived
// from events. It works off the path of calls, and gives way to them.
package follow

import (
	"context"
	"log/slog"
	"time"

	"countersign/models"
)

const (
	position = "followed" // the counter that holds the last event seen

	// A batch is sized so that storing it holds the writer for a few milliseconds.
	mostEvents, leastEvents = 256, 8
	mostBytes               = 96 << 10

	// rush is how many events a second mean that calls need the machine.
	rush = 2000
)

// Follower does its reading and thinking first, and returns the change to store.
type Follower func(models.View, *Batch) (func(*models.Tx) error, error)

// Feed reads events for its followers. They share one position, so every feed
// of a store must have the same followers.
type Feed struct {
	store     *models.Store
	log       *slog.Logger
	followers []Follower

	turn  chan struct{} // held for a step
	limit int           // events in the next batch; guarded by turn
}

// New returns a feed that does nothing until it is run or asked to catch up.
func New(store *models.Store, log *slog.Logger, followers ...Follower) *Feed {
	return &Feed{store: store, log: log, followers: followers, turn: make(chan struct{}, 1), limit: mostEvents}
}

// Position returns the id of the last event that followers have seen.
func Position(view models.View) (int64, error) { return view.Counter(position) }

// Backlog returns about how many events followers have yet to see.
func Backlog(view models.View) (int64, error) {
	seen, newest, err := progress(view)
	return max(newest-seen, 0), err
}

func progress(view models.View) (seen, newest int64, err error) {
	const query = `SELECT COALESCE((SELECT value FROM counters WHERE name = $1), 0), COALESCE((SELECT max(id) FROM events), 0)`
	err = view.Scan(query, []any{position}, &seen, &newest)
	return seen, newest, err
}

// Run follows about once a second, until ctx ends.
func (f *Feed) Run(ctx context.Context) {
	failing := false
	for Pause(ctx, time.Second) {
		err := f.work(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			f.log.Warn("the log's index and the audit chain are falling behind", "error", err)
		}
		failing = err != nil
	}
}

// work follows up to the present. In a rush it rests for most of the time.
func (f *Feed) work(ctx context.Context) error {
	const rest = 15 // times as long as it worked
	view := f.store.Read(ctx)
	seen, goal, err := progress(view)
	for newest := goal; err == nil && seen < goal; {
		began, before := time.Now(), newest
		if err = f.step(ctx); err != nil {
			break
		}
		seen, newest, err = progress(view)
		if took := time.Since(began); rushed(newest-before, took) {
			Pause(ctx, min(rest*took, time.Second))
			seen, newest, err = progress(view)
		}
		goal = min(goal, newest)
	}
	return err
}

// Drain follows up to the present without resting.
func (f *Feed) Drain(ctx context.Context) error {
	view := f.store.Read(ctx)
	seen, goal, err := progress(view)
	for err == nil && seen < goal {
		var newest int64
		if err = f.step(ctx); err == nil {
			seen, newest, err = progress(view)
			goal = min(goal, newest)
		}
	}
	return err
}

// CatchUp is for a reader that wants to see every call made so far. It reports
// that it is behind if that would take long, or slow a rush of calls, or if the
// store cannot be written: what is already indexed can still be read.
func (f *Feed) CatchUp(ctx context.Context) (behind bool) {
	const (
		slight, hopeless = 4 * mostEvents, 50_000 // events
		glance, patience = 20 * time.Millisecond, 5 * time.Second
	)
	view := f.store.Read(ctx)
	seen, newest, err := progress(view)
	switch backlog := newest - seen; {
	case err != nil || backlog > hopeless:
		return true
	case backlog <= 0:
		return false
	case backlog > slight:
		Pause(ctx, glance)
		if _, later, err := progress(view); err != nil || rushed(later-newest, glance) {
			return true
		}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return f.Drain(ctx) != nil
}

// step gives one batch to every follower, and stores their changes together.
func (f *Feed) step(ctx context.Context) error {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	_, err := f.store.Follow(f.store.Briskly(ctx), position, f.limit, f.derive)
	return err
}

func (f *Feed) derive(view models.View, events []*models.Event) (func(*models.Tx) error, error) {
	after, err := Position(view)
	if err != nil {
		return nil, err
	}
	batch, err := load(view, after, events)
	if err != nil {
		return nil, err
	}
	f.limit = min(max(len(events)*mostBytes/(batch.bytes+1), leastEvents), mostEvents)
	changes := make([]func(*models.Tx) error, len(f.followers))
	for i, follower := range f.followers {
		if changes[i], err = follower(view, batch); err != nil {
			return nil, err
		}
	}
	return func(tx *models.Tx) error {
		for _, change := range changes {
			if err := change(tx); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// rushed ignores a handful of events, which say little about a short while.
func rushed(events int64, within time.Duration) bool {
	return events >= 16 && float64(events) > rush*within.Seconds()
}

// Pause waits, and reports whether ctx outlived the wait.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
