package app

import (
	"errors"
	"net/http"

	"countersign/internal/config"
	"countersign/internal/upstream"
)

func (a *App) apiServer(config.Server) (upstream.Server, error) { return nil, errors.ErrUnsupported }

func (a *App) httpGateway() http.Handler { return http.NotFoundHandler() }
