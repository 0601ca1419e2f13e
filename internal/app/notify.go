package app

import "context"

// notifications tell people who are not looking at the console.
type notifications struct{}

func (a *App) assembleNotifications(context.Context) error { return nil }
