package app

import (
	"net/http"

	"countersign/internal/gateway"
	"countersign/internal/gateway/door"
)

func (a *App) mcpGateway() http.Handler {
	return gateway.New(gateway.Options{
		Door:   door.Door{Accounts: a.Accounts, BaseURL: a.BaseURL, MaxBody: a.Config.Limits.Request},
		Engine: a.Engine, Catalog: a.Catalog, Servers: a.Servers, MaxDepth: a.Config.Limits.Depth, Stopping: a.stopping,
	})
}
