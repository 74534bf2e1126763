package external

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unicode"

	"yarnsim/internal/hadoopconf/secret"
)

const (
	timeoutKey    = "yarnsim.exec.timeout-ms"
	longestAnswer = 1 << 16
)

// A process is a running program that answers each line with a line.
type process struct {
	ctx      context.Context
	cmd      *exec.Cmd
	input    io.WriteCloser
	output   io.ReadCloser
	lines    *bufio.Scanner
	patience time.Duration
	// abort kills the program and those that it started, and ends any read or write that waits for it.
	abort func()
	// stop ends the program's input, and waits for it to save what it has and exit. Its error completes "the policy".
	stop func() error
}

func startProcess(ctx context.Context, command string, patience time.Duration) (*process, error) {
	words, err := split(command)
	if err != nil {
		return nil, err
	}
	p := &process{ctx: ctx, cmd: exec.Command(words[0], words[1:]...), patience: patience}
	p.cmd.Stderr = os.Stderr
	ownGroup(p.cmd)
	if p.input, err = p.cmd.StdinPipe(); err == nil {
		p.output, err = p.cmd.StdoutPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be started: %s", secret.CommandLine(err.Error()))
	}
	p.lines = bufio.NewScanner(p.output)
	p.lines.Buffer(nil, longestAnswer)
	// Errors are dropped from here on: each means that something has ended already.
	p.abort = sync.OnceFunc(func() {
		killGroup(p.cmd.Process)
		_, _ = p.input.Close(), p.output.Close()
	})
	release := context.AfterFunc(ctx, p.abort)
	p.stop = sync.OnceValue(func() error {
		defer release()
		return p.awaitExit()
	})
	return p, nil
}

func (p *process) awaitExit() error {
	timer := time.AfterFunc(p.patience, p.abort)
	_ = p.input.Close()
	_, _ = io.Copy(io.Discard, p.output)
	err := p.cmd.Wait()
	killed := !timer.Stop()
	p.abort() // for the processes that it has left behind
	switch {
	case killed:
		return fmt.Errorf("had not ended %v after its input did, and was killed, so its own files may be incomplete; "+
			"if it needs longer, raise %s", p.patience, timeoutKey)
	case err != nil:
		return fmt.Errorf("failed after the run was over (%w); it must exit with status 0 when its input ends", err)
	default:
		return nil
	}
}

// ask sends one message and reads the answer. Its errors complete "the policy".
func (p *process) ask(message, answer any) error {
	timer := time.AfterFunc(p.patience, p.abort)
	// If the write fails, the program's last words or its exit status say more than the broken pipe.
	_ = json.NewEncoder(p.input).Encode(message)
	answered := p.lines.Scan()
	switch late := !timer.Stop(); {
	case p.ctx.Err() != nil:
		return fmt.Errorf("was interrupted: %w", context.Cause(p.ctx))
	case late:
		return fmt.Errorf("gave no answer in %v; it must flush its output after each line, and if it needs longer, raise %s", p.patience, timeoutKey)
	case errors.Is(p.lines.Err(), bufio.ErrTooLong):
		return fmt.Errorf("wrote a line of more than %d bytes", longestAnswer)
	case !answered:
		_ = p.stop() // the message has the exit status
		return fmt.Errorf("ended without an answer (%v)", p.cmd.ProcessState)
	}
	line := p.lines.Bytes()
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if !json.Valid(line) {
		return fmt.Errorf("wrote %.200q, which is not JSON; anything but answers must go to standard error", secret.CommandLine(string(line)))
	}
	if err := decoder.Decode(answer); err != nil {
		return fmt.Errorf("answered %.200q: %s", secret.CommandLine(string(line)), explain(err))
	}
	return nil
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

// split cuts a command into words at blanks that are not within quotes. No shell is involved.
func split(command string) (words []string, err error) {
	var quote rune
	inWord := false
	for _, r := range command {
		if quote == 0 && unicode.IsSpace(r) {
			inWord = false
			continue
		}
		if !inWord {
			words, inWord = append(words, ""), true
		}
		switch {
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case r == quote:
			quote = 0
		default:
			words[len(words)-1] += string(r)
		}
	}
	switch {
	case quote != 0:
		return nil, errors.New("has a quote that is not closed")
	case len(words) == 0:
		return nil, errors.New("names no program; write one after exec:, as in 'exec:python3 policy.py'")
	}
	return words, nil
}
