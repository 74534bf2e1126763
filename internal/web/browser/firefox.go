package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"yarnsim/internal/files/testfiles"
)

// A Firefox is a page in a Firefox of its own, driven by WebDriver BiDi.
type Firefox struct {
	t       testing.TB
	socket  *websocket.Conn
	context string
	lastID  int
}

type object = map[string]any

// The preferences keep the browser itself offline.
const preferences = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// origin is only a name: the client must send one, and Firefox must be told which.
const origin = "http://localhost"

// OpenInFirefox loads a file at laptop width. The test fails if the page throws an exception or writes to the console.
func OpenInFirefox(t testing.TB, path string) *Firefox {
	t.Helper()
	f := &Firefox{t: t}
	var err error
	f.socket, err = websocket.Dial(f.start()+"/session", "", origin)
	f.check(err)
	f.check(f.socket.SetDeadline(time.Now().Add(patience)))
	f.send("session.new", object{"capabilities": object{}}, nil)
	t.Cleanup(func() { f.send("browser.close", object{}, nil) })
	var tab struct{ Context string }
	f.send("browsingContext.create", object{"type": "tab"}, &tab)
	f.context = tab.Context
	f.send("session.subscribe", object{"events": []string{"log.entryAdded"}, "contexts": []string{f.context}}, nil)
	f.send("browsingContext.setViewport", object{"context": f.context, "viewport": object{"width": Laptop, "height": height}}, nil)
	f.send("browsingContext.navigate", object{"context": f.context, "url": fileURL(path), "wait": "complete"}, nil)
	f.evaluate(probe + "probe.settled()")
	return f
}

// start returns the address at which the new process listens.
func (f *Firefox) start() string {
	f.t.Helper()
	program, err := exec.LookPath("firefox")
	if err != nil {
		program = testfiles.Tool(f.t, "firefox-esr")
	}
	profile := f.t.TempDir()
	f.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o666))
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	command := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", origin)
	command.Env = append(os.Environ(), "HOME="+profile)
	output, err := command.StderrPipe()
	f.check(err)
	f.t.Cleanup(func() {
		if f.socket == nil { // then nothing has asked it to go
			cancel()
		}
		_ = command.Wait() // only so that it has let go of its profile
		cancel()
	})
	f.check(command.Start())
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(output, &said)); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return address
		}
	}
	f.t.Fatalf("Firefox did not start: %s", &said)
	return ""
}

func (f *Firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *Firefox) send(method string, params object, result any) {
	f.t.Helper()
	f.lastID++
	f.check(websocket.JSON.Send(f.socket, object{"id": f.lastID, "method": method, "params": params}))
	for {
		var reply struct {
			Type, Message string
			Params        struct{ Text string }
			Result        json.RawMessage
		}
		f.check(websocket.JSON.Receive(f.socket, &reply))
		switch reply.Type {
		case "event":
			f.t.Errorf("the console says: %s", reply.Params.Text)
		case "error":
			f.t.Fatalf("%s: %s", method, reply.Message)
		default:
			if result != nil {
				f.check(json.Unmarshal(reply.Result, result))
			}
			return
		}
	}
}

func (f *Firefox) evaluate(script string) any {
	f.t.Helper()
	var reply struct {
		Result           struct{ Value any }
		ExceptionDetails struct{ Text string }
	}
	f.send("script.evaluate", object{"expression": script, "target": object{"context": f.context}, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails.Text != "" {
		f.t.Fatalf("%.300s: %s", script, reply.ExceptionDetails.Text)
	}
	return reply.Result.Value
}

// Eval stores the value of a JavaScript expression, which may use probe.js.
func (f *Firefox) Eval(expression string, value any) {
	f.t.Helper()
	text, _ := f.evaluate("JSON.stringify(" + expression + ")").(string)
	f.check(json.Unmarshal([]byte(text), value))
}

// Mouse presses the button at the first point and releases it at the last. Each is a JavaScript expression.
func (f *Firefox) Mouse(points ...string) {
	f.t.Helper()
	var actions []object
	for i, expression := range points {
		var at Point
		f.Eval(expression, &at)
		actions = append(actions, object{"type": "pointerMove", "x": int(at.X), "y": int(at.Y)})
		if i == 0 {
			actions = append(actions, object{"type": "pointerDown", "button": 0})
		}
	}
	mouse := object{"type": "pointer", "id": "mouse", "actions": append(actions, object{"type": "pointerUp", "button": 0})}
	f.evaluate("probe.settled()")
	f.send("input.performActions", object{"context": f.context, "actions": []object{mouse}}, nil)
	f.evaluate("probe.settled()")
}
