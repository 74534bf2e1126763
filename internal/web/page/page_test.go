package page

import (
	"math"
	"strings"
	"testing"
)

func sample(name string) *Page {
	p := &Page{Title: "Sizes"}
	p.Heading("Queues")
	t := Table{Columns: []Column{{Name: "queue"}, Col("used", Memory), Col("wait", Duration)}}
	t.Add(name, 2560, nil)
	t.Add("b", math.NaN(), Note{Text: "for ever", Tone: Bad})
	p.Table(t)
	p.Charts(Lines{Title: name, Series: []Series{{Name: name, X: []float64{1, 2}, Y: []float64{math.NaN(), math.Inf(1)}}}})
	p.Code("```" + name)
	return p
}

func TestTextAlignsAndSpellsOutControlCharacters(t *testing.T) {
	var got strings.Builder
	if err := sample("a\x1b[2J").WriteText(&got); err != nil {
		t.Fatal(err)
	}
	const want = `Sizes

Queues:
  queue        used      wait
  a\x1b[2J  2.5 GiB         -
  b               -  for ever

    ` + "```" + `a\x1b[2J
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	var got strings.Builder
	if err := sample("<b>|[x](y) @all").WriteMarkdown(&got); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`| \<b\>\|\[x\](y) \@&#8288;all | 2.5 GiB | - |`, "| --- | ---:| ---:|", "````\n```<b>"} {
		if !strings.Contains(got.String(), want) {
			t.Errorf("no %q in\n%s", want, &got)
		}
	}
}

func TestABackslashCannotFreeABarInAMarkdownCell(t *testing.T) {
	var got strings.Builder
	if err := sample("a\\|b\nc").WriteMarkdown(&got); err != nil {
		t.Fatal(err)
	}
	if want := `| a\\\|b\\nc | 2.5 GiB |`; !strings.Contains(got.String(), want) {
		t.Errorf("no %q in\n%s", want, &got)
	}
}

func TestHTMLKeepsNamesAsTextAndGapsAsNull(t *testing.T) {
	html, err := sample("</script><img src=x>").HTML()
	if err != nil {
		t.Fatal(err)
	}
	if text := string(html); strings.Contains(text, "<img src=x") || !strings.Contains(text, `[[1,null],[2,null]]`) {
		t.Error("a name became markup, or a gap is not null")
	}
}

func TestAMarginTooSmallToShowIsLeftOut(t *testing.T) {
	for want, got := range map[string]string{
		"37% ±2%": Percent.Estimate(0.37, 0.02),
		"37%":     Percent.Estimate(0.37, 0.0001),
		"2.28×":   Ratio.Estimate(2.28, 0.001),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
