// Package app assembles, starts and stops the whole program. The commands, the
// demo and the tests all run this one.
package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"countersign/approvals"
	"countersign/internal/auth"
	"countersign/internal/catalog"
	"countersign/internal/config"
	"countersign/internal/operations"
	"countersign/internal/reconcile"
	"countersign/internal/upstream"
	"countersign/models"
)

// Options says what to run.
type Options struct {
	Config  *config.Config
	Store   models.Options
	Listen  string // host:port; port 0 picks a free one
	Log     *slog.Logger
	Version string
}

// App is a running gateway and console.
type App struct {
	// URL is where it listens, as a browser on this machine would write it.
	URL string
	// BaseURL starts every link: the config's public_url, or else URL.
	BaseURL string

	Config   *config.Config
	Store    *models.Store
	Accounts *auth.Accounts
	Catalog  *catalog.Catalog
	Servers  upstream.Servers
	Engine   *operations.Engine
	Queue    *approvals.Queue
	Desk     *reconcile.Desk

	connections
	upkeep
	notifications

	log     *slog.Logger
	version string
	// observe is told of every call, for the metrics.
	observe func(server string, answer operations.Answer, added time.Duration)
	// stopping is closed when shutdown begins, for streams to end on.
	stopping chan struct{}
	failed   chan error

	jobs     []func(context.Context)
	cleanups []func() error
	closing  sync.Once
	closeErr error
}

// Start opens the store, starts the servers and begins to serve. It does not
// wait for the servers to answer. The app runs until [App.Close].
func Start(ctx context.Context, options Options) (_ *App, err error) {
	a := &App{
		Config: options.Config, version: cmp.Or(options.Version, "dev"), log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		stopping: make(chan struct{}), failed: make(chan error, 1),
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, a.Close())
		}
	}()

	if err := a.openStore(ctx, options.Store); err != nil {
		return nil, err
	}
	listener, err := a.listen(ctx, options.Listen)
	if err != nil {
		return nil, err
	}
	for _, assemble := range []func(context.Context) error{a.assembleOAuth, a.assembleServers, a.assembleEngine, a.assembleUpkeep, a.assembleNotifications} {
		if err := assemble(ctx); err != nil {
			return nil, err
		}
	}
	handler := a.route(options.Listen, a.mcpGateway(), a.httpGateway(), a.console())
	a.startJobs(ctx)
	a.serve(listener, handler)
	return a, nil
}

func (a *App) openStore(ctx context.Context, options models.Options) (err error) {
	options.Log, options.MaxBytes = a.log, a.Config.Limits.Store
	if a.Store, err = models.Open(ctx, options); err != nil {
		return err
	}
	release, err := a.Store.Serve()
	if err != nil {
		return errors.Join(err, a.Store.Close())
	}
	a.atClose(release)
	a.atClose(a.Store.Close)
	a.Accounts = auth.New(a.Store, a.Config.Limits)
	a.Catalog, err = catalog.Open(ctx, a.Store, a.Config)
	return err
}

func (a *App) assembleEngine(ctx context.Context) (err error) {
	for _, server := range a.Servers {
		a.inBackground(server.Run)
	}
	a.Engine, err = operations.Start(ctx, operations.Options{
		Store: a.Store, Config: a.Config, Catalog: a.Catalog, Servers: a.Servers, Log: a.log,
		Observe: func(server string, answer operations.Answer, added time.Duration) {
			if a.observe != nil {
				a.observe(server, answer, added)
			}
		},
	})
	if err != nil {
		return err
	}
	a.Queue = approvals.New(a.Store, a.Engine)
	a.Desk = reconcile.New(a.Store, a.Engine, a.Catalog, a.Servers)
	a.every(time.Second, "tending operations", a.Engine.Tend)
	for name, server := range a.Config.Servers { // each by itself, so that one that hangs delays no other
		if slices.ContainsFunc(slices.Collect(maps.Values(server.Tools)), func(tool config.Tool) bool { return tool.Verify != nil }) {
			a.every(time.Second/4, "checking with "+name, func(ctx context.Context) error { return a.Desk.CheckDue(ctx, name) })
		}
	}
	return a.Desk.Resume(ctx)
}

// Ready reports whether each server has been tried.
func (a *App) Ready() bool {
	for _, server := range a.Servers {
		if server.Health().Status == upstream.Starting {
			return false
		}
	}
	return true
}

// Failed receives if the listener breaks. The app should then be closed.
func (a *App) Failed() <-chan error { return a.failed }

// Close lets running calls finish, for up to the config's shutdown_grace, then
// stops the servers and closes the store. It may be called more than once.
func (a *App) Close() error {
	a.closing.Do(func() {
		close(a.stopping)
		for _, cleanup := range slices.Backward(a.cleanups) {
			a.closeErr = errors.Join(a.closeErr, cleanup())
		}
	})
	return a.closeErr
}

// atClose adds a cleanup. They run last to first.
func (a *App) atClose(cleanup func() error) { a.cleanups = append(a.cleanups, cleanup) }
