//go:build unix

package external_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/results"
)

// A script with this beginning has granted the ApplicationMaster, and heard of the request for two tasks.
const untilTasks = `hear; echo '{"protocol": 1, "changes": true}'
act() { echo "{\"actions\": [$1]}"; }
hear; act '{"do": "grant", "job": 0, "request": 0, "node": 0}'; hear
`

func TestTheManualShowsTheRealTurns(t *testing.T) {
	manual, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	result, err := run(t.Context(), t, config.Inputs{}, untilTasks+`act '{"do": "grant", "job": 0, "request": 1, "node": 0, "count": 2}'; hear`)
	if err != nil || result.Apps[0].State != results.Finished {
		t.Fatalf("%v, %v", result, err)
	}
	messages, shown := heard(t), strings.Join(strings.Fields(string(manual)), "")
	if len(messages) != 4 {
		t.Fatalf("want a start, two turns and the end, got %q", messages)
	}
	for _, message := range messages[1:] {
		if !strings.Contains(shown, message) {
			t.Errorf("docs/protocol.md lacks %s", message)
		}
	}
}

func TestAnImpossibleActionEndsTheRun(t *testing.T) {
	const grant, reserve = `{"do": "grant", "job": 0, "request": 1, "node": 0}`, `{"do": "reserve", "job": 0, "request": 1, "node": 0}`
	for actions, want := range map[string]string{
		`{"do": "give"}`: `"do" is "give"; write grant, reserve, unreserve or kill`,
		`{"do": "grant", "request": 1, "node": 0}`:                       `cannot grant: the action lacks "job"`,
		`{"do": "grant", "job": 0, "node": 0}`:                           `cannot grant: the action lacks "request"`,
		`{"do": "grant", "job": 4, "request": 1, "node": 0}`:             `there is no job 4`,
		`{"do": "grant", "job": 0, "request": 0, "node": 0}`:             `job 0 has no request 0 that wants a container`,
		`{"do": "grant", "job": 0, "request": 1, "node": 1}`:             `there is no node 1`,
		`{"do": "grant", "job": 0, "request": 1, "node": 0, "count": 3}`: `"count" is 3, and request 1 of job 0 wants 2`,
		`{"do": "grant", "job": 0, "request": 1, "node": "n1"}`:          `"actions.node" cannot be a string`,
		`{"do": "kill", "container": 1}`:                                 `cannot kill: there is no container 1`,
		grant + "," + grant:                                              `job 0 asks for 1024 MB, 1 vcores, and node 0 has only 0 MB`,
		reserve + "," + grant:                                            `cannot grant: node 0 is reserved`,
	} {
		_, err := run(t.Context(), t, config.Inputs{NodeMemory: 2048}, untilTasks+"act '"+actions+"'; hear")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", actions, err, want)
		}
	}
}

func TestAProgramIsToldItsSettings(t *testing.T) {
	in := config.Inputs{}.With("yarnsim.program.weight", "3").With("yarnsim.program.wieght", "4")
	result, err := run(t.Context(), t, in, `hear; echo '{"protocol": 1, "settings": ["weight"]}'; while hear; do grant; done`)
	if err != nil {
		t.Fatal(err)
	}
	if start := heard(t)[0]; !strings.Contains(start, `"settings":{"weight":"3","wieght":"4"}`) {
		t.Errorf("it hears %s", start)
	}
	if warnings := result.Summary.Warnings; len(warnings) != 1 || !regexp.MustCompile(`wieght.* is not among .*"weight"`).MatchString(warnings[0]) {
		t.Errorf("want a warning of the slip alone, got %q", warnings)
	}
}

func TestASocketAtWhichNobodyListens(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := run(t.Context(), t, config.Inputs{Scheduler: "socket:absent"}, ""); err == nil || !strings.Contains(err.Error(), `the policy "socket:absent" cannot be reached`) {
		t.Errorf("got %v", err)
	}
}

func TestASettingThatLooksLikeASecretIsRefused(t *testing.T) {
	for _, name := range []string{"password", "api_key", "token"} {
		_, err := run(t.Context(), t, config.Inputs{Scheduler: "exec:true"}.With("yarnsim.program."+name, "123456"), "")
		if err == nil || !strings.Contains(err.Error(), "looks like a secret") || strings.Contains(err.Error(), "123456") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := run(t.Context(), t, config.Inputs{}.With("yarnsim.program.max_tokens", "7"), firstCome); err != nil || !strings.Contains(heard(t)[0], `"max_tokens":"7"`) {
		t.Errorf("a count of tokens is not passed on: %v", err)
	}
}

func TestAFailedRunHasNoEndAndDoesNotWaitForASocket(t *testing.T) {
	t.Chdir(t.TempDir())
	listener, err := net.Listen("unix", "policy")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	accepted := make(chan net.Conn, 1)
	go func() {
		socket, _ := listener.Accept()
		fmt.Fprint(socket, `{"protocol": 1, "changes": true}`+"\n"+`{"actions": [{"do": "kill", "container": 9}]}`+"\n")
		accepted <- socket
	}()
	if _, err := run(t.Context(), t, config.Inputs{Scheduler: "socket:policy"}, ""); err == nil || !strings.Contains(err.Error(), "there is no container 9") {
		t.Fatalf("got %v", err)
	}
	socket := <-accepted
	defer socket.Close()
	if messages, _ := io.ReadAll(socket); !strings.Contains(string(messages), `"type":"turn"`) || strings.Contains(string(messages), `"type":"end"`) {
		t.Errorf("it is told %s", messages)
	}
}
