package handlers

import (
	"github.com/labstack/echo/v4"

	"countersign/web"
)

func (s *console) showNotifications(c echo.Context) error {
	statuses, err := s.Notifier.Statuses(c.Request().Context())
	if err != nil {
		return err
	}
	return s.show(c, web.Notifications{Destinations: statuses, PublicURL: s.Config.PublicURL})
}

func (s *console) testNotification(c echo.Context) error {
	if err := s.Notifier.Test(c.Request().Context(), actor(c), c.FormValue("destination")); err != nil {
		return err
	}
	return s.done(c, "The test message was delivered.")
}
