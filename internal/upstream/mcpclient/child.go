package mcpclient

import (
	"os"
	"slices"
	"strings"
	"sync"
)

// inherited are the variables that a child gets from the gateway. The rest may
// be secrets: other servers', or the store's.
var inherited = strings.Fields(`
	PATH HOME USER LOGNAME SHELL TERM LANG LANGUAGE TZ TMPDIR DISPLAY WAYLAND_DISPLAY XAUTHORITY
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
	SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE
	APPDATA LOCALAPPDATA COMSPEC HOMEDRIVE HOMEPATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA
	PROGRAMFILES PROGRAMFILES(X86) SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`)

// environment returns a child's variables: the basics, and its own.
func environment(own map[string]string) []string {
	env := []string{} // nil would stand for all of ours
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		if slices.Contains(inherited, name) || strings.HasPrefix(name, "LC_") || strings.HasPrefix(name, "XDG_") {
			env = append(env, variable)
		}
	}
	for name, value := range own {
		env = append(env, name+"="+value)
	}
	return env
}

const (
	tailBytes = 8 << 10
	tailLines = 20
)

// tail keeps the end of what a child writes to stderr.
type tail struct {
	mu   sync.Mutex
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if excess := len(t.text) - tailBytes; excess > 0 {
		t.text, t.cut = slices.Delete(t.text, 0, excess), true
	}
	return len(p), nil
}

func (t *tail) lines() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(t.text), "\ufffd"), func(r rune) bool { return r == '\n' || r == '\r' })
	if t.cut && len(lines) > 0 {
		// The first line has lost its start, and a secret that was cut would not be recognised.
		lines = lines[1:]
	}
	return lines[max(len(lines)-tailLines, 0):]
}
