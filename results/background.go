package results

import (
	"fmt"
	"runtime/debug"
)

// spareBatches is how far the simulation may get ahead of the tally before it waits.
const spareBatches = 1

// A background counts batches on a goroutine of its own, in the order in which they came. So the tally
// ends up just as if the simulation had counted them itself.
type background struct {
	full  chan *batch
	spare chan spareBatch
	ended chan struct{}
}

// A spareBatch is an emptied batch, with the tally's first failure so far.
type spareBatch struct {
	batch *batch
	err   error
}

// startBackground owns the tally until stop returns.
func startBackground(t *tally) *background {
	// Either channel has room for every batch, so only receiving ever waits.
	b := &background{
		full:  make(chan *batch, 1+spareBatches),
		spare: make(chan spareBatch, 1+spareBatches),
		ended: make(chan struct{}),
	}
	for range spareBatches {
		b.spare <- spareBatch{batch: newBatch()}
	}
	go func() {
		defer close(b.ended)
		for reports := range b.full {
			t.count(reports)
			b.spare <- spareBatch{reports, t.err}
		}
	}()
	return b
}

// exchange gives a full batch away, and returns an empty one.
func (b *background) exchange(full *batch) (*batch, error) {
	b.full <- full
	spare := <-b.spare
	return spare.batch, spare.err
}

func (b *background) stop() {
	close(b.full)
	<-b.ended
}

// catchPanic turns a panic of work into its error. On another goroutine than the caller's, it would end the process.
func catchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug stopped the recording of the run: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
