package table

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func TestTooManyColumnsAreRefused(t *testing.T) {
	_, err := NewReader("t", strings.NewReader("name"+strings.Repeat(",", maxColumns)))
	if !strings.Contains(fmt.Sprint(err), "t: line 1: it has more than 10000 columns") {
		t.Errorf("got %v", err)
	}
}

func TestAParquetFileMayNotUnpackPastItsRoom(t *testing.T) {
	content := sample(t, Parquet, 4)
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil || swollen(file) {
		t.Fatalf("a plain file is refused: %v", err)
	}
	file.Metadata().RowGroups[0].Columns[1].MetaData.TotalUncompressedSize = 1 << 30
	if !swollen(file) {
		t.Errorf("%d bytes may unpack to a gibibyte", len(content))
	}
}
