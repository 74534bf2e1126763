package workbench

import (
	"fmt"
	"sync"
)

// A progress is the watcher of a job. Its warnings and notes are in the answer too.
type progress struct {
	mutex  sync.Mutex
	share  float64
	format string
	args   []any
}

func (p *progress) Progress(share float64, format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.share, p.format, p.args = share, format, args
}

func (p *progress) read() (share float64, words string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.share, fmt.Sprintf(p.format, p.args...)
}

func (*progress) EndProgress()  {}
func (*progress) Warn([]string) {}
func (*progress) Note(string)   {}
