package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	formats = []Format{CSV, Parquet}
	columns = []Column{{Name: "name", Type: Text}, {Name: "count", Type: Int}, {Name: "share", Type: Float}, {Name: "is_am", Type: Bool}}
	names   = []string{"plain", "", "=1+1", "'=x", "'kept", "-", "a,\"b\"\nc", "队列", "@x;y", "a;=1", "a\t=1"}
)

func sample(t testing.TB, format Format, rows int) []byte {
	var out bytes.Buffer
	w := NewWriter(&out, format, columns)
	for i := range rows {
		w.Text(names[i%len(names)])
		w.IntIf(int64(i)-5, i%3 > 0)
		w.Float(float64(i) / 8)
		w.Bool(i%2 == 0)
		w.EndRow()
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for _, format := range formats {
		for _, rows := range []int{0, 1, batchRows, groupRows + 7} {
			content := sample(t, format, rows)
			if !bytes.Equal(content, sample(t, format, rows)) {
				t.Errorf("%s: two writes differ", format)
			}
			r, err := NewReader("t", bytes.NewReader(content), "name")
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(r.Columns(), " "); got != "name count share is_am" {
				t.Errorf("%s: columns %s", format, got)
			}
			i := 0
			for ; r.Next(); i++ {
				count, present := r.Int(1)
				share, _ := r.Float(2)
				if r.Text(0) != names[i%len(names)] || present != (i%3 > 0) || present && count != int64(i)-5 ||
					share != float64(i)/8 || r.Bool(3) != (i%2 == 0) {
					t.Fatalf("%s: row %d is %v", format, i, r.row)
				}
			}
			if r.Err() != nil || i != rows {
				t.Errorf("%s: %d rows of %d: %v", format, i, rows, r.Err())
			}
		}
	}
}

func TestASeriesIsWrittenAsItsRowsWouldBe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	columns := []Column{{"time", Int, true}, {"name", Text, false}, {"nodes", Int, false}, {"share", Float, false}, {"peak", Float, true}}
	for _, format := range formats {
		var whole, single bytes.Buffer
		bySeries, byRows := NewWriter(&whole, format, columns), NewWriter(&single, format, columns)
		for _, name := range names {
			rows := random.IntN(3 * batchRows)
			times, shares := make([]int64, rows), make([]float64, rows)
			for i := range rows {
				times[i], shares[i] = random.Int64(), []float64{0, 0, 0.5, math.NaN(), math.Inf(-1)}[random.IntN(5)]
				byRows.Int(times[i])
				byRows.Text(name)
				byRows.Int(int64(rows))
				byRows.Float(shares[i])
				byRows.Float(shares[i])
				byRows.EndRow()
			}
			bySeries.Series(rows, times, name, int64(rows), shares, shares)
		}
		if err := errors.Join(bySeries.Close(), byRows.Close()); err != nil || !bytes.Equal(whole.Bytes(), single.Bytes()) {
			t.Errorf("%s: %d bytes as series, and %d as rows: %v", format, whole.Len(), single.Len(), err)
		}
	}
}

