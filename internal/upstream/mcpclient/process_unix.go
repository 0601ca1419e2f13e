//go:build unix

package mcpclient

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// stopGroup ends a child's whole group: a wrapper such as npx may be gone while
// the server that it started lives on.
func stopGroup(leader *os.Process, grace time.Duration) {
	group := -leader.Pid
	alive := syscall.Kill(group, syscall.SIGTERM) == nil
	for deadline := time.Now().Add(grace); alive && time.Now().Before(deadline); alive = syscall.Kill(group, 0) == nil {
		time.Sleep(20 * time.Millisecond)
	}
	if alive {
		_ = syscall.Kill(group, syscall.SIGKILL) // it fails only if they have just gone
	}
	_ = leader.Kill() // in case it left its group
}
