//go:build unix

package history_test

import (
	"cmp"
	"flag"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"countersign/internal/audit"
	"countersign/internal/catalog"
	"countersign/internal/config"
	"countersign/internal/duplicates"
	"countersign/internal/follow"
	"countersign/internal/history"
	"countersign/internal/testkit/testdb"
	"countersign/models"
)

var (
	stored = flag.Int("operations", 10_000, "how many operations BenchmarkScale stores")
	keep   = flag.String("keep", "", "a folder in which BenchmarkScale keeps its SQLite store for another run")
)

// seeds make operations with about 250 bytes of arguments, over the last 20 hours.
// The first is the only one of its client, its state and the word "needle". No
// charge fails, none says "damaged", and every refund does.
var seeds = []string{
	`INSERT INTO operations (id, client, server, tool, class, state, key, created_at, finished_at, fingerprint, shape, twin_id, sends, delivered, format, arguments, result)
	WITH RECURSIVE counted (i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM counted WHERE i < @n)
	SELECT (@start + i * @step) * 1024, CASE i WHEN 1 THEN 'rare' ELSE 'bot' || (i % 7) END, CASE i % 4 WHEN 3 THEN 'files' ELSE 'shop' END,
		CASE i % 4 WHEN 0 THEN 'charge' WHEN 1 THEN 'refund' WHEN 2 THEN 'send_invoice' ELSE 'read_file' END,
		CASE i % 4 WHEN 3 THEN 'read' ELSE 'write' END,
		CASE WHEN i = 1 THEN 'withdrawn' WHEN i % 20 = 1 THEN 'failed' WHEN i % 100 = 2 THEN 'denied' ELSE 'succeeded' END,
		'key-' || i, @start + i * @step, @start + i * @step, i, i, CASE i % 200 WHEN 0 THEN (@start + (i - 28) * @step) * 1024 ELSE 0 END, 1, TRUE, 'result',
		CAST('{"order":"A-' || i || '","amount":' || (i % 997) || ',"to":"customer' || (i * 7919 % 100003) || '.example.com","note":"' ||
			CASE WHEN i = 1 THEN 'needle ' ELSE '' END || CASE i % 4 WHEN 1 THEN 'damaged' ELSE 'late' END ||
			' parcel, as the customer wrote to us on Monday; the warehouse agrees and asks us to settle it before the end of the month, with our apologies"}' AS BYTES),
		CAST('{"content":[{"type":"text","text":"done"}]}' AS BYTES)
	FROM counted`,
	`INSERT INTO attempts (id, operation_id, client, key, disposition, at) SELECT id, id, client, key, 'new', created_at FROM operations`,
	`INSERT INTO operation_keys SELECT key, server, tool, client, id FROM operations`,
	`INSERT INTO events (operation_id, at, kind, state, actor_kind, actor, arguments_digest)
	SELECT id, created_at, CASE first WHEN 1 THEN 'sent' ELSE state END, CASE first WHEN 1 THEN 'running' ELSE state END,
		CASE WHEN first = 0 AND state = 'denied' THEN 'person' ELSE 'client' END, client, CASE first WHEN 1 THEN CAST('digest' AS BYTES) END
	FROM operations CROSS JOIN (SELECT 1 AS first UNION ALL SELECT 0) AS two ORDER BY id, first DESC`,
}

