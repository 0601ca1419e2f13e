package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"countersign/internal/auth"
	"countersign/internal/config"
	"countersign/models"
)

// storeFlags say where the store is. Every command takes them.
type storeFlags struct {
	Data     string `env:"COUNTERSIGN_DATA" placeholder:"DIR" help:"The folder of the SQLite store. Default: countersign in your own config folder."`
	Database string `env:"COUNTERSIGN_DATABASE" placeholder:"URL" help:"A PostgreSQL database to use in place of SQLite."`
}

func (f *storeFlags) options() (models.Options, error) {
	switch {
	case f.Database != "":
		return models.Options{URL: f.Database}, nil
	case f.Data != "":
		return models.Options{Dir: kong.ExpandPath(f.Data)}, nil
	}
	own, err := os.UserConfigDir()
	if err != nil {
		return models.Options{}, fmt.Errorf("there is no default data folder (%w); name one with --data", err)
	}
	return models.Options{Dir: filepath.Join(own, "countersign")}, nil
}

// withStore opens the store, creating it if it is missing, for as long as use runs.
func (f *storeFlags) withStore(ctx context.Context, use func(*models.Store) error) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	store, err := models.Open(ctx, options)
	if err != nil {
		return err
	}
	return errors.Join(use(store), store.Close())
}

func (f *storeFlags) withAccounts(ctx context.Context, use func(*auth.Accounts) error) error {
	return f.withStore(ctx, func(store *models.Store) error { return use(auth.New(store, config.Default().Limits)) })
}
