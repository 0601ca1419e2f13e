package app

import (
	"context"

	"countersign/internal/upstream"
)

// assembleServers makes an upstream of each configured server, and starts none.
func (a *App) assembleServers(context.Context) error {
	a.Servers = upstream.Servers{}
	for name, server := range a.Config.Servers {
		if server.API == "" {
			continue
		}
		api, err := a.apiServer(server)
		if err != nil {
			return err
		}
		a.Servers[name] = api
	}
	return nil
}
