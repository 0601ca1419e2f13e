package main

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"countersign/internal/config"
	"countersign/models"
)

// configFlag says where the config is.
type configFlag struct {
	Config string `placeholder:"FILE" help:"The config. Default: ${config} in the working folder."`
}

func (f configFlag) path() string { return cmp.Or(f.Config, config.FileName) }

// absent reports whether err only says that the default config does not exist.
func (f configFlag) absent(err error) bool { return f.Config == "" && errors.Is(err, fs.ErrNotExist) }

// exposures warns of the servers that could reach an SQLite store.
func (f configFlag) exposures(cfg *config.Config, store models.Options) []string {
	if store.URL != "" {
		return nil
	}
	return cfg.Exposures(filepath.Join(store.Dir, models.FileName), f.path())
}
