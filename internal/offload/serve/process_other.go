//go:build !linux

package serve

import (
	"os"
	"os/exec"
)

// bindToServer has nothing to add here: a worker ends when its pipe closes.
func bindToServer(*exec.Cmd) {}

func killAll(p *os.Process) {
	_ = p.Kill() // It fails only if it has gone.
}