func TestANullIsToldFromTheZerosBesideIt(t *testing.T) {
	present := []bool{true, true, false, false, true, false, true}
	for _, format := range formats {
		var out bytes.Buffer
		w := NewWriter(&out, format, columns[:2])
		for i := range 2 * batchRows {
			w.Text("a")
			w.IntIf(0, present[i%len(present)])
			w.EndRow()
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		r, err := NewReader("t", &out)
		if err != nil {
			t.Fatal(err)
		}
		for i := range 2 * batchRows {
			if !r.Next() {
				t.Fatalf("%s: only %d rows: %v", format, i, r.Err())
			}
			if _, got := r.Int(1); got != present[i%len(present)] {
				t.Fatalf("%s: row %d is %v", format, i, r.row)
			}
		}
	}
}

func TestFormulasAreDefused(t *testing.T) {
	content := string(sample(t, CSV, len(names)))
	for _, want := range []string{"\n'=1+1,-3,", "\n''=x,", "\n'kept,", "\n\"a;=1\",", "\n\"a\t=1\","} {
		if !strings.Contains(content, want) {
			t.Errorf("no %q in %q", want, content)
		}
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for content, want := range map[string]string{
		"id,ms\na,1000\n":                                   "a=1000",
		"\ufeffID , Ms\r\n a , 1000.0 \r\n,\r\n":            "a=1000",
		"My jobs\n\nid;ms\na;1000,0\n":                      "a=1000",
		"ms\tid\n1e3\ta\t\nms\tid\n":                        "a=1000",
		"\xff\xfei\x00d\x00,\x00m\x00s\x00\n\x00a\x00,\x00": "a=0",
		"id,ms\na,1970-01-01 01:00:01+01\n":                 "a=1000",
		"":                                                  "t: it is empty",
		"id\na\n":                                           "t: line 1: no column ms",
		"id,ms,ID\n":                                        "columns 1 and 3 have the same name",
		"# title\nid,ms\na,2.7\n":                           `t: line 3: ms is "2.7"; write a whole number`,
		"id;ms\na;1.000\n":                                  "may be thousands",
		"id,ms\na,1.7E+12\n":                                "cut off its digits",
		"id,ms\na,01/02/2024\n":                             "a timestamp such as",
		"id,ms\na\n":                                        "line 2: it has 1 cells",
		"id,ms\n\"a,1\nb,2\n":                               "line 2: a quotation mark",
		"id,ms\ncaf\xe9,1\n":                                "is not UTF-8",
	} {
		got := ""
		r, err := NewReader("t", strings.NewReader(content), "id", "ms")
		if err == nil {
			for r.Next() {
				ms, _ := r.Millis(r.Column("ms"))
				got += fmt.Sprintf("%s=%d", r.Text(r.Column("id")), ms)
			}
			err = r.Err()
		}
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want %q", content, got, err, want)
		}
	}
}

func TestDamagedParquetNeverPanicsOrLosesRows(t *testing.T) {
	const rows = 50
	whole := sample(t, Parquet, rows)
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		content := bytes.Clone(whole)
		content[len(parquetMagic)+random.IntN(len(content)-len(parquetMagic))] ^= 1 << random.IntN(8)
		r, err := NewReader("t", bytes.NewReader(content))
		if err != nil {
			continue
		}
		got := 0
		for r.Next() {
			got++
		}
		if r.Err() == nil && got != rows {
			t.Fatalf("%d rows and no error", got)
		}
	}
}

// Any content gives rows or an error that names the file, however its cells are asked for.
func FuzzReader(f *testing.F) {
	for _, format := range formats {
		f.Add(sample(f, format, 4))
	}
	f.Add([]byte("\ufeffMy jobs\r\nName;ms\r\n'=a b;1000,0\r\n\"c\";2024-03-01 14:30\r\n"))
	f.Add([]byte("\xff\xfen\x00a\x00m\x00e\x00\n\x00a\x00"))
	asks := []func(*Reader, int){
		func(r *Reader, cell int) { r.List(cell) },
		func(r *Reader, cell int) { r.Float(cell) },
		func(r *Reader, cell int) { r.Millis(cell) },
		func(r *Reader, cell int) { r.Bool(cell) },
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, ask := range asks {
			r, err := NewReader("t", bytes.NewReader(content), "name")
			for rows := 0; err == nil && rows < 1000 && r.Next(); rows++ {
				for cell := range r.Columns() {
					ask(r, cell)
				}
			}
			if err == nil {
				err = r.Err()
			}
			if err != nil && !strings.HasPrefix(err.Error(), "t: ") {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkWriteContainerRow(b *testing.B) {
	var columns []Column
	for i, t := range []Type{Text, Text, Text, Text, Bool, Int, Int, Int, Int, Int, Int, Int} {
		columns = append(columns, Column{Name: fmt.Sprint("c", i), Type: t, Full: i != 2 && i != 3 && i != 11})
	}
	var nodes []string
	for i := range 3000 {
		nodes = append(nodes, fmt.Sprint("node", i*7919%3000))
	}
	for _, format := range formats {
		b.Run(string(format), func(b *testing.B) {
			b.ReportAllocs()
			w := NewWriter(io.Discard, format, columns)
			for i := int64(0); b.Loop(); i++ {
				w.Text("job12345")
				w.Text(nodes[i%3000])
				w.Text("succeeded")
				w.Text("map")
				w.Bool(i%300 == 0)
				for _, value := range [...]int64{1, i % 5000, 1024, 1, i * 10, i*10 + i%977, i*10 + 30000} {
					w.Int(value)
				}
				w.EndRow()
			}
		})
	}
}
