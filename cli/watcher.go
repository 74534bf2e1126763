package cli

import (
	"fmt"
	"os"
	"time"

	"yarnsim/internal/text/plain"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const (
	// A bar waits this long before it shows, so that a quick command never flickers.
	barDelay = 500 * time.Millisecond
	barPause = 100 * time.Millisecond
	barSteps = 1000
)

// A watcher shows on standard error what a command says while it works. Progress is a bar, and only on a terminal.
type watcher struct {
	cmd      *cobra.Command
	terminal *os.File
	bar      *progressbar.ProgressBar
	nextDraw time.Time
}

func newWatcher(cmd *cobra.Command) *watcher {
	w := &watcher{cmd: cmd, nextDraw: time.Now().Add(barDelay)}
	if stderr, isFile := cmd.ErrOrStderr().(*os.File); isFile && term.IsTerminal(int(stderr.Fd())) {
		w.terminal = stderr
	}
	return w
}

// Progress drops the bar's errors: one that cannot be drawn is no reason to stop.
func (w *watcher) Progress(share float64, format string, args ...any) {
	if w.terminal == nil || time.Now().Before(w.nextDraw) {
		return
	}
	w.nextDraw = time.Now().Add(barPause)
	if w.bar == nil {
		w.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(w.terminal), progressbar.OptionSetWidth(20), progressbar.OptionClearOnFinish())
	}
	w.bar.Describe(fmt.Sprintf(format, args...))
	_ = w.bar.Set(min(int(share*barSteps), barSteps-1))
}

// EndProgress takes the bar away, and makes the next step wait before it shows one.
func (w *watcher) EndProgress() {
	if w.bar != nil {
		_ = w.bar.Finish()
		w.bar = nil
	}
	w.nextDraw = time.Now().Add(barDelay)
}

func (w *watcher) Warn(warnings []string) { printWarnings(w.cmd, warnings) }

func (w *watcher) Note(sentence string) { fmt.Fprintln(w.cmd.ErrOrStderr(), plain.Text(sentence)) }
