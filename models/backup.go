package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup copies an SQLite store, as of one commit, to a new file that only its
// owner can read. Calls go on meanwhile. The file has its name only once it is whole.
func (s *Store) Backup(ctx context.Context, path string) error {
	if s.Shared() {
		return Refuse(ErrInvalid, "backup copies an SQLite store; for PostgreSQL, use pg_dump")
	}
	taken := Refuse(ErrConflict, "%s already exists, and a backup never replaces a file: choose another name", path)
	if _, err := os.Lstat(path); err == nil {
		return taken
	}
	path, err := filepath.Abs(path) // SQLite would read a relative "file:…" as a URL
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	if err != nil {
		return fmt.Errorf("write to %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	_, err = s.pool.ExecContext(ctx, "VACUUM INTO $1", partial.Name())
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("copy the store: %w", err)
	}
	// Renaming replaces whatever is there, so claim the name first.
	claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the path is the operator's choice
	if errors.Is(err, fs.ErrExist) {
		return taken
	}
	if err != nil {
		return err
	}
	return errors.Join(claim.Close(), os.Rename(partial.Name(), path))
}
