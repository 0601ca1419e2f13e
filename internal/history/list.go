package history

import (
	"context"
	"slices"
	"time"

	"countersign/internal/catalog"
	"countersign/models"
)

// Page is part of a list of operations, newest first.
type Page struct {
	Operations []*models.Operation // as [models.Brief] gives them
	Next       string              // the cursor of the next page; "" on the last
	// SearchedTo is set if a search of very common words stopped at this time
	// before it had filled the page. Next carries on from there.
	SearchedTo time.Time
	Behind     bool // the index lacks the latest calls, so the page may too
}

// List returns the operations that pass a filter. The cursor is "" or an earlier
// page's Next. The limit is 50 if zero, and at most 500.
func (l *Log) List(ctx context.Context, filter Filter, cursor string, limit int) (Page, error) {
	filter = filter.storable()
	found, err := l.find(ctx, filter, cursor, pageSize(limit), func() (bool, error) { return l.feed.CatchUp(ctx), nil })
	if err != nil {
		return Page{}, err
	}
	page := Page{Next: found.next.String(), Behind: found.behind}
	if found.next != 0 && len(found.ids) < pageSize(limit) {
		page.SearchedTo = found.next.At().Time()
	}
	page.Operations, err = l.read(ctx).Briefs(found.ids)
	// An operation may have moved on since it was indexed.
	page.Operations = slices.DeleteFunc(page.Operations, func(op *models.Operation) bool { return !filter.admits(op) })
	return page, err
}

// matches is every match from next, if that is set, up to the cursor.
type matches struct {
	ids    []models.OperationID
	next   models.OperationID
	behind bool
}

// upTo makes a page of ids that were asked for with room for one more.
func upTo(limit int, ids []models.OperationID) matches {
	if len(ids) > limit {
		return matches{ids: ids[:limit], next: ids[limit-1]}
	}
	return matches{ids: ids}
}

// find calls catchUp if it needs the index.
func (l *Log) find(ctx context.Context, filter Filter, cursor string, limit int, catchUp func() (behind bool, err error)) (matches, error) {
	if err := filter.Check(); err != nil {
		return matches{}, err
	}
	within, err := filter.span(cursor)
	if err != nil {
		return matches{}, err
	}
	q := query{l.read(ctx), l.catalog.Current(), l.rounds, filter, within}
	if filter.Text == "" {
		if ids, enough, err := q.unindexed(limit + 1); enough || err != nil {
			return upTo(limit, ids), err
		}
	}
	behind, err := catchUp()
	if err != nil {
		return matches{}, err
	}
	var found matches
	if filter.Text != "" {
		found, err = q.search(limit)
	} else {
		found.ids, err = q.laned(limit + 1).ids(q.view)
		found = upTo(limit, found.ids)
	}
	found.behind = behind
	return found, err
}

// query is one look at the log.
type query struct {
	view   models.View
	tools  *catalog.Snapshot
	rounds []round
	Filter
	span
}

// unindexed answers from the operations themselves, where their own indexes
// serve or the newest few fill the page. Such a list is never behind.
func (q query) unindexed(n int) (ids []models.OperationID, enough bool, err error) {
	if q.Key != "" {
		ids, err = q.among(q.keyed(q.Key), n).ids(q.view)
		return ids, true, err
	}
	source := newSQL("SELECT id FROM operations WHERE ?", q.contains())
	source.andIf(q.State != "", "state = ?", string(q.State))
	if (Filter{State: q.State, Since: q.Since, Until: q.Until}) == q.Filter {
		ids, err = newSQL("? ORDER BY id DESC LIMIT ?", source.expr(), n).ids(q.view)
		return ids, true, err
	}
	ids, err = q.among(newSQL("? ORDER BY id DESC LIMIT ?", source.expr(), 4*n), n).ids(q.view)
	return ids, len(ids) == n, err
}

// among selects the n newest of some candidates that pass all but the text. The
// candidates drive the query, whatever the planner believes about the filters.
func (q query) among(candidates sql, n int) sql {
	where := q.conditions()
	where.andIf(q.Tool != "", "tool = ?", q.Tool)
	return newSQL(`SELECT id FROM (?) AS c WHERE ? AND (SELECT ? FROM operations WHERE id = c.id) ORDER BY id DESC LIMIT ?`,
		candidates.expr(), q.contains(), where.expr(), n)
}

func (query) keyed(key string) sql {
	return newSQL("SELECT operation_id AS id FROM operation_keys WHERE mark = ?", models.KeyMark(key))
}

func (q query) lanes() sql { return newSQL("SELECT id FROM log_lanes WHERE ?", q.conditions().expr()) }

// laned selects the n newest entries that pass all but the text and the key. It
// reads no more than n entries of each lane that fits, and none of any other.
func (q query) laned(n int) sql {
	where, index := newSQL("?", q.contains()), "log_entries_lane"
	if q.Tool != "" {
		where.andIf(true, "tool = ?", q.Tool)
		index = "log_entries_tool"
	}
	switch {
	case q.Tool == "" && len(q.conditions().values) == 0:
		return newSQL("SELECT id FROM log_entries WHERE ? ORDER BY id DESC LIMIT ?", where.expr(), n)
	case q.view.Postgres():
		// A range of one lane, where equality would let the planner walk the primary key.
		return newSQL(`SELECT e.id FROM (?) AS l, LATERAL (SELECT id FROM log_entries
			WHERE lane BETWEEN l.id AND l.id AND ? ORDER BY lane DESC, id DESC LIMIT ?) AS e ORDER BY e.id DESC LIMIT ?`,
			q.lanes().expr(), where.expr(), n, n)
	}
	return newSQL("SELECT id FROM log_entries INDEXED BY "+index+" WHERE lane IN (?) AND ? ORDER BY id DESC LIMIT ?",
		q.lanes().expr(), where.expr(), n)
}
