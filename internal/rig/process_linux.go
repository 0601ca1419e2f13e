package rig

import (
	"os/exec"
	"syscall"
)

// endWithParent leaves no gateway behind when a test run is cut short.
func endWithParent(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM
}
