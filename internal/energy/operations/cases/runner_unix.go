//go:build unix

package cases

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes a command that is cut short take along what it started: a script's app may never end.
func endWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
