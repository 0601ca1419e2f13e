package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// growth checks that ten times the work takes about ten times the time and memory.
func (b *bench) growth(ctx context.Context) error {
	for _, megabytes := range []int{1, 10} {
		note := strings.Repeat("ten bytes ", megabytes*100_000)
		large := func() call {
			c := write()
			c.note = note
			return c
		}
		err := b.grow(ctx, fmt.Sprintf("a write of %d MB", megabytes), 1, 1, large)
		if err != nil {
			return err
		}
	}
	for _, calls := range []int64{500, 5000} {
		if err := b.grow(ctx, fmt.Sprintf("a burst of %d similar writes", calls), manyCallers, calls, write); err != nil {
			return err
		}
	}
	return nil
}

// grow measures some calls on a new gateway, up to their showing as duplicates.
func (b *bench) grow(ctx context.Context, what string, callers int, calls int64, next func() call) error {
	var took []time.Duration
	var memory []float64
	for range b.rounds {
		g, err := b.serve(ctx, "", 0)
		if err != nil {
			return err
		}
		// Asking for the list has the gateway catch up at once.
		g.rest = func(ctx context.Context) error { return g.API(g.admin).Get(ctx, "duplicates", new(struct{})) }
		g.peakMemory()
		idle := g.peakMemory()
		r, err := b.drive(ctx, g.target, callers, times(calls, next))
		if err != nil {
			return err
		}
		took, memory = append(took, r.tookInFull), append(memory, g.peakMemory()-idle)
		b.stopGateways()
	}
	report(what, "%s, and %.0f MB more memory", median(took).Round(time.Millisecond), median(memory))
	return nil
}
