package browser

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A Point is a place in the window.
type Point struct{ X, Y float64 }

// Find scrolls to the first element that matches a selector and has some text in it, and returns where it is.
func (tab *Tab) Find(selector, text string) Point {
	tab.t.Helper()
	return Call[Point](tab, "probe.reach", selector, text)
}

// Click clicks what Find finds.
func (tab *Tab) Click(selector, text string) {
	tab.t.Helper()
	tab.ClickAt(tab.Find(selector, text))
}

// ClickAt moves the mouse to a point and clicks.
func (tab *Tab) ClickAt(at Point) {
	tab.t.Helper()
	tab.act(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y), chromedp.MouseClickXY(at.X, at.Y))
}

// Hover moves the mouse to a point of a chart, and returns the tip that shows.
func (tab *Tab) Hover(at Point) string {
	tab.t.Helper()
	tab.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y))
	return Call[string](tab, "probe.tipAt", at.X, at.Y)
}

// Drag drags across the first chart whose title has some text, between two moments in milliseconds.
func (tab *Tab) Drag(title string, from, to int64) {
	tab.t.Helper()
	a, b := Call[Point](tab, "probe.moment", title, from), Call[Point](tab, "probe.moment", title, to)
	tab.act(chromedp.DragAndDropXY(a.X, a.Y, b.X, b.Y, 3))
}

// Slide drags the thumb of a slider from where it is, through some shares of the slider's length.
func (tab *Tab) Slide(selector string, through ...float64) {
	tab.t.Helper()
	path := Call[[]Point](tab, "probe.slide", selector, through)
	mouse := func(kind input.DispatchMouseEventType, at Point) {
		tab.act(chromedp.MouseEvent(kind, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
	mouse(input.DispatchMouseEventTypeMousePressed, path[0])
	for _, at := range path[1:] {
		mouse(input.DispatchMouseEventTypeMouseMoved, at)
	}
	mouse(input.DispatchMouseEventTypeMouseReleased, path[len(path)-1])
}

// Reload loads the page again.
func (tab *Tab) Reload() {
	tab.t.Helper()
	tab.act(chromedp.Reload())
}

// Press types keys, such as kb.Enter, wherever the focus is.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	tab.act(chromedp.KeyEvent(keys))
}

// PressWithControl is Press while the Ctrl key is held.
func (tab *Tab) PressWithControl(keys string) {
	tab.t.Helper()
	tab.act(chromedp.KeyEvent(keys, chromedp.KeyModifiers(kb.ModifierCtrl)))
}

// Fill types over the text of a field.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	Call[bool](tab, `(selector) => { const field = probe.find(selector); field.focus(); field.select(); return true }`, selector)
	tab.do(chromedp.KeyEvent(kb.Backspace + text))
}

// Choose picks an entry of the menu with some label. It uses the arrow keys, as an open menu is outside the page.
func (tab *Tab) Choose(label, entry string) {
	tab.t.Helper()
	steps, key := Call[int](tab, "probe.stepsTo", label, entry), kb.ArrowDown
	if steps < 0 {
		steps, key = -steps, kb.ArrowUp
	}
	for range steps {
		tab.Press(key)
	}
}

// Back goes back in the history, to another place in the same page.
func (tab *Tab) Back() {
	tab.t.Helper()
	Eval[bool](tab, `new Promise((done) => { addEventListener("popstate", done, {once: true}); history.back() }).then(probe.settled)`)
}

// A Download is a file that a page has saved.
type Download struct {
	Name    string
	Content []byte
}

// Save clicks a button, and waits for the file. Chromium drops any beyond the tenth that a tab saves in a second.
func (tab *Tab) Save(selector string) Download {
	tab.t.Helper()
	return tab.SaveBy(func() { tab.Click(selector, "") })
}

// SaveBy waits for the file that some action saves.
func (tab *Tab) SaveBy(action func()) Download {
	tab.t.Helper()
	saved := make(chan *browser.EventDownloadWillBegin, 1)
	chromium.downloads.waiting.Store(string(chromedp.FromContext(tab.ctx).Target.TargetID), saved)
	action()
	select {
	case file := <-saved:
		content, err := os.ReadFile(filepath.Join(chromium.downloads.dir, file.GUID))
		tab.check(err)
		return Download{file.SuggestedFilename, content}
	case <-tab.ctx.Done():
		tab.t.Fatal("no file was saved")
		return Download{}
	}
}

// downloads hands each saved file to its tab, since only the browser as a whole tells of them.
type downloads struct {
	dir     string
	begun   []*browser.EventDownloadWillBegin
	waiting sync.Map // a channel by the id of a tab, which is also that of its frame
}

func (d *downloads) hear(event any) {
	switch event := event.(type) {
	case *browser.EventDownloadWillBegin:
		d.begun = append(d.begun, event)
	case *browser.EventDownloadProgress:
		at := slices.IndexFunc(d.begun, func(file *browser.EventDownloadWillBegin) bool { return file.GUID == event.GUID })
		if at < 0 || event.State != browser.DownloadProgressStateCompleted {
			return
		}
		if saved, ok := d.waiting.LoadAndDelete(string(d.begun[at].FrameID)); ok {
			saved.(chan *browser.EventDownloadWillBegin) <- d.begun[at]
		}
		d.begun = slices.Delete(d.begun, at, at+1)
	}
}
