package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"yarnsim/internal/text/human"
)

const (
	// A bar waits this long before it shows, so that a quick command never flickers.
	barDelay = 500 * time.Millisecond
	barPause = 100 * time.Millisecond
	barSteps = 1000
)

// A bar shows progress on standard error, if that is a terminal.
type bar struct {
	terminal *os.File
	drawn    *progressbar.ProgressBar
	next     time.Time
}

func newBar(cmd *cobra.Command) *bar {
	b := &bar{next: time.Now().Add(barDelay)}
	if stderr, isFile := cmd.ErrOrStderr().(*os.File); isFile && term.IsTerminal(int(stderr.Fd())) {
		b.terminal = stderr
	}
	return b
}

// show moves the bar to a share of 1. A bar that cannot be drawn is no reason to stop, so its errors are dropped.
func (b *bar) show(share float64, format string, args ...any) {
	if b.terminal == nil || time.Now().Before(b.next) {
		return
	}
	b.next = time.Now().Add(barPause)
	if b.drawn == nil {
		b.drawn = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(b.terminal), progressbar.OptionSetWidth(20), progressbar.OptionClearOnFinish())
	}
	b.drawn.Describe(fmt.Sprintf(format, args...))
	_ = b.drawn.Set(min(int(share*barSteps), barSteps-1))
}

// reading shows the bytes of a trace's files.
func (b *bar) reading(read, total int64) {
	b.show(float64(read)/float64(max(total, 1)), "%s read", human.Memory(read>>20))
}

// runs suits experiments.Runner's Progress.
func (b *bar) runs(done float64, runs int) {
	b.show(done/float64(runs), "%d of %d runs", int(done), runs)
}

// search shows work whose end is not known: the bar slows as it fills.
func (b *bar) search(runs int, trying string) {
	b.show(float64(runs)/float64(runs+12), "%d runs; trying %s", runs, trying)
}

// clear takes the bar away. Call it before printing anything.
func (b *bar) clear() {
	if b.drawn != nil {
		_ = b.drawn.Finish()
		b.drawn = nil
	}
}
