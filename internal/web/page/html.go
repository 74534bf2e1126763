package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"slices"
	"sync"
)

//go:generate npm --prefix assets ci
//go:generate npm --prefix assets run copy

var (
	//go:embed assets/echarts/echarts.min.js
	echartsScript string
	//go:embed assets/page.js
	pageScript string
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/page.html
	pageLayout string
)

// usualSize has room for a report of some hundred queues.
const usualSize = 3 << 20

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{"chartData": chartData, "tableData": tableData}).Parse(pageLayout))
})

// HTML returns the page as one file that needs no network. The same page gives the same bytes.
func (p *Page) HTML() ([]byte, error) {
	scripts := []template.JS{template.JS(pageScript)}
	if slices.ContainsFunc(p.blocks, func(b block) bool { return b.Charts != nil }) {
		scripts = slices.Insert(scripts, 0, template.JS(echartsScript))
	}
	// Only our own scripts may run, whatever a name in a trace holds.
	policy := "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src"
	for _, script := range scripts {
		hash := sha256.Sum256([]byte(script))
		policy += " 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	}
	out := bytes.NewBuffer(make([]byte, 0, usualSize))
	err := layout().Execute(out, map[string]any{
		"Title": p.Title, "Subtitle": p.Subtitle, "Blocks": p.blocks,
		"Policy": policy, "Style": template.CSS(pageStyle), "Scripts": scripts,
	})
	if err != nil {
		return nil, fmt.Errorf("cannot make the report: %w", err)
	}
	return out.Bytes(), nil
}

// asJSON is safe inside a script element, because encoding/json escapes <, > and &.
func asJSON(value any) (template.JS, error) {
	text, err := json.Marshal(value)
	return template.JS(text), err
}

func chartData(choice Choice) (template.JS, error) {
	drawings := make([]drawing, len(choice.Charts))
	for i, chart := range choice.Charts {
		drawings[i] = chart.drawing()
	}
	return asJSON(drawings)
}

func tableData(t *Table) (template.JS, error) {
	rows := make([][]any, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = make([]any, len(row))
		for j, cell := range row {
			switch cell := cell.(type) {
			case string:
				rows[i][j] = cell
			case Note:
				rows[i][j] = cell.Text
			default:
				if x := number(cell); !math.IsNaN(x) && !math.IsInf(x, 0) {
					rows[i][j] = math.Round(x*1e4) / 1e4
				}
			}
		}
	}
	return asJSON(map[string]any{"columns": t.Columns, "rows": rows})
}
