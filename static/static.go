// Package static holds the console's style sheets, scripts and icon.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

//go:embed css js icon.svg
var files embed.FS

// prefix changes with the files' content, so browsers may keep them for ever.
var prefix = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := files.ReadFile(name) // a folder has none
		sum.Write(content)
		return nil
	})
	return fmt.Sprintf("/static/%x/", sum.Sum(nil)[:6])
})

// URL returns the path at which [Serve] offers a file.
func URL(name string) string { return prefix() + name }

// Serve answers requests for the paths that [URL] returns.
func Serve(w http.ResponseWriter, r *http.Request) {
	name, current := strings.CutPrefix(r.URL.Path, prefix())
	if info, err := fs.Stat(files, name); !current || err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeFileFS(w, r, files, name) //nolint:gosec // the files are embedded, and all are public
}
