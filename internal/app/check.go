package app

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"slices"
	"time"

	"countersign/internal/catalog"
	"countersign/internal/config"
	"countersign/internal/upstream"
	"countersign/models"
)

// Survey is how the servers would be found if the program started now.
type Survey struct {
	Health  map[string]upstream.Health
	Catalog *catalog.Snapshot
}

// Check tries each server once, calls no tool, and stops what it started. A
// server that is still starting when ctx ends is reported so.
//
// The tools that it sees go into a scratch copy of the store's catalog. In the
// real one, a trial config would pin definitions under a running gateway.
func Check(ctx context.Context, cfg *config.Config, store *models.Store) (_ Survey, err error) {
	a := &App{Config: cfg, Store: store, log: slog.New(slog.DiscardHandler), stopping: make(chan struct{})}
	defer func() { err = errors.Join(err, a.Close()) }()
	for _, assemble := range []func(context.Context) error{a.copyCatalog, a.assembleOAuth, a.assembleServers} {
		if err := assemble(ctx); err != nil {
			return Survey{}, err
		}
	}
	for _, server := range a.Servers {
		a.inBackground(server.Run)
	}
	a.startJobs(ctx)

	// Each is taken as it first settles: a later retry may be under way by the end.
	health := map[string]upstream.Health{}
	for waiting := slices.Collect(maps.Keys(a.Servers)); len(waiting) > 0; time.Sleep(20 * time.Millisecond) {
		waiting = slices.DeleteFunc(waiting, func(name string) bool {
			health[name] = a.Servers[name].Health()
			return health[name].Status != upstream.Starting || ctx.Err() != nil
		})
	}
	return Survey{health, a.Catalog.Current()}, nil
}

func (a *App) copyCatalog(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "countersign-check-")
	if err != nil {
		return err
	}
	a.atClose(func() error { return os.RemoveAll(dir) })
	scratch, err := models.Open(ctx, models.Options{Dir: dir})
	if err != nil {
		return err
	}
	a.atClose(scratch.Close)
	if err := errors.Join(copyRecords[models.ToolRecord](ctx, a.Store, scratch), copyRecords[models.ToolSetting](ctx, a.Store, scratch)); err != nil {
		return err
	}
	a.Catalog, err = catalog.Open(ctx, scratch, a.Config)
	return err
}

func copyRecords[Record any](ctx context.Context, from, to *models.Store) error {
	var records []Record
	if err := from.Read(ctx).DB().Find(&records).Error; err != nil || len(records) == 0 {
		return err
	}
	return to.Write(ctx, func(tx *models.Tx) error { return tx.DB().CreateInBatches(records, 100).Error })
}
