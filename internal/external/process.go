package external

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
	"unicode"

	"yarnsim/internal/hadoopconf/secret"
)

func startProcess(ctx context.Context, command string, patience time.Duration) (*conversation, error) {
	words, err := split(command)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stderr = os.Stderr
	ownGroup(cmd)
	var output io.ReadCloser
	input, err := cmd.StdinPipe()
	if err == nil {
		output, err = cmd.StdoutPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be started: %s", secret.CommandLine(err.Error()))
	}
	kill := sync.OnceFunc(func() {
		killGroup(cmd.Process)
		_, _ = input.Close(), output.Close() // either may have ended already
	})
	wait := func() (string, error) {
		err := cmd.Wait()
		return cmd.ProcessState.String(), err
	}
	return newConversation(ctx, line{input: input, output: output, hangUp: input.Close, cut: kill, wait: wait}, patience), nil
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
