//go:build unix

package external_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/policytest"
	"yarnsim/results"
	"yarnsim/traces"
)

// The policies here are shell scripts. Each notes its process, and logs what it hears.
const (
	prelude = `echo $$ > pid
hear() { read -r line && printf '%s\n' "$line" >> heard; }
greet() { hear; echo '{"protocol": 1}'; }
grant() { id=${line#*'"id":'}; echo "{\"grant\": ${id%%,*}}"; }
`
	firstCome = `greet; while hear; do grant; done`
)

func write(t *testing.T, script string) (scheduler string) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my policy.sh", []byte(prelude+script), 0o666); err != nil {
		t.Fatal(err)
	}
	return `exec:sh 'my policy.sh'`
}

// run plays one application of two tasks on one node, and requires the program to be gone afterwards.
func run(ctx context.Context, t *testing.T, in config.Inputs, script string) (*results.Result, error) {
	t.Helper()
	workload, err := traces.New([]traces.App{{ID: "a", Name: "report", Tasks: []traces.Tasks{{Count: 2, DurationMs: 5000, Hosts: []string{"n1"}}}}})
	if err != nil {
		t.Fatal(err)
	}
	if script != "" {
		in.Scheduler = write(t, script)
		defer requireReaped(t)
	}
	in.AllowCommand, in.Nodes = true, 1
	scenario, err := in.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	return yarnsim.Run(ctx, scenario, workload, yarnsim.Options{})
}

func requireReaped(t *testing.T) {
	text, _ := os.ReadFile("pid")
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) { // the null signal finds a zombie too
		t.Errorf("the program is still there: %v", err)
	}
}

func heard(t *testing.T) []string {
	text, err := os.ReadFile("heard")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func TestTheManualShowsTheRealMessages(t *testing.T) {
	manual, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	result, err := run(t.Context(), t, config.Inputs{}, firstCome+"; echo > finished")
	if err != nil || result.Apps[0].State != results.Finished {
		t.Fatalf("%v, %v", result, err)
	}
	messages, shown := heard(t), strings.Join(strings.Fields(string(manual)), "")
	if len(messages) != 4 {
		t.Fatalf("want a start and three offers, got %q", messages)
	}
	for _, message := range []string{messages[0], messages[3]} {
		if !strings.Contains(shown, message) {
			t.Errorf("docs/protocol.md lacks %s", message)
		}
	}
	if _, err := os.Stat("finished"); err != nil {
		t.Errorf("the program had no time to finish: %v", err)
	}
}

func TestOnlyAnOracleIsToldWhatRemains(t *testing.T) {
	result, err := run(t.Context(), t, config.Inputs{}, `hear; echo '{"protocol": 1, "oracle": true}'; while hear; do grant; done`)
	if err != nil {
		t.Fatal(err)
	}
	if offer := heard(t)[1]; !strings.Contains(offer, `"remaining_mb_ms":10240000,`) {
		t.Errorf("want two tasks of 1024 MB and 5 s in %s", offer)
	}
	if warnings := strings.Join(result.Summary.Warnings, "\n"); !strings.Contains(warnings, "is an oracle") {
		t.Errorf("the result does not say so: %q", warnings)
	}
}

func TestADeclineHoldsUntilSomethingChanges(t *testing.T) {
	for _, every := range []bool{false, true} {
		result, err := run(t.Context(), t, config.Inputs{EveryHeartbeat: every}, `greet; while hear; do echo '{"grant": null}'; done`)
		if err != nil {
			t.Fatal(err)
		}
		if wait := result.Apps[0].OpenWait(); !result.Summary.Stuck || wait.Cause != model.Declined || len(heard(t)) != 2 {
			t.Errorf("want a run that is stuck after one offer, got %+v after %d messages", wait, len(heard(t)))
		}
	}
}

func TestADeclineMayAskForAnotherOffer(t *testing.T) {
	result, err := run(t.Context(), t, config.Inputs{}, `greet; hear; echo '{"grant": null, "ask_again_at_ms": 2500}'; while hear; do grant; done`)
	if err != nil {
		t.Fatal(err)
	}
	var second struct {
		Time int `json:"time_ms"`
	}
	if err := json.Unmarshal([]byte(heard(t)[2]), &second); err != nil || second.Time != 3000 {
		t.Errorf("the second offer is at %d ms, want the heartbeat at 3000 (%v)", second.Time, err)
	}
	if wait := result.Apps[0].Waits[0]; wait.Cause != model.Declined || wait.Length != 3000 {
		t.Errorf("want 3 s of being declined, got %+v", result.Apps[0].Waits)
	}
}

func TestAProgramThatMisbehavesEndsTheRun(t *testing.T) {
	for _, c := range []struct{ script, want string }{
		{`exit 3`, `^the policy "sh 'my policy.sh'" ended without an answer \(exit status 3\)$`},
		{`greet; hear; grant; hear; exit 1`, `^the run stopped at \d+ ms: the policy .* ended without an answer \(exit status 1\)$`},
		{`greet; exec sleep 600 >&-`, `ended without an answer \(signal: killed\)`},
		{`hear; echo '{"protocol": 2}'; exec sleep 600 >&-`, `speaks protocol 2; its first answer must be {"protocol": 1}`},
		{`greet; hear; echo thinking`, `wrote "thinking", which is not JSON; .* standard error`},
		{`greet; hear; echo '{"grant": 7}'`, `grants node n1 to job 7, which is not among the jobs of the offer`},
		{`greet; hear; echo '{"grant": "a"}'`, `must answer an offer with {"grant": ID}`},
		{`greet; hear; echo '{}'`, `must answer an offer with {"grant": ID}`},
		{`greet; hear; echo '{"grnat": 0}'`, `unknown field "grnat"`},
		{`greet; hear; echo 0`, `an answer must be a JSON object`},
		{`greet; hear; echo '{"grant": null, "ask_again_at_ms": "soon"}'`, `"ask_again_at_ms" cannot be a string`},
		{`greet; hear; head -c 34000000 /dev/zero`, `wrote a line of more than 32 MiB`},
	} {
		if _, err := run(t.Context(), t, config.Inputs{}.With("yarnsim.exec.timeout-ms", "2000"), c.script); err == nil || !regexp.MustCompile(c.want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", c.script, err, c.want)
		}
	}
}

func TestACommandThatCannotRun(t *testing.T) {
	for command, want := range map[string]string{
		"exec:./no-such-policy": "cannot be started", "exec: ": "names no program", `exec:sh "x`: "a quote that is not closed",
	} {
		if _, err := run(t.Context(), t, config.Inputs{Scheduler: command}, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", command, err, want)
		}
	}
}

func TestAProgramThatHangsIsKilled(t *testing.T) {
	_, err := run(t.Context(), t, config.Inputs{}.With("yarnsim.exec.timeout-ms", "1000"), `greet; sleep 600`)
	if err == nil || !strings.Contains(err.Error(), "gave no answer in 1s; it must flush") {
		t.Errorf("got %v", err)
	}
}

func TestAProgramHasTimeToSave(t *testing.T) {
	_, err := run(t.Context(), t, config.Inputs{}, firstCome+"; exec >&-; sleep 2.5; echo trained > weights")
	if saved, _ := os.ReadFile("weights"); err != nil || string(saved) != "trained\n" {
		t.Errorf("saved %q, with the error %v", saved, err)
	}
}

func TestAProgramThatEndsBadlyFailsTheRun(t *testing.T) {
	for ending, want := range map[string]string{
		"sleep 600": "had not ended 1s after its input did, and was killed",
		"exit 4":    "failed after the run was over (exit status 4)",
	} {
		_, err := run(t.Context(), t, config.Inputs{}.With("yarnsim.exec.timeout-ms", "1000"), firstCome+"; "+ending)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", ending, err, want)
		}
	}
}

