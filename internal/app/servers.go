package app

import (
	"context"

	"countersign/internal/config"
	"countersign/internal/upstream"
	"countersign/internal/upstream/mcpclient"
)

// assembleServers makes an upstream of each configured server, and starts none.
func (a *App) assembleServers(context.Context) error {
	a.Servers = upstream.Servers{}
	for name, server := range a.Config.Servers {
		if server.API == "" {
			a.Servers[name] = a.mcpServer(server)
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

func (a *App) mcpServer(server config.Server) upstream.Server {
	options := mcpclient.Options{ToolsSeen: a.Catalog.Observe, MaxAnswer: a.Config.Limits.Answer, Log: a.log}
	if server.URL != "" {
		options.Bearer = a.Grants.For(server.Name)
	}
	return mcpclient.New(server, options)
}
