package app

import "context"

// upkeep is what follows the events, off the path of calls.
type upkeep struct{}

func (a *App) assembleUpkeep(context.Context) error { return nil }
