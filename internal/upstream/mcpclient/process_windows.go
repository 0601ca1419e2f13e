package mcpclient

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// stopGroup ends a child and its descendants. Windows has no polite signal for them.
func stopGroup(leader *os.Process, _ time.Duration) {
	// While the handle is held, the id cannot have gone to another process.
	_ = leader.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	})
	_ = leader.Kill()
}
