// Package notify tells webhooks and Slack what needs a person.
//
// It follows the events that calls leave behind, so it can neither delay nor
// decide one. Events become notices in a durable outbox; the notices that are
// due become one message; and that is tried, unchanged, until it is taken.
package notify

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"countersign/internal/catalog"
	"countersign/internal/config"
	"countersign/models"
)

// Options is what a Notifier works with.
type Options struct {
	Store        *models.Store
	Catalog      *catalog.Catalog
	Destinations []config.Destination
	BaseURL      string // of the console, for links
	Log          *slog.Logger
}

// Notifier sends notifications. Every node of a store may run one, and all
// must have the same destinations.
type Notifier struct {
	store        *models.Store
	catalog      *catalog.Catalog
	destinations []destination
	baseURL      string
	log          *slog.Logger
	client       *http.Client
}

// Open returns a Notifier. A new destination hears only of what happens from
// now on, and one that is no longer configured is forgotten with its notices.
func Open(ctx context.Context, options Options) (*Notifier, error) {
	n := &Notifier{store: options.Store, catalog: options.Catalog, baseURL: options.BaseURL, log: options.Log, client: newClient()}
	for i, configured := range options.Destinations {
		d, err := newDestination(configured, i+1)
		if err != nil {
			return nil, err
		}
		if _, listed := n.destination(d.id); !listed {
			n.destinations = append(n.destinations, d)
		}
	}
	if stored, err := storedDestinations(n.store.Read(ctx)); err != nil || len(stored)+len(n.destinations) == 0 {
		return n, err
	}
	return n, n.store.Write(ctx, n.register)
}

func (n *Notifier) destination(id string) (destination, bool) {
	i := slices.IndexFunc(n.destinations, func(d destination) bool { return d.id == id })
	if i < 0 {
		return destination{}, false
	}
	return n.destinations[i], true
}

func storedDestinations(view models.View) (stored []models.Destination, err error) {
	err = view.DB().Find(&stored).Error
	return stored, err
}

func (n *Notifier) register(tx *models.Tx) error {
	ids := []string{""} // never empty: NOT IN () would match nothing
	for _, d := range n.destinations {
		ids = append(ids, d.id)
	}
	var newest int64
	err := errors.Join(
		tx.DB().Where("id NOT IN ?", ids).Delete(&models.Destination{}).Error,
		tx.DB().Where("destination NOT IN ?", ids).Delete(&models.Notice{}).Error,
		tx.Scan("SELECT COALESCE(MAX(id), 0) FROM events", nil, &newest))
	if err != nil {
		return err
	}
	kept, err := storedDestinations(tx.View)
	if err != nil {
		return err
	}
	for _, d := range n.destinations {
		if slices.ContainsFunc(kept, func(k models.Destination) bool { return k.ID == d.id }) {
			continue
		}
		if err := tx.DB().Create(&models.Destination{ID: d.id, AfterEvent: newest}).Error; err != nil {
			return err
		}
	}
	if len(kept) > 0 {
		return nil
	}
	return tx.SetCounter(position, newest)
}

// Run works until ctx ends, or returns at once if there is no destination. A
// slow destination holds up no other.
func (n *Notifier) Run(ctx context.Context) {
	if len(n.destinations) == 0 {
		return
	}
	var workers sync.WaitGroup
	for _, d := range n.destinations {
		workers.Go(func() { n.repeat(ctx, func() error { return n.send(ctx, d) }) })
	}
	n.repeat(ctx, func() error { return n.collect(ctx) })
	workers.Wait()
	n.client.CloseIdleConnections()
}

func (n *Notifier) repeat(ctx context.Context, step func() error) {
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(500 * time.Millisecond):
		}
		err := step()
		if err != nil && !failing && ctx.Err() == nil {
			n.log.Warn("notifications are waiting for the store", "error", err)
		}
		failing = err != nil
	}
}
