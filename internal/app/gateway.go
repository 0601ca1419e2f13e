package app

import "net/http"

func (a *App) mcpGateway() http.Handler { return http.NotFoundHandler() }
