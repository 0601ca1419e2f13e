package models_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"countersign/models"
)

func TestABackupOfALiveStoreRestoresAsOfOneCommit(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	store, err := models.Open(ctx, models.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	note := func(tx *models.Tx) error {
		n, err := tx.Counter("notes")
		return errors.Join(err, tx.SetCounter("notes", n+1), tx.Record(models.System, models.Event{Kind: models.EventNoted}))
	}
	if err := store.Write(ctx, note); err != nil {
		t.Fatal(err)
	}
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		for range 100 {
			if err := store.Write(ctx, note); err != nil {
				t.Error(err)
			}
		}
	})

	dir := t.TempDir()
	path := filepath.Join(dir, models.FileName)
	if err := store.Backup(ctx, path); err != nil {
		t.Fatal(err)
	}
	if err := store.Backup(ctx, path); !errors.Is(err, models.ErrConflict) {
		t.Errorf("a second backup to the same name gave %v", err)
	}
	files, _ := os.ReadDir(dir)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || len(files) != 1 {
		t.Fatalf("got %v, %v, among %v", info, err, files)
	}

	restored, err := models.Open(ctx, models.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer restored.Close()
	err = restored.Write(ctx, note)
	notes, counting := restored.Read(ctx).Counter("notes")
	events, reading := restored.Read(ctx).EventsAfter(0, 1000)
	if err = errors.Join(err, counting, reading); err != nil || notes < 2 || int64(len(events)) != notes {
		t.Errorf("%d notes and %d events (%v)", notes, len(events), err)
	}
}