// deferring declines until a time, and each time asks for an offer after a step.
func deferring(untilMs, stepMs string) string {
	return `greet; while hear; do now=${line#*'"time_ms":'}; now=${now%%,*}
if [ $now -lt ` + untilMs + ` ]; then echo "{\"grant\": null, \"ask_again_at_ms\": $((now + ` + stepMs + `))}"; else grant; fi; done`
}

func TestARunWaitsForAnOfferThatIsDue(t *testing.T) {
	for _, c := range [][2]string{{"7200000", "7200000"}, {"7200000", "60000"}, {"259200000", "21600000"}} {
		result, err := run(t.Context(), t, config.Inputs{}, deferring(c[0], c[1]))
		if err != nil {
			t.Fatal(err)
		}
		if app := result.Apps[0]; app.State != results.Finished || strconv.Itoa(int(app.AMAllocated)) != c[0] {
			t.Errorf("%v: the application is %s, and began at %d", c, app.State, app.AMAllocated)
		}
	}
}

func TestAProgramThatDefersForEverIsStuck(t *testing.T) {
	for _, stepMs := range []string{"60000", "9000000000000000"} {
		result, err := run(t.Context(), t, config.Inputs{}, deferring("9000000000000000", stepMs))
		if err != nil || !result.Summary.Stuck {
			t.Errorf("steps of %s ms: want a stuck run, got the error %v", stepMs, err)
		}
	}
}

func TestSecretsOfTheCommandAreHidden(t *testing.T) {
	result, err := run(t.Context(), t, config.Inputs{Scheduler: write(t, firstCome) + " --token hunter2"}, "")
	if err != nil || result.Summary.Scheduler != "exec:sh 'my policy.sh' --token REDACTED" {
		t.Errorf("got %+v, %v", result, err)
	}
	for _, command := range []string{write(t, "exit 3") + " --token hunter2", write(t, `echo "x $@"`) + " --token hunter2", "exec:TOKEN=hunter2 sh"} {
		if _, err := run(t.Context(), t, config.Inputs{Scheduler: command}, ""); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnInterruptKillsTheProgramAndItsChildren(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	pipe, closed := t.TempDir()+"/pipe", make(chan error)
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { // the pipe opens when the child has started, and ends when it has died
		file, err := os.Open(pipe)
		if interrupt(); err == nil {
			_, err = io.ReadAll(file)
			err = errors.Join(err, file.Close())
		}
		closed <- err
	}()
	if _, err := run(ctx, t, config.Inputs{}, `greet; sleep 6000 > '`+pipe+`' & wait`); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := <-closed; err != nil {
		t.Error(err)
	}
}

func TestAProgramPassesTheKit(t *testing.T) {
	if err := policytest.Check(t.Context(), write(t, firstCome)); err != nil {
		t.Error(err)
	}
}
