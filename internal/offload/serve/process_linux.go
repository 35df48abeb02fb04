package serve

import (
	"os"
	"os/exec"
	"syscall"
)

// bindToServer has the kernel kill a worker when the server dies, even one that is too stuck to see its pipe close.
// The signal follows the thread that started it, which Go ends only if a goroutine has locked it. The worker gets a
// process group of its own, for a runtime that is a script.
func bindToServer(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func killAll(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // It fails only if they have gone.
}
