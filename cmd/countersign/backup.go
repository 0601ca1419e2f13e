package main

import (
	"context"

	"countersign/models"
)

type backupCmd struct {
	File string `arg:"" type:"path" help:"Where to write the copy. It must not exist yet."`
}

func (c *backupCmd) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withStore(ctx, func(store *models.Store) error {
		if err := store.Backup(ctx, c.File); err != nil {
			return err
		}
		tell("Wrote %s. It holds unmasked arguments and results, so keep it private.", c.File)
		tell("To restore it, copy it into an empty data folder as %s. A restore forgets later keys, so their retries run again.", models.FileName)
		return nil
	})
}
