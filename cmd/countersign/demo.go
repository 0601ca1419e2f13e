package main

import (
	"context"
	"os"

	"countersign/internal/demo"
)

// demoCmd ignores --data and --database: the demo has a store of its own.
type demoCmd struct {
	Listen string `placeholder:"HOST:PORT" help:"Where to listen (default: 127.0.0.1:8787, or a free port if that is taken)."`
}

func (c *demoCmd) Run(ctx context.Context) error {
	return demo.Run(ctx, demo.Options{Listen: c.Listen, Version: version(), Out: os.Stdout, Err: os.Stderr})
}
