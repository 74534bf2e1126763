package external

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	timeoutKey      = "yarnsim.exec.timeout-ms"
	longestAnswer   = 32 << 20
	endlessPatience = 366 * 24 * time.Hour
)

// patienceOf gives a program behind a socket all the time that it likes: its user sees it, and may be stepping through it.
func patienceOf(settings *model.Settings, isSocket bool) time.Duration {
	const longest = sim.Time(endlessPatience / time.Millisecond)
	usual := 30 * sim.Second
	if isSocket {
		usual = longest
	}
	return time.Duration(min(settings.Millis(timeoutKey, usual, 1), longest)) * time.Millisecond
}

// A line is the way to a program and back.
type line struct {
	input  io.Writer
	output io.Reader
	// hangUp ends the program's input.
	hangUp func() error
	// cut ends any read or write that waits for the program, and the program too if it is ours. It may be called again.
	cut func()
	// wait is called when its output has ended, and says how it has.
	wait func() (how string, err error)
}

// A conversation is with a program that answers each line with a line. Its errors complete "the policy".
type conversation struct {
	line
	ctx      context.Context
	encoder  *json.Encoder
	answers  *bufio.Scanner
	patience time.Duration
	deadline *time.Timer
	release  func() bool
	stopped  bool
	how      string // it has ended
	failure  error
}

func newConversation(ctx context.Context, l line, patience time.Duration) *conversation {
	c := &conversation{line: l, ctx: ctx, encoder: json.NewEncoder(l.input), answers: bufio.NewScanner(l.output), patience: patience,
		deadline: time.AfterFunc(patience, l.cut), release: context.AfterFunc(ctx, l.cut)}
	c.answers.Buffer(nil, longestAnswer)
	return c
}

// tell sends a message. If the write fails, the program's last words or its exit status say more than the broken pipe.
func (c *conversation) tell(message any) {
	c.deadline.Reset(c.patience)
	_ = c.encoder.Encode(message)
}

// ask sends one message and reads the answer.
func (c *conversation) ask(message, answer any) error {
	c.tell(message)
	answered := c.answers.Scan()
	switch late := !c.deadline.Stop(); {
	case c.ctx.Err() != nil:
		return fmt.Errorf("was interrupted: %w", context.Cause(c.ctx))
	case late:
		return fmt.Errorf("gave no answer in %v; it must flush its output after each line, and if it needs longer, raise %s", c.patience, timeoutKey)
	case errors.Is(c.answers.Err(), bufio.ErrTooLong):
		return fmt.Errorf("wrote a line of more than %d MiB", longestAnswer>>20)
	case !answered:
		_ = c.stop() // the message says how
		return fmt.Errorf("ended without an answer (%s)", c.how)
	}
	return decode(c.answers.Bytes(), answer)
}

// stop ends the program's input, and waits for it to save what it has and end.
func (c *conversation) stop() error {
	if c.stopped {
		return c.failure
	}
	c.stopped = true
	defer c.release()
	c.deadline.Reset(c.patience)
	// These errors are dropped: each means that something has ended already.
	_ = c.hangUp()
	_, _ = io.Copy(io.Discard, c.output)
	var err error
	c.how, err = c.wait()
	killed := !c.deadline.Stop()
	c.cut() // for the processes that it has left behind
	switch {
	case killed:
		c.failure = fmt.Errorf("had not ended %v after its input did, and was killed, so its own files may be incomplete; "+
			"if it needs longer, raise %s", c.patience, timeoutKey)
	case err != nil:
		c.failure = fmt.Errorf("failed after the run was over (%w); it must exit with status 0 when its input ends", err)
	}
	return c.failure
}

func decode(text []byte, answer any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(answer)
	switch {
	case err == nil && len(bytes.TrimSpace(text[decoder.InputOffset():])) == 0:
		return nil
	case !json.Valid(text):
		return fmt.Errorf("wrote %.200q, which is not JSON; anything but answers must go to standard error", secret.CommandLine(string(text)))
	}
	return fmt.Errorf("answered %.200q: %s", secret.CommandLine(string(text)), explain(err))
}

// explain words a decoder's error without Go's names.
func explain(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return strings.TrimPrefix(err.Error(), "json: ")
	case mismatch.Field == "":
		return "an answer must be a JSON object"
	default:
		return fmt.Sprintf("%q cannot be a %s", mismatch.Field, mismatch.Value)
	}
}
