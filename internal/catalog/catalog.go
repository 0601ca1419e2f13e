// Package catalog knows the tools: their pinned definitions, their classes, and
// what the config and the admins have set for them.
package catalog

import (
	"context"
	"sync"
	"sync/atomic"

	"countersign/internal/config"
	"countersign/models"
)

// revision is the counter that every change to the catalog's records moves.
const revision = "catalog"

// Catalog keeps a snapshot of the stored catalog. It is safe for concurrent use.
type Catalog struct {
	store  *models.Store
	config *config.Config

	loading sync.Mutex
	current atomic.Pointer[Snapshot]
}

// Open reads the stored catalog.
func Open(ctx context.Context, store *models.Store, cfg *config.Config) (*Catalog, error) {
	c := &Catalog{store: store, config: cfg}
	return c, c.Refresh(ctx)
}

// Current returns the latest snapshot. It has all of this node's changes, and
// other nodes' as of the last [Catalog.Refresh] or [Catalog.In].
func (c *Catalog) Current() *Snapshot { return c.current.Load() }

// In returns the catalog exactly as a transaction sees it.
func (c *Catalog) In(tx *models.Tx) (*Snapshot, error) {
	stored, err := tx.Counter(revision)
	if current := c.Current(); err != nil || current.revision == stored {
		return current, err
	}
	return c.reload(tx.View)
}

// Refresh catches up with what is committed.
func (c *Catalog) Refresh(ctx context.Context) error {
	_, err := c.reload(c.store.Read(ctx))
	return err
}

func (c *Catalog) reload(view models.View) (*Snapshot, error) {
	c.loading.Lock()
	defer c.loading.Unlock()
	stored, err := view.Counter(revision)
	previous := c.Current()
	if err != nil || previous != nil && previous.revision == stored {
		return previous, err
	}
	next, err := load(view, c.config, stored)
	if err != nil {
		return nil, err
	}
	c.current.Store(next)
	if previous != nil {
		close(previous.outdated)
	}
	return next, nil
}

// change commits a change to the catalog's records, and has it take effect.
func (c *Catalog) change(ctx context.Context, change func(*models.Tx, *Snapshot) error) error {
	err := c.store.Write(ctx, func(tx *models.Tx) error {
		before, err := c.In(tx)
		if err != nil {
			return err
		}
		if err := change(tx, before); err != nil {
			return err
		}
		// An instant, not a count, so that a revision which was rolled back is never used again.
		return tx.SetCounter(revision, int64(tx.Now))
	})
	if err != nil {
		return err
	}
	return c.Refresh(context.WithoutCancel(ctx))
}
