// Package reconcile is the desk where unknown outcomes are owned, handed over,
// checked with the provider and settled.
package reconcile

import (
	"context"

	"gorm.io/gorm"

	"countersign/internal/catalog"
	"countersign/internal/operations"
	"countersign/internal/upstream"
	"countersign/models"
)

// Desk works on the operations that are in doubt, and on those whose settlement
// a late answer has contradicted.
type Desk struct {
	store   *models.Store
	engine  *operations.Engine
	catalog *catalog.Catalog
	servers upstream.Servers
}

// New returns the desk for an engine's operations.
func New(store *models.Store, engine *operations.Engine, known *catalog.Catalog, servers upstream.Servers) *Desk {
	return &Desk{store, engine, known, servers}
}

// Filter chooses among what is on the desk. The zero Filter chooses all of it.
type Filter struct {
	Owner   string // only this person's
	Unowned bool   // only nobody's
}

// onDesk is a union, not an OR, so that each half uses its index.
const onDesk = `operations.id IN (
	SELECT id FROM operations WHERE state = 'unknown' AND NOT watch UNION ALL SELECT id FROM operations WHERE alert <> '')`

func (f Filter) scope(db *gorm.DB) *gorm.DB {
	db = db.Model(&models.Operation{}).Where(onDesk)
	if f.Owner != "" || f.Unowned {
		db = db.Where("owner = ?", f.Owner)
	}
	return db
}

// Count returns how much of the desk a filter chooses.
func (d *Desk) Count(ctx context.Context, filter Filter) (int, error) {
	var n int64
	err := d.store.Read(ctx).DB().Scopes(filter.scope).Count(&n).Error
	return int(n), err
}

// Case is one operation on the desk.
type Case struct {
	Op *models.Operation // as [models.Brief] has it

	Blocked     int           // how many retries have been stopped
	LastBlocked *models.Event // nil if there is none, and so for the others
	LastNote    *models.Event // a note, or the words of a handover or takeover
	LastCheck   *models.Event
	Handover    *models.Event // how the owner got it, if it was handed to them and they have not acted on it since

	Verifiable bool // the provider can be asked
}

// Cases returns up to limit cases that came after the given operation, oldest first.
func (d *Desk) Cases(ctx context.Context, filter Filter, after models.OperationID, limit int) ([]Case, error) {
	var ops []*models.Operation
	err := d.store.Read(ctx).DB().Scopes(filter.scope, models.Brief).Where("operations.id > ?", after).Order("operations.id").Limit(limit).Find(&ops).Error
	cases := make([]Case, len(ops))
	for i, op := range ops {
		if err == nil {
			cases[i], err = d.Case(ctx, op)
		}
	}
	return cases, err
}

// Case gathers what the desk knows about an operation.
func (d *Desk) Case(ctx context.Context, op *models.Operation) (Case, error) {
	c := Case{Op: op, Verifiable: d.catalog.Current().Tool(op.Server, op.Tool).Verify != nil}
	view := d.store.Read(ctx)
	if err := view.Scan("SELECT COUNT(*) FROM events WHERE operation_id = $1 AND kind = 'blocked'", []any{op.ID}, &c.Blocked); err != nil {
		return c, err
	}
	var latest []*models.Event // the last of each kind
	err := view.DB().Where("id IN (SELECT MAX(id) FROM events WHERE operation_id = ? GROUP BY kind)", op.ID).Order("id").Find(&latest).Error
	for _, event := range latest {
		if event.Actor == op.Owner && event.ActorKind == models.ByPerson {
			c.Handover = nil
		}
		switch event.Kind {
		case models.EventBlocked:
			c.LastBlocked = event
		case models.EventChecked:
			c.LastCheck = event
		case models.EventHandedOver:
			c.LastNote, c.Handover = event, event
		case models.EventNoted, models.EventTakenOver:
			c.LastNote = event
		}
	}
	return c, err
}
