// Package operations is the life of a call: admit, claim, send, finish and
// recover. It is the only writer of an operation's state, and knows no protocol.
//
// Two orders make its promise. A write is claimed on disk before it is sent, so
// a crash leaves doubt and never a silent effect. Its outcome is on disk before
// it is answered, so a retry always finds it.
package operations

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"countersign/internal/catalog"
	"countersign/internal/config"
	"countersign/internal/upstream"
	"countersign/models"
)

// Options is what an [Engine] works with.
type Options struct {
	Store   *models.Store
	Config  *config.Config
	Catalog *catalog.Catalog
	Servers upstream.Servers
	Log     *slog.Logger

	// Observe, if set, is told of every submitted call, and of the time that
	// Countersign added to it: all but waiting for a server or a person.
	Observe func(server string, answer Answer, added time.Duration)
}

// Engine runs operations. It is safe for concurrent use.
type Engine struct {
	store   *models.Store
	config  *config.Config
	catalog *catalog.Catalog
	servers upstream.Servers
	log     *slog.Logger
	observe func(string, Answer, time.Duration)

	node       string
	leaseUntil atomic.Int64
	limiters   sync.Map // a client's name to its *rate.Limiter

	// sends outlives every caller. It ends only when shutdown runs out of patience.
	sends     context.Context //nolint:containedctx // the engine's own lifetime
	stopSends context.CancelFunc
	draining  chan struct{}

	mu      sync.Mutex
	flights map[sendID]*flight
	waiting map[models.OperationID][]*Call
}

// Start returns an engine that has put the store in order after the last run.
// The caller must hold the right to serve from it.
func Start(ctx context.Context, options Options) (*Engine, error) {
	e := &Engine{
		store: options.Store, config: options.Config, catalog: options.Catalog, servers: options.Servers,
		log: options.Log, observe: options.Observe,
		node: rand.Text()[:10], draining: make(chan struct{}),
		flights: map[sendID]*flight{}, waiting: map[models.OperationID][]*Call{},
	}
	e.sends, e.stopSends = context.WithCancel(context.WithoutCancel(ctx))
	if err := e.rematchTwins(ctx); err != nil {
		return nil, err
	}
	return e, e.Tend(ctx)
}

// Tend does what is due by the clock: it renews this node's lease, gives up on
// dead nodes' calls, and expires what waited too long. Call it every second.
func (e *Engine) Tend(ctx context.Context) error {
	if err := e.keepLease(ctx); err != nil {
		return err
	}
	return errors.Join(e.recoverOrphans(ctx), e.expireOverdue(ctx), e.catalog.Refresh(ctx))
}

// Drain stops new sends, and lets the running ones finish until ctx ends. Those
// that are left become unknown. Callers that wait for a decision are answered at once.
func (e *Engine) Drain(ctx context.Context) {
	e.mu.Lock()
	close(e.draining)
	flights := make([]*flight, 0, len(e.flights))
	for _, f := range e.flights {
		flights = append(flights, f)
	}
	e.mu.Unlock()

	for _, f := range flights {
		select {
		case <-f.saved:
		case <-ctx.Done():
		}
	}
	e.stopSends()
	for _, f := range flights {
		<-f.ended
	}
}

func (e *Engine) isDraining() bool {
	select {
	case <-e.draining:
		return true
	default:
		return false
	}
}
