package app

import (
	"net/http"

	"countersign/handlers"
)

func (a *App) console() http.Handler {
	return handlers.New(handlers.Options{
		Config: a.Config, Store: a.Store, Accounts: a.Accounts, Catalog: a.Catalog, Servers: a.Servers, Grants: a.Grants,
		Queue: a.Queue, Desk: a.Desk, History: a.History, Duplicates: a.Duplicates, Metrics: a.Metrics,
		Notifier: a.Notifier, Log: a.log, Stopping: a.stopping,
	})
}