func cpu() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func seed(b *testing.B, store *models.Store, feed *follow.Feed) {
	b.Helper()
	const span = 20 * time.Hour
	number := func(n int64) string { return "CAST(" + strconv.FormatInt(n, 10) + " AS BIGINT)" }
	spelling := strings.NewReplacer("BYTES", map[bool]string{false: "BLOB", true: "BYTEA"}[store.Shared()],
		"@n", number(int64(*stored)), "@start", number(int64(store.Now().Add(-span))), "@step", number(span.Microseconds()/int64(*stored)))
	exec := func(statement string) {
		if err := store.Read(b.Context()).DB().Exec(spelling.Replace(statement)).Error; err != nil {
			b.Fatal(err)
		}
	}
	analyze := func() {
		if store.Shared() { // as autovacuum would
			exec("ANALYZE operations, events, attempts, operation_keys, log_entries, log_lanes, log_marks, duplicate_groups, duplicate_members")
		}
	}
	for _, statement := range seeds {
		exec(statement)
	}
	analyze()
	began, used := time.Now(), cpu()
	if err := feed.Drain(b.Context()); err != nil {
		b.Fatal(err)
	}
	b.Logf("following took %v an operation, and %v of this process's CPU", time.Since(began)/time.Duration(*stored), (cpu()-used)/time.Duration(*stored))
	analyze()
}

// BenchmarkScale times each kind of read. Compare -operations=10000 with -operations=1000000.
func BenchmarkScale(b *testing.B) {
	ctx, options := b.Context(), testdb.Options(b)
	options.Dir = cmp.Or(*keep, options.Dir)
	store, err := models.Open(ctx, options)
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()
	feed := follow.New(store, slog.New(slog.DiscardHandler), audit.Follow, history.Follow, duplicates.Follow)
	if seen, _ := follow.Position(store.Read(ctx)); seen == 0 {
		seed(b, store, feed)
	}
	tools, err := catalog.Open(ctx, store, config.Default())
	if err != nil {
		b.Fatal(err)
	}
	log, finder, early := history.New(store, feed, tools), duplicates.New(store, feed), time.Now().Add(-17*time.Hour)

	// The median of single runs stands up to a busy machine, where the mean does not.
	run := func(name string, read func() (any, error)) {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				if _, err := read(); err != nil {
					b.Fatal(err)
				}
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Microseconds()), "median-µs")
		})
	}
	for _, c := range []struct {
		name string
		history.Filter
	}{
		{"all", history.Filter{}},
		{"writes", history.Filter{HideReads: true}},
		{"rare-client", history.Filter{Client: "rare"}},
		{"rare-state", history.Filter{State: models.Withdrawn, HideReads: true}},
		{"no-tool", history.Filter{Tool: "nothing"}},
		{"filters-apart", history.Filter{Tool: "charge", State: models.Failed}},
		{"filters-early", history.Filter{Client: "bot3", Server: "shop", Tool: "refund", Until: early}},
		{"tool-early", history.Filter{Tool: "refund", Until: early}},
		{"key", history.Filter{Key: "key-77"}},
		{"text-key", history.Filter{Text: "key-77"}},
		{"text-common", history.Filter{Text: "parcel", HideReads: true}},
		{"text-rare", history.Filter{Text: "needle"}},
		{"text-order", history.Filter{Text: "A-4321"}},
		{"text-none", history.Filter{Text: "zebra"}},
		{"text-prefix", history.Filter{Text: "wareh"}},
		{"text-rare-client", history.Filter{Text: "parcel", Client: "rare"}},
		{"text-early", history.Filter{Text: "damaged", Until: early}},
		{"text-filter-apart", history.Filter{Text: "damaged", Tool: "charge"}},
		{"text-words-apart", history.Filter{Text: "damaged late"}},
		{"text-prefix-apart", history.Filter{Text: "damag", Tool: "charge"}},
		{"text-apart-early", history.Filter{Text: "damaged late", Until: early}},
	} {
		run(c.name, func() (any, error) { return log.List(ctx, c.Filter, "", 0) })
	}
	run("choices", func() (any, error) { return log.Choices(ctx, "") })
	run("activity", func() (any, error) { return log.Activity(ctx, time.Hour, 24) })
	run("period", func() (any, error) { return log.Period(ctx, time.Now().Add(-8*time.Hour), time.Time{}, 20) })
	run("decisions", func() (any, error) { return log.Records(ctx, history.Decisions, "", 0) })
	run("duplicates", func() (any, error) { return finder.List(ctx, duplicates.Filter{}, "", 20) })
	run("handoff", func() (any, error) { return finder.Handoff(ctx, 20) })
}
