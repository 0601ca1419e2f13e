package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"countersign/internal/upstream"
)

func alive(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

// ready needs no token, so it names no server.
func (s *console) ready(c echo.Context) error {
	for _, server := range s.Servers {
		if server.Health().Status == upstream.Starting {
			return c.String(http.StatusServiceUnavailable, "a server has not been tried yet\n")
		}
	}
	var one int
	if s.Store.Read(c.Request().Context()).Scan("SELECT 1", nil, &one) != nil {
		return c.String(http.StatusServiceUnavailable, "the store does not answer\n")
	}
	return c.String(http.StatusOK, "ready\n")
}
