package app

import (
	"context"

	"countersign/internal/oauth"
)

// connections are the grants of the servers that need OAuth.
type connections struct {
	Grants *oauth.Grants
}

func (a *App) assembleOAuth(ctx context.Context) (err error) {
	a.Grants, err = oauth.Open(ctx, a.Store, a.Config.Servers)
	return err
}
