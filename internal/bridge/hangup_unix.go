//go:build unix

package bridge

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// awaitHangUp returns when nobody is left to read out, or after limit.
func awaitHangUp(out io.Writer, limit time.Duration) {
	end := time.Now().Add(limit)
	if file, ok := out.(*os.File); ok {
		// With no event asked for, poll reports only errors and hang-ups.
		watched := []unix.PollFd{{Fd: int32(file.Fd())}} //nolint:gosec // descriptors are small
		for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
			_, err = unix.Poll(watched, max(0, int(time.Until(end).Milliseconds())))
		}
		if watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			return
		}
	}
	time.Sleep(time.Until(end))
}
