// Package browser opens HTML reports and the workbench in headless browsers, for tests.
package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"yarnsim/internal/files/testfiles"
)

//go:embed probe.js
var probe string

// The widths of screens and of A4 within its margins, and the height of all, in CSS pixels.
const (
	Laptop = 1280
	Phone  = 390
	paper  = 703
	height = 800
)

// patience only ends a test that hangs.
const patience = 3 * time.Minute

// chromium is the one process that all tabs share.
var chromium struct {
	once      sync.Once
	ctx       context.Context
	err       error
	stop      context.CancelFunc
	downloads downloads
	idle      chan *window
	loads     atomic.Int64
}

func start(program string) (err error) {
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), // keeps the browser itself offline, but for a test's own server
		chromedp.Flag("disable-smooth-scrolling", true),
		chromedp.Flag("disable-back-forward-cache", true),
		// The first two are chromedp's own. The others load the browser's toolbar and a spare process, for each window and to no use.
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"+
			"PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"),
		chromedp.DisableGPU,
	})
	if chromium.downloads.dir, err = os.MkdirTemp("", "downloads"); err != nil {
		return err
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	chromium.stop, chromium.idle = stop, make(chan *window, 8)
	chromium.ctx, _ = chromedp.NewContext(ctx)
	if err := chromedp.Do(chromium.ctx); err != nil {
		return err
	}
	_, err = chromedp.CallBrowser(chromium.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: chromium.downloads.dir, EventsEnabled: new(true)})
	return errors.Join(err, chromedp.ListenBrowser(chromium.ctx, chromium.downloads.hear))
}

// Close ends Chromium, if a test has started it. TestMain must call it.
func Close() {
	if chromium.stop != nil {
		_ = chromedp.Cancel(chromium.ctx) // stop kills one that does not go by itself
		chromium.stop()
		os.RemoveAll(chromium.downloads.dir)
	}
}

// A window serves one test after another, since a new one costs more than most tests.
type window struct {
	ctx   context.Context
	close context.CancelFunc
	tab   atomic.Pointer[Tab]
}

func takeWindow() (*window, error) {
	select {
	case w := <-chromium.idle:
		return w, nil
	default:
	}
	w := &window{}
	w.ctx, w.close = chromedp.NewContext(chromium.ctx)
	errListen := chromedp.Listen(w.ctx, func(event any) {
		if tab := w.tab.Load(); tab != nil {
			tab.hear(event)
		}
	})
	_, errFocus := chromedp.Call(w.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	_, errProbe := chromedp.Call(w.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe})
	return w, errors.Join(errListen, errFocus, errProbe)
}

// A Tab is an open page. Whatever acts on it returns once every chart is drawn.
type Tab struct {
	t      testing.TB
	ctx    context.Context
	window *window
	url    string
	// served is the address under which the page may ask for things. A file has none.
	served string

	mutex    sync.Mutex
	problems []string
}

func fileURL(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// Open loads a file at laptop width, with a fragment such as "#app=a" or none. The test fails if,
// by its end, the page has asked for anything, thrown an exception, opened a dialog or written to the console.
func Open(t testing.TB, path, fragment string) *Tab {
	t.Helper()
	// The query makes it load even where the window still shows that file.
	return open(&Tab{t: t, url: fmt.Sprint(fileURL(path), "?", chromium.loads.Add(1))}, fragment)
}

// Visit is Open for a served page, with a rest such as "?job=2". The page may ask for what is under its address, and be refused.
func Visit(t testing.TB, address, rest string) *Tab {
	t.Helper()
	return open(&Tab{t: t, url: address, served: address}, rest)
}

func open(tab *Tab, rest string) *Tab {
	t := tab.t
	t.Helper()
	program := testfiles.Tool(t, "chromium")
	chromium.once.Do(func() { chromium.err = start(program) })
	if chromium.err != nil {
		t.Fatal(chromium.err)
	}
	w, err := takeWindow()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	t.Cleanup(cancel)
	tab.ctx, tab.window = ctx, w
	w.tab.Store(tab)
	t.Cleanup(tab.Close)
	tab.emulate("", "light")
	tab.act(chromedp.EmulateViewport(Laptop, height), chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0), chromedp.Navigate(tab.url+rest))
	return tab
}

// Close frees the window before the test ends.
func (tab *Tab) Close() {
	if !tab.window.tab.CompareAndSwap(tab, nil) {
		return
	}
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	for _, problem := range tab.problems {
		tab.t.Error(problem)
	}
	if tab.t.Failed() || tab.served != "" { // it may be in any state, or go on asking
		tab.window.close()
		return
	}
	select {
	case chromium.idle <- tab.window:
	default:
		tab.window.close()
	}
}

func (tab *Tab) hear(event any) {
	var problem string
	switch event := event.(type) {
	case *inspector.EventTargetCrashed: // or it would show only as a call that is never answered
		problem = "the page's process crashed"
	case *network.EventRequestWillBeSent:
		if address := event.Request.URL; !tab.mayAskFor(address) {
			problem = "the page asked for " + address
		}
	case *runtime.EventExceptionThrown:
		problem = (&chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails}).Error()
	case *runtime.EventConsoleAPICalled:
		problem = fmt.Sprintf("console.%s was called", event.Type)
	case *log.EventEntryAdded:
		if event.Entry.Source != log.EntrySourceNetwork || tab.served == "" {
			problem = "the console says: " + event.Entry.Text
		}
	case *page.EventJavascriptDialogOpening:
		problem = "a dialog opened: " + event.Message
	}
	if problem != "" {
		tab.mutex.Lock()
		defer tab.mutex.Unlock()
		tab.problems = append(tab.problems, problem)
	}
}

func (tab *Tab) mayAskFor(address string) bool {
	isServed := tab.served != "" && strings.HasPrefix(address, tab.served)
	return isServed || address == tab.url || strings.HasPrefix(address, "data:")
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

func (tab *Tab) do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	tab.check(chromedp.Do(tab.ctx, steps...))
}

func (tab *Tab) act(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	tab.do(steps...)
	Call[bool](tab, "probe.settled")
}

func (tab *Tab) emulate(media, scheme string) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	tab.check(err)
}

// Eval returns the value of a JavaScript expression, once it has settled if it is a promise. It may use probe.js.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		tab.t.Fatalf("%.300s: %v", expression, err)
	}
	return value
}

// Call returns what a JavaScript function makes of some arguments.
func Call[T any](tab *Tab, function string, args ...any) T {
	tab.t.Helper()
	list, err := json.Marshal(append([]any{}, args...))
	tab.check(err)
	return Eval[T](tab, fmt.Sprintf("(%s)(...%s)", function, list))
}
