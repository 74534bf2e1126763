//go:build unix

package external

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup lets killGroup reach the real program behind a wrapper, such as a shell script or "go run".
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	_ = p.Kill() // in case it has left its group
}
