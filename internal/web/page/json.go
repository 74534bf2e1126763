package page

import (
	"encoding/json"
	"math"
	"strconv"
)

// JSON returns the page as the front end takes it, which ../front/src/document.ts describes. It is safe inside
// a script element, because encoding/json escapes <, > and &.
func (p *Page) JSON() ([]byte, error) {
	return json.Marshal(map[string]any{"title": p.Title, "subtitle": p.Subtitle, "colors": colors, "blocks": append([]block{}, p.blocks...)})
}

// A Float is written with as many digits as a page can show. NaN is null.
type Float float64

// MarshalJSON implements json.Marshaler.
func (f Float) MarshalJSON() ([]byte, error) { return appendFloat(nil, float64(f)), nil }

// Floats are a list of Float.
type Floats []float64

// MarshalJSON implements json.Marshaler.
func (f Floats) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, 4*len(f)), '[')
	for i, x := range f {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendFloat(out, x)
	}
	return append(out, ']'), nil
}

func appendFloat(out []byte, x float64) []byte {
	switch {
	case math.IsNaN(x) || math.Abs(x) > math.MaxInt64/2:
		return append(out, "null"...)
	case x == math.Trunc(x) || math.Abs(x) >= 1e4: // as most are, and this is several times faster
		return strconv.AppendInt(out, int64(math.Round(x)), 10)
	default:
		return strconv.AppendFloat(out, x, 'g', 5, 64)
	}
}

// MarshalJSON keeps numbers as numbers, so that they sort and are saved as such.
func (t *Table) MarshalJSON() ([]byte, error) {
	rows := make([][]any, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = make([]any, len(row))
		for j, cell := range row {
			switch cell.(type) {
			case string, Note:
				rows[i][j] = cell
			default:
				rows[i][j] = Float(number(cell))
			}
		}
	}
	return json.Marshal(map[string]any{"columns": t.Columns, "rows": rows, "searchable": t.Searchable})
}
