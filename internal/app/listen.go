package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

func (a *App) listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	a.atClose(func() error {
		_ = listener.Close() // the server has closed it, if it got as far as serving
		return nil
	})

	bound := listener.Addr().(*net.TCPAddr)
	local := url.URL{Scheme: "http", Host: bound.String()}
	if bound.IP.IsUnspecified() {
		local.Host = "127.0.0.1:" + strconv.Itoa(bound.Port)
	}
	secured := listener
	if files := a.Config.TLS; files.Cert != "" {
		certificate, err := tls.LoadX509KeyPair(files.Cert, files.Key)
		if err != nil {
			return nil, fmt.Errorf("load the TLS certificate: %w", err)
		}
		local.Scheme = "https"
		secured = tls.NewListener(listener, &tls.Config{
			Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"},
		})
	}
	a.URL = local.String()
	a.BaseURL = cmp.Or(a.Config.PublicURL, a.URL)
	return secured, nil
}

// route sends agents straight to their gateways, which need none of the
// console's middleware and would pay for it on every call.
func (a *App) route(listen string, mcp, rest, console http.Handler) http.Handler {
	public, _ := url.Parse(a.BaseURL)
	listenHost, _, _ := net.SplitHostPort(listen)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/healthz", path == "/readyz": // probes come by any name, and learn nothing
			console.ServeHTTP(w, r)
		case !knownHost(r.Host, public.Hostname(), listenHost):
			http.Error(w, "Countersign does not answer to this host name. If it should, set public_url in its config.", http.StatusForbidden)
		case path == "/mcp", strings.HasPrefix(path, "/mcp/"):
			mcp.ServeHTTP(w, r)
		case strings.HasPrefix(path, "/http/"):
			rest.ServeHTTP(w, r)
		default:
			console.ServeHTTP(w, r)
		}
	})
}

// knownHost stops DNS rebinding, in which a web page has its own name point
// here. That takes a name, so any plain address is safe.
func knownHost(host, publicName, listenName string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	return name != "" && (strings.EqualFold(name, "localhost") || strings.EqualFold(name, publicName) || strings.EqualFold(name, listenName))
}

func (a *App) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 5 * time.Minute,
		ErrorLog: slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			a.failed <- err
		}
	}()
	a.atClose(func() error {
		grace, cancel := context.WithTimeout(context.Background(), a.Config.ShutdownGrace)
		defer cancel()
		a.Engine.Drain(grace)

		// The last answers are on disk. Give them a moment to reach their callers.
		moment, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		if server.Shutdown(moment) != nil {
			return server.Close()
		}
		return nil
	})
}
