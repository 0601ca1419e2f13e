package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exposures warns of each server that is handed a file, or a folder with that
// file in it: as an argument, in a variable, or as its working folder.
func (c *Config) Exposures(path, configFile string) []string {
	holders := holdersOf(path)
	// A server that was given no cwd starts in the config's folder, unasked.
	usual, _ := filepath.Abs(filepath.Dir(configFile))
	var warnings []string
	for _, name := range slices.Sorted(maps.Keys(c.Servers)) {
		server := c.Servers[name]
		for _, handed := range server.paths(usual) {
			info, err := os.Stat(handed)
			if err == nil && slices.ContainsFunc(holders, func(holder os.FileInfo) bool { return os.SameFile(holder, info) }) {
				warnings = append(warnings, fmt.Sprintf("Server %s is handed %s, which contains the store. An agent could read or change "+
					"the store through it, and so go around the gateway. Hand it a narrower folder, or move the store with --data.", name, handed))
				break
			}
		}
	}
	return warnings
}

// holdersOf returns a file and every folder above it.
func holdersOf(path string) (holders []os.FileInfo) {
	path, _ = filepath.Abs(path) // a path that cannot be resolved has no holders
	path, _ = filepath.EvalSymlinks(path)
	for below := ""; path != below; below, path = path, filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil {
			holders = append(holders, info)
		}
	}
	return holders
}

// paths returns all that may be a path in a server's settings, also where it is
// part of --root=DIR, a list, or a container's DIR:/mount.
func (s Server) paths(usualCwd string) (paths []string) {
	texts := slices.Clone(s.Args)
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if name != "HOME" && name != "PATH" {
			texts = append(texts, s.Env[name])
		}
	}
	if s.Cwd != usualCwd {
		texts = append(texts, s.Cwd)
	}
	home, _ := os.UserHomeDir()
	for _, text := range texts {
		text = strings.TrimPrefix(text, "file://")
		parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("=,:;", r) })
		for _, part := range append(parts, text) {
			switch {
			case part == "":
			case part == "~" || strings.HasPrefix(part, "~/"):
				paths = append(paths, filepath.Join(home, part[1:]))
			case filepath.IsAbs(part):
				paths = append(paths, part)
			default:
				paths = append(paths, filepath.Join(s.Cwd, part))
			}
		}
	}
	return paths
}
