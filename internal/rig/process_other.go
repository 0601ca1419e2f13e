//go:build !linux

package rig

import "os/exec"

// endWithParent needs a facility that only Linux has.
func endWithParent(*exec.Cmd) {}
