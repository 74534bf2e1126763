package results

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/text/human"
	"yarnsim/traces/source"
)

// Inputs says where a run came from, so that it can be made again.
type Inputs struct {
	// Command is the command line, without the flags that only say where the output goes.
	Command string `json:"command,omitempty"`
	// Directory is the one that relative paths start from.
	Directory string        `json:"directory,omitempty"`
	Trace     source.Spec   `json:"trace"`
	Scenario  config.Inputs `json:"scenario"`
	// QueuesFrom names the scheduler from whose file this run's queues were converted, if they were.
	QueuesFrom string `json:"queues_from,omitempty"`
}

// Located returns the inputs with paths that work from the current directory. Where the run's
// own directory is gone, as for a result made on another machine, the paths stay as they were typed.
func (in Inputs) Located() Inputs {
	if _, err := os.Stat(in.Directory); err != nil {
		return in
	}
	locate := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(in.Directory, path)
	}
	paths := make([]string, len(in.Trace.Paths))
	for i, path := range in.Trace.Paths {
		paths[i] = locate(path)
	}
	in.Trace.Paths = paths
	in.Scenario = in.Scenario.WithPaths(locate)
	return in
}

// Release returns the one whose decisions the run made. Version 1.0.0 did not record it, and always made those of 3.4.1.
func (s *Summary) Release() config.ChosenRelease {
	if s.Hadoop.Version == "" {
		return config.AssumedRelease("3.4.1")
	}
	return s.Hadoop
}

// InputsAgain returns what runs the scenario again from the current directory, under the release that it ran with.
func (s *Summary) InputsAgain() config.Inputs {
	in := s.Inputs.Located().Scenario
	if s.Hadoop.Version != "" {
		return in.WithRelease(s.Hadoop)
	}
	// Version 1.0.0 loaded the files as the flag said, or Fair's as their CDH did. They may load in no other way.
	if loadedAs, err := in.Release(nil); err == nil && (in.HadoopVersion != "" || s.Scheduler == "fair") {
		return in.WithRelease(loadedAs)
	}
	return in.WithRelease(s.Release())
}

// shellWord matches a word as human.Command writes it.
var shellWord = regexp.MustCompile(`'('\\''|[^'])*'|\S+`)

// tokenInAddress matches Hadoop's delegation token in the query of an address, and the secret in one of yarnsim serve.
var tokenInAddress = regexp.MustCompile(`([?&]delegation=)[^&']+|(:\d+/)` + secret.WorkbenchPrefix + `\w+`)

// WithoutSecrets hides, in a command line, the values of secret properties and the secrets in a scheduler's command.
func WithoutSecrets(command string) string {
	previous := ""
	return shellWord.ReplaceAllStringFunc(command, func(word string) string {
		flag := previous
		previous = word
		key, value, _ := strings.Cut(strings.Trim(word, "'"), "=")
		key = strings.TrimSpace(key)
		switch {
		case flag == "-D" && config.Inputs{}.With(key, value).Properties[key] != value:
			return human.Command([]string{key + "=" + secret.Hidden})
		case strings.Contains(word, "exec:") && secret.CommandLine(word) != word:
			unquoted := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(word, "'"), "'"), `'\''`, "'")
			return human.Command([]string{secret.CommandLine(unquoted)})
		default:
			return tokenInAddress.ReplaceAllString(word, "${1}${2}"+secret.Hidden)
		}
	})
}

// UnmarshalJSON hides the secrets that a result of version 1.0.0 has in its command.
func (in *Inputs) UnmarshalJSON(text []byte) error {
	type fields Inputs
	err := json.Unmarshal(text, (*fields)(in))
	in.Command = WithoutSecrets(in.Command)
	in.Scenario.Scheduler = secret.Scheduler(in.Scenario.Scheduler)
	return err
}
