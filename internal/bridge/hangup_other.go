//go:build !unix

package bridge

import (
	"io"
	"time"
)

// awaitHangUp returns after limit: this system cannot say whether anybody reads.
func awaitHangUp(_ io.Writer, limit time.Duration) { time.Sleep(limit) }
