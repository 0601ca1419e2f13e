package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"countersign/internal/config"
)

func TestExposures(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	store, file := filepath.Join(home, "data", "store.db"), filepath.Join(home, config.FileName)
	if err := errors.Join(
		os.Mkdir(filepath.Dir(store), 0o700), os.WriteFile(store, nil, 0o600),
		os.Mkdir(filepath.Join(home, "data2"), 0o700), os.Symlink("data", filepath.Join(home, "link")),
	); err != nil {
		t.Fatal(err)
	}
	for settings, want := range map[string]int{
		`args: [.]`:                        1,
		`args: [/, "~"]`:                   1,
		`args: ["--root=${HOME}/link"]`:    1,
		`args: [-v, "${HOME}:/projects"]`:  1,
		`args: [data/store.db]`:            1,
		`env: {ROOTS: "data2,~/data"}`:     1,
		`cwd: data`:                        1,
		`args: [data2, "", "http://h/"]`:   0,
		`args: [.], cwd: data2`:            0,
		`env: {HOME: "${HOME}", OTHER: x}`: 0,
	} {
		cfg, err := config.Parse(file, []byte("servers: {s: {command: x, "+settings+"}}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := cfg.Exposures(store, file); len(got) != want {
			t.Errorf("%s gave %q", settings, got)
		}
	}
}
