package app

import (
	"context"
	"sync"
	"time"
)

// inBackground has a job run from the start of serving until calls have drained.
func (a *App) inBackground(job func(context.Context)) { a.jobs = append(a.jobs, job) }

// every has runOnce called at an interval. A failure is logged once, not every time.
func (a *App) every(interval time.Duration, what string, runOnce func(context.Context) error) {
	a.inBackground(func(ctx context.Context) {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for failing := false; ; {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			err := runOnce(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				a.log.Error(what+" failed, and will be tried again", "error", err)
			}
			failing = err != nil
		}
	})
}

func (a *App) startJobs(ctx context.Context) {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	for _, job := range a.jobs {
		running.Go(func() { job(ctx) })
	}
	a.atClose(func() error {
		stop()
		running.Wait()
		return nil
	})
}
