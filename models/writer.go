package models

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	largestGroup = 256
	// lazyDelay is how long a write that nobody waits for looks for company.
	lazyDelay = 50 * time.Millisecond
)

var errClosed = errors.New("the store is closed")

// Write runs change once, as a transaction, and returns when that is synced to
// disk. Writes that wait together share one commit, but one's error undoes only
// its own changes. Nothing else can write meanwhile, so change must be quick,
// and must neither use the network nor call Write.
//
// If ctx ends before its turn, change does not run.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return s.writer.do(&job{cancelled: ctx.Err, change: change})
}

// WriteRepeatable is [Store.Write] for a change that may be undone and run again
// when a neighbour fails. Such changes share a savepoint, which is much of their cost.
func (s *Store) WriteRepeatable(ctx context.Context, change func(*Tx) error) error {
	return s.writer.do(&job{cancelled: ctx.Err, change: change, repeatable: true})
}

// WriteSoon queues a repeatable change that a crash may lose, and does not wait.
// It runs before any write that this process queues after it.
func (s *Store) WriteSoon(change func(*Tx) error) {
	s.writer.enqueue(&job{cancelled: context.Background().Err, change: change, repeatable: true})
}

// Crowded reports whether writes have lately had to wait in numbers.
func (s *Store) Crowded() bool { return s.writer.crowd.Load() > 8<<8 }

// Writable returns nil if the store took its last write, or takes one now.
func (s *Store) Writable(ctx context.Context) error {
	if !s.writer.failing.Load() {
		return nil
	}
	return s.Write(ctx, func(tx *Tx) error { return tx.SetCounter("probe", int64(tx.Now)) })
}

type job struct {
	cancelled  func() error
	change     func(*Tx) error
	repeatable bool
	err        error
	done       chan struct{} // nil if nobody waits
}

// group is what the transactions of one commit share.
type group struct {
	counters map[string]int64
	changed  []OperationID
	maxBytes int64
}

// writer owns the one connection that writes, and commits in groups.
type writer struct {
	store   *Store
	wake    chan struct{}
	lazy    *time.Timer
	failing atomic.Bool
	crowd   atomic.Int64 // the running mean of a group's size, in 256ths

	mu     sync.Mutex
	queue  []*job
	closed bool

	turn    sync.Mutex // guards the rest
	jobs    []*job     // the group that is being committed
	conn    *sql.Conn
	session *session
	last    Instant
}

func (w *writer) init(s *Store) {
	w.store, w.wake = s, make(chan struct{}, 1)
	w.lazy = time.AfterFunc(lazyDelay, w.nudge)
}

func (w *writer) nudge() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *writer) do(j *job) error {
	if j.done = make(chan struct{}); !w.enqueue(j) {
		return errClosed
	}
	// A lone caller commits for itself, which spares it two changes of thread.
	if !w.store.Crowded() && w.turn.TryLock() {
		w.work()
	} else {
		w.nudge()
	}
	<-j.done
	return j.err
}

func (w *writer) enqueue(j *job) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return false
	}
	w.queue = append(w.queue, j)
	if j.done == nil && len(w.queue) == 1 {
		w.lazy.Reset(lazyDelay)
	}
	return true
}

func (w *writer) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.nudge()
}

func (w *writer) run() {
	defer w.disconnect()
	for range w.wake {
		// A commit costs more than many jobs do. So in a rush, the callers that are
		// about to arrive get the processor first, and a place in this one.
		for turns := 3; turns > 0 && w.store.Crowded(); turns-- {
			runtime.Gosched()
		}
		w.turn.Lock()
		if w.work(); w.drained() {
			w.turn.Lock() // for good
			return
		}
	}
}

// work commits one group, and gives up the turn.
func (w *writer) work() {
	defer w.turn.Unlock()
	if w.take(); len(w.jobs) > 0 {
		w.finish(w.commit())
	}
}

// take moves waiting jobs into the group, as far as it has room.
func (w *writer) take() {
	w.mu.Lock()
	defer w.mu.Unlock()
	n := min(len(w.queue), largestGroup-len(w.jobs))
	w.jobs, w.queue = append(w.jobs, w.queue[:n]...), slices.Delete(w.queue, 0, n)
	if len(w.queue) > 0 {
		w.nudge()
	} else {
		w.lazy.Stop()
	}
}

func (w *writer) drained() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closed && len(w.queue) == 0
}

