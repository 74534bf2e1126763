// Package collect polls a ResourceManager into a folder, and makes a scenario of the nodes and settings in such
// a folder. Package collected has the folder's format.
package collect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"yarnsim/internal/commands/livecluster"
	"yarnsim/internal/text/human"
	"yarnsim/traces/formats/collected"
)

const (
	// restFactor keeps the ResourceManager free of the collector for nine tenths of the time.
	restFactor = 9
	// longestRest bounds how far slow answers and failures put off the next poll.
	longestRest = 5 * time.Minute
	// maxBacklogBytes bounds the polls that wait in memory while the disk is full.
	maxBacklogBytes = 128 << 20
	// remindEvery is how often a trouble that lasts is reported again.
	remindEvery = time.Hour
)

// Options say where and how often to collect.
type Options struct {
	Out   string
	Every time.Duration
	// MaxMB bounds the folder. At the bound Run fails, and deletes nothing.
	MaxMB int64
	// Once makes one poll, and an error of any failure.
	Once bool
	// Warn is told of trouble, and Note of the start and of trouble that is over.
	Warn, Note func(sentence string)
}

// A clock is the wall clock, but for tests.
type clock interface {
	Now() time.Time
	// Sleep returns early if the context ends.
	Sleep(context.Context, time.Duration)
}

type wallClock struct{}

func (wallClock) Now() time.Time { return time.Now() }

func (wallClock) Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

type collector struct {
	Options
	clock  clock
	poller poller
	folder *folder
	// backlog is the polls that are not on disk yet, oldest first.
	backlog []*collected.Poll
	// warned has the time at which each warning was last given.
	warned map[string]time.Time
	// failedPolls and failedWrites count the failures since the last success.
	failedPolls, failedWrites int
}

// Run collects until the context ends, which is no error.
func Run(ctx context.Context, client *livecluster.Client, options Options) error {
	c, err := open(client, options, wallClock{})
	if err != nil {
		return err
	}
	defer c.folder.close()
	if options.Once {
		return c.once(ctx)
	}
	return c.run(ctx)
}

func open(client *livecluster.Client, options Options, clock clock) (*collector, error) {
	folder, err := openFolder(options.Out, options.MaxMB<<20)
	if err != nil {
		return nil, err
	}
	c := &collector{Options: options, clock: clock, folder: folder, warned: map[string]time.Time{}}
	c.poller = poller{client: client, now: clock.Now, warn: c.warnf}
	if folder.last == nil {
		return c, nil
	}
	if err := c.poller.resumeFrom(folder.last); err != nil {
		folder.close()
		return nil, fmt.Errorf("%s: its last poll cannot be read: %w", options.Out, err)
	}
	return c, nil
}

func (c *collector) once(ctx context.Context) error {
	if err := c.poll(ctx); err != nil {
		return err
	}
	return c.flush()
}

func (c *collector) run(ctx context.Context) error {
	c.Note(fmt.Sprintf("Collecting into %s every %s, until stopped.", c.Out, human.Duration(c.Every.Milliseconds())))
	for ctx.Err() == nil {
		began, failingOver := c.clock.Now(), c.poller.client.FailingOver()
		if err := c.tryPoll(ctx); err != nil {
			return err
		}
		took := c.clock.Now().Sub(began)
		if err := c.tryFlush(); err != nil {
			return err
		}
		busy := max(0, took-(c.poller.client.FailingOver()-failingOver)) // a failover is no reason to look away
		c.clock.Sleep(ctx, c.restAfter(busy)-c.clock.Now().Sub(began.Add(took)))
	}
	return c.flush()
}

func (c *collector) poll(ctx context.Context) error {
	poll, err := c.poller.poll(ctx)
	if err == nil {
		c.backlog = append(c.backlog, poll)
	}
	return err
}

// tryPoll returns only the errors that will not pass.
func (c *collector) tryPoll(ctx context.Context) error {
	if c.backlogBytes() > maxBacklogBytes {
		c.warnf("polling pauses until there is room on the disk")
		return nil
	}
	switch err := c.poll(ctx); {
	case err == nil && c.failedPolls > 0:
		c.Note(fmt.Sprintf("The ResourceManager answers again, after %s.", human.Plural(c.failedPolls, "failed poll")))
		c.failedPolls = 0
	case err == nil || ctx.Err() != nil:
	// An address or a login that has never worked is a mistake.
	case c.poller.last.AtMs == 0 || errors.Is(err, errOtherCluster):
		return err
	default:
		if c.failedPolls == 0 || c.failedPolls%int(remindEvery/longestRest) == 0 {
			c.Warn(fmt.Sprintf("%v; the collector keeps trying", err))
		}
		c.failedPolls++
	}
	return nil
}

// tryFlush returns only the errors that will not pass.
func (c *collector) tryFlush() error {
	switch err := c.flush(); {
	case errors.Is(err, errAtBound):
		return err
	case err != nil:
		c.warnf("%v; the polls wait in memory", err)
		c.failedWrites++
	case c.failedWrites > 0:
		c.Note("The polls that waited in memory are written.")
		c.failedWrites = 0
	}
	return nil
}

func (c *collector) flush() error {
	for len(c.backlog) > 0 {
		err := c.folder.store(c.backlog[0])
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("%s cannot be written: %w", c.Out, failure.Err)
		} else if err != nil {
			return err
		}
		c.backlog = slices.Delete(c.backlog, 0, 1)
	}
	if c.folder.isNearlyFull() {
		c.warnf("%s is near its bound of %s, at which collecting stops; raise --max-size, or move the oldest files away", c.Out, human.Memory(c.MaxMB))
	}
	return nil
}

func (c *collector) backlogBytes() (sum int) {
	for _, poll := range c.backlog {
		sum += len(poll.Apps)
	}
	return sum
}

// restAfter returns how long to wait after a poll that took so long. Each failure but the first doubles that.
func (c *collector) restAfter(took time.Duration) time.Duration {
	if c.failedPolls > 0 {
		const mostDoublings = 10
		return max(c.Every, min(c.Every<<min(c.failedPolls-1, mostDoublings), longestRest))
	}
	usual, polite := c.Every-took, min(restFactor*took, longestRest)
	if polite > 2*c.Every {
		c.warnf("the ResourceManager answers slowly, so the collector polls less often")
	}
	return max(usual, polite)
}

// warnf gives the same warning at most once in remindEvery.
func (c *collector) warnf(format string, args ...any) {
	now, sentence := c.clock.Now(), fmt.Sprintf(format, args...)
	maps.DeleteFunc(c.warned, func(_ string, at time.Time) bool { return now.Sub(at) >= remindEvery })
	if _, recently := c.warned[sentence]; !recently {
		c.warned[sentence] = now
		c.Warn(sentence)
	}
}
