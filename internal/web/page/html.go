package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"sync"
)

// The assets are built from ../front and kept here, so that building yarnsim needs no npm.
//go:generate npm --prefix ../front ci --no-audit --no-fund
//go:generate npm --prefix ../front run build

var (
	//go:embed assets/echarts.min.js
	echartsScript string
	//go:embed assets/page.js
	pageScript string
	//go:embed assets/page.css
	pageStyle string
	//go:embed page.html
	pageLayout string
)

var layout = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageLayout)) })

var reportPolicy = sync.OnceValue(func() string { return policyFor(echartsScript, pageScript) })

// policyFor lets only some scripts run, whatever a name in a trace holds.
func policyFor(scripts ...string) string {
	policy := "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src"
	for _, script := range scripts {
		hash := sha256.Sum256([]byte(script))
		policy += " 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	}
	return policy
}

// HTML returns the page as one file that needs no network. The same page gives the same bytes.
func (p *Page) HTML() ([]byte, error) {
	document, err := p.JSON()
	if err != nil {
		return nil, fmt.Errorf("cannot make the report: %w", err)
	}
	out := bytes.NewBuffer(make([]byte, 0, len(document)+2*len(echartsScript)))
	err = layout().Execute(out, map[string]any{
		"Title": p.Title, "Findings": p.findings(), "Policy": reportPolicy(), "Style": template.CSS(pageStyle),
		"Document": template.JS(document), "Scripts": []template.JS{template.JS(echartsScript), template.JS(pageScript)},
	})
	if err != nil {
		return nil, fmt.Errorf("cannot make the report: %w", err)
	}
	return out.Bytes(), nil
}

// findings are all that a viewer without scripts shows, as one in a mail program is.
func (p *Page) findings() (notes []Note) {
	for _, b := range p.blocks {
		notes = append(notes, b.Findings...)
	}
	return notes
}