// finish hands out the results. If the commit failed, so did every job: even a
// refusal may rest on a neighbour's change that is now undone.
func (w *writer) finish(err error) {
	w.failing.Store(err != nil)
	if err != nil {
		w.rollBack()
	}
	for _, j := range w.jobs {
		if err != nil {
			j.err = fmt.Errorf("the store cannot be written: %w", err)
		}
		if j.done != nil {
			close(j.done)
		} else if j.err != nil {
			w.store.options.Log.Warn("a deferred write was lost", "error", j.err)
		}
	}
	w.jobs = slices.Delete(w.jobs, 0, len(w.jobs))
}

func (w *writer) commit() error {
	ctx, cancel := w.store.engine.patience()
	defer cancel()
	if err := w.begin(ctx); err != nil {
		return err
	}
	g := &group{counters: map[string]int64{}, maxBytes: w.store.options.MaxBytes}
	for next := 0; next < len(w.jobs); {
		jobs := w.jobs[next:]
		if once := slices.IndexFunc(jobs, func(j *job) bool { return !j.repeatable }); once >= 0 {
			jobs = jobs[:max(once, 1)]
		}
		if err := w.apply(ctx, g, jobs); err != nil {
			return err
		}
		if next += len(jobs); next == len(w.jobs) {
			w.take() // those that came meanwhile
		}
	}
	if err := w.store.engine.commit(ctx, w.session, g.changed); err != nil {
		return err
	}
	w.store.signals.publish(g.changed)
	w.crowd.Store((7*w.crowd.Load() + int64(len(w.jobs))<<8) / 8)
	return nil
}

// apply runs jobs inside one savepoint. If one of several fails, each runs again
// by itself. It returns an error only if the whole group is lost.
func (w *writer) apply(ctx context.Context, g *group, jobs []*job) error {
	if _, err := w.session.exec(ctx, "SAVEPOINT jobs"); err != nil {
		return err
	}
	var failure error
	for _, j := range jobs {
		if j.err = j.cancelled(); j.err != nil {
			continue
		}
		w.last = max(w.last+1, w.store.Now())
		if j.err = guarded(j.change, &Tx{View: View{ctx, w.session}, Now: w.last, group: g}); j.err != nil {
			failure = j.err
			break
		}
	}
	if failure != nil {
		clear(g.counters)
		if _, err := w.session.exec(ctx, "ROLLBACK TO jobs"); err != nil {
			return failure // SQLite ended the transaction itself, as on a full disk
		}
	}
	if _, err := w.session.exec(ctx, "RELEASE jobs"); err != nil || failure == nil || len(jobs) == 1 {
		return err
	}
	for alone := range slices.Chunk(jobs, 1) {
		if err := w.apply(ctx, g, alone); err != nil {
			return err
		}
	}
	return nil
}

// guarded keeps one caller's bug from ending every call in flight.
func guarded(change func(*Tx) error, tx *Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a transaction: %v\n%s", cause, debug.Stack())
		}
	}()
	return change(tx)
}

func (w *writer) begin(ctx context.Context) error {
	reused := w.conn != nil
	if !reused {
		if err := w.connect(ctx); err != nil {
			return err
		}
	}
	now, err := w.store.engine.begin(ctx, w.session)
	if err != nil && reused && w.store.Shared() { // the database may have restarted since
		w.disconnect()
		return w.begin(ctx)
	}
	if err == nil && w.store.Shared() {
		w.store.skew.Store(time.Until(now).Microseconds())
	}
	return err
}

func (w *writer) connect(ctx context.Context) (err error) {
	if w.conn, err = w.store.pool.Conn(ctx); err != nil {
		return err
	}
	db := w.store.reads.db.WithContext(ctx)
	db.Statement.ConnPool = w.conn
	w.session = &session{db: db, source: w.conn}
	if err = w.store.engine.prepareWriter(ctx, w.conn); err != nil {
		w.disconnect()
	}
	return err
}

// rollBack keeps an SQLite connection. Closing the last one removes the log's
// index, and on a full disk no reader could make it again.
func (w *writer) rollBack() {
	if w.conn == nil || w.store.Shared() {
		w.disconnect()
		return
	}
	_, _ = w.session.exec(context.Background(), "ROLLBACK") // SQLite may have ended the transaction itself
}

func (w *writer) disconnect() {
	if w.conn == nil {
		return
	}
	w.session.closeStatements()
	_ = w.conn.Raw(func(any) error { return driver.ErrBadConn }) // closes it, where Close would pool it
	w.conn, w.session = nil, nil
}
