// Package browser opens HTML files in headless Chromium, for tests.
package browser

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"yarnsim/internal/files/testfiles"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page, at laptop and phone width, in this folder")

// The widths of screens, in CSS pixels.
const (
	laptop = 1280
	phone  = 390
)

// A Tab is an open page.
type Tab struct {
	t   testing.TB
	ctx context.Context
	url string

	mutex    sync.Mutex
	problems []string
}

// Open loads a file at laptop width. The test fails if, by its end, the page has asked for
// anything, thrown an exception, opened a dialog or written to the console.
func Open(t testing.TB, path string) *Tab {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testfiles.Tool(t, "chromium")),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), // keeps the browser itself offline
	})
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	tab := &Tab{t: t, ctx: ctx, url: (&url.URL{Scheme: "file", Path: path}).String()}
	if err := chromedp.Listen(ctx, tab.hear); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		tab.mutex.Lock()
		defer tab.mutex.Unlock()
		for _, problem := range tab.problems {
			t.Error(problem)
		}
	})
	tab.Do(chromedp.EmulateViewport(laptop, 800), chromedp.Navigate(tab.url))
	return tab
}

func (tab *Tab) hear(event any) {
	var problem string
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if address := event.Request.URL; address != tab.url && !strings.HasPrefix(address, "data:") {
			problem = "the page asked for " + address
		}
	case *runtime.EventExceptionThrown:
		problem = (&chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails}).Error()
	case *runtime.EventConsoleAPICalled:
		problem = fmt.Sprintf("console.%s was called", event.Type)
	case *log.EventEntryAdded:
		problem = "the console says: " + event.Entry.Text
	case *page.EventJavascriptDialogOpening:
		problem = "a dialog opened: " + event.Message
	}
	if problem != "" {
		tab.mutex.Lock()
		defer tab.mutex.Unlock()
		tab.problems = append(tab.problems, problem)
	}
}

// Do acts on the page, as by chromedp.Click.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, steps...); err != nil {
		tab.t.Fatal(err)
	}
}

// Eval returns the value of a JavaScript expression, once it has settled if it is a promise.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](expression, func(p *runtime.EvaluateParams) { p.AwaitPromise = new(true) }))
	if err != nil {
		tab.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Painted waits until the page has been laid out and painted.
func (tab *Tab) Painted() {
	tab.t.Helper()
	Eval[bool](tab, "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
}

// CPUSeconds returns the processor time of the page's process so far, which a busy machine does not stretch.
func (tab *Tab) CPUSeconds() float64 {
	tab.t.Helper()
	_, errEnable := chromedp.Call(tab.ctx, performance.Enable, performance.EnableParams{})
	result, err := chromedp.Call(tab.ctx, performance.GetMetrics, cdp.Empty{})
	if err := errors.Join(errEnable, err); err != nil {
		tab.t.Fatal(err)
	}
	return result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ProcessTime" })].Value
}

// CheckLayout requires, at both widths, that every chart is drawn and that the page needs no sideways scrolling.
// It returns the number of charts.
func (tab *Tab) CheckLayout() (charts int) {
	tab.t.Helper()
	for _, width := range []int64{phone, laptop} {
		tab.Do(chromedp.EmulateViewport(width, 800))
		tab.Painted()
		tab.saveScreenshot(width)
		if used := Eval[int64](tab, "document.documentElement.scrollWidth"); used > width {
			tab.t.Errorf("the page is %d pixels wide on a screen of %d", used, width)
		}
		if blank := Eval[[]string](tab, blankCharts); len(blank) > 0 {
			tab.t.Errorf("at %d pixels these charts are blank: %q", width, blank)
		}
	}
	return Eval[int](tab, `document.querySelectorAll(".chart").length`)
}

// blankCharts names the charts that lack a pixel in the colour of any of their series: axes alone do not count.
const blankCharts = `[...document.querySelectorAll(".chart")].filter((box) => {
	const option = echarts.getInstanceByDom(box).getOption();
	const colors = option.visualMap?.[0]?.inRange.color ?? option.series.map((series) => series.itemStyle.color);
	const wanted = colors.map((color) => echarts.color.parse(color));
	return ![...box.querySelectorAll("canvas")].some((canvas) => {
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
		copy.drawImage(canvas, 0, 0);
		const pixels = copy.getImageData(0, 0, canvas.width, canvas.height).data;
		for (let at = 0; at < pixels.length; at += 4) {
			if (pixels[at + 3] > 100 && wanted.some((rgb) => [0, 1, 2].every((c) => Math.abs(pixels[at + c] - rgb[c]) < 4))) return true;
		}
	});
}).map((box) => box.ariaLabel)`

func (tab *Tab) saveScreenshot(width int64) {
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(tab.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", strings.ReplaceAll(tab.t.Name(), "/", "-"), width)), picture, 0o666)
	}
	if err != nil {
		tab.t.Fatal(err)
	}
}
