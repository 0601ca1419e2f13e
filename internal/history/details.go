package history

import (
	"context"
	"errors"
	"slices"

	"countersign/models"
)

// Attempts returns how many requests asked for each operation.
func (l *Log) Attempts(ctx context.Context, operations []*models.Operation) (map[models.OperationID]int, error) {
	ids := make([]models.OperationID, len(operations))
	for i, op := range operations {
		ids[i] = op.ID
	}
	return countAttempts(l.read(ctx), ids)
}

func countAttempts(view models.View, ids []models.OperationID) (map[models.OperationID]int, error) {
	attempts := make(map[models.OperationID]int, len(ids))
	var counts []struct {
		OperationID models.OperationID
		Count       int
	}
	err := view.DB().Raw("SELECT operation_id, count(*) AS count FROM attempts WHERE operation_id IN ? GROUP BY operation_id", view.IDs(ids)).Scan(&counts).Error
	for _, c := range counts {
		attempts[c.OperationID] = c.Count
	}
	return attempts, err
}

// Choices are the values that filter menus offer, each in order.
type Choices struct{ Clients, Servers, Tools []string }

// Choices returns the clients, servers and tools that the log has calls of. With
// a server, the tools are that server's. There are at most 500 tools.
func (l *Log) Choices(ctx context.Context, server string) (Choices, error) {
	l.feed.CatchUp(ctx) // a menu that lacks the newest name is still of use
	view := l.read(ctx)
	tools := view.DB().Model(&models.LogTool{}).Order("server, tool").Limit(500)
	if server != "" {
		tools = tools.Where("server = ?", models.Storable(server))
	}
	var choices Choices
	err := errors.Join(
		view.DB().Model(&models.LogLane{}).Distinct().Order("client").Pluck("client", &choices.Clients).Error,
		view.DB().Model(&models.LogLane{}).Distinct().Order("server").Pluck("server", &choices.Servers).Error,
		tools.Pluck("tool", &choices.Tools).Error)
	slices.Sort(choices.Tools)
	choices.Tools = slices.Compact(choices.Tools)
	return choices, err
}
