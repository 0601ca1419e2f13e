package app

import (
	"context"

	"countersign/internal/notify"
)

// notifications tell people who are not looking at the console.
type notifications struct{ Notifier *notify.Notifier }

func (a *App) assembleNotifications(ctx context.Context) (err error) {
	a.Notifier, err = notify.Open(ctx, notify.Options{
		Store: a.Store, Catalog: a.Catalog, Destinations: a.Config.Notify, BaseURL: a.BaseURL, Log: a.log,
	})
	if err != nil {
		return err
	}
	if len(a.Config.Notify) > 0 && a.Config.PublicURL == "" {
		a.log.Warn("public_url is not set, so the links in notifications may work only on this machine", "links", a.BaseURL)
	}
	a.inBackground(a.Notifier.Run)
	return nil
}
