package collected

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"yarnsim/internal/files/input"
)

const (
	// segmentLayout names a segment by when it was begun.
	segmentLayout = "2006-01-02T150405Z.json.gz"
	maxPollBytes  = 512 << 20
)

// sign is how the marker and every poll begin.
var sign = regexp.MustCompile(`^\{"collected":\{"format_version":`)

var (
	// ErrTorn says that a segment ends in a poll that is being written, or whose writer was killed. Nothing is lost
	// with such a poll: the next one goes on from the one before it.
	ErrTorn = errors.New("it ends in the middle of a poll")
	// ErrNewer says that a later release has written it.
	ErrNewer = errors.New("upgrade yarnsim")
)

// IsFolder reports whether a collector has begun to write the folder.
func IsFolder(dir string) bool {
	marker, _ := os.ReadFile(filepath.Join(dir, MarkerFile)) // what cannot be read has no sign
	return sign.Match(marker)
}

// CheckMarker returns why a collector may not write beside this marker, or nil.
func CheckMarker(path string) error {
	marker, err := os.ReadFile(path)
	if err != nil || string(marker) == Marker {
		return err
	}
	if err := decodeLine(marker, func(*Poll) error { return nil }); errors.Is(err, ErrNewer) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return fmt.Errorf("%s is not as a collector wrote it, so its folder is left as it is; name a new or empty one", path)
}

// SegmentName returns the name of a segment that is begun at a time.
func SegmentName(begun time.Time) string { return begun.UTC().Format(segmentLayout) }

// A Segment is a file of polls.
type Segment struct {
	Path  string
	Begun time.Time
}

// Segments lists those of a folder, oldest first.
func Segments(dir string) (segments []Segment, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if begun, notSegment := time.Parse(segmentLayout, entry.Name()); notSegment == nil {
			segments = append(segments, Segment{filepath.Join(dir, entry.Name()), begun})
		}
	}
	return segments, err
}

// Read gives visit each whole poll, up to any damage. Its errors name the file.
func (s Segment) Read(visit func(*Poll) error) error {
	file, err := input.Open(s.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := gzip.NewReader(file)
	if err == nil {
		err = Decode(content, visit)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return nil
}

// Decode gives visit each whole poll of an unpacked segment, up to any damage.
func Decode(content io.Reader, visit func(*Poll) error) error {
	limited := &io.LimitedReader{R: content}
	lines := bufio.NewReader(limited)
	for number := 1; ; number++ {
		limited.N = maxPollBytes
		line, err := lines.ReadBytes('\n')
		switch {
		case limited.N <= 0:
			return fmt.Errorf("poll %d is longer than the limit of %d MiB", number, maxPollBytes>>20)
		case err == io.EOF && len(line) == 0:
			return nil
		case err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF):
			return ErrTorn
		case err == nil:
			err = decodeLine(line, visit)
		}
		if err != nil {
			return fmt.Errorf("poll %d: %w", number, err)
		}
	}
}

func decodeLine(line []byte, visit func(*Poll) error) error {
	poll := &Poll{}
	err := json.Unmarshal(line, poll) // it reads what it can, so the version of another layout is known
	switch {
	case poll.FormatVersion > FormatVersion:
		return fmt.Errorf("format_version %d is newer than this yarnsim, which reads %d; %w", poll.FormatVersion, FormatVersion, ErrNewer)
	case err != nil || poll.AtMs == 0:
		return err
	}
	return visit(poll)
}

// Walk gives visit each poll of a folder that can be read, oldest first. It passes over damage, which an import reports.
func Walk(dir string, visit func(*Poll)) error {
	segments, err := Segments(dir)
	if err != nil {
		return err
	}
	for _, segment := range segments {
		err := segment.Read(func(poll *Poll) error {
			visit(poll)
			return nil
		})
		if errors.Is(err, ErrNewer) {
			return err
		}
	}
	return nil
}

// Latest returns the last poll of a segment, with the nodes and settings of that moment. If there is damage,
// it returns the last poll before that, if any, beside the error.
func (s Segment) Latest() (*Poll, error) {
	var latest *Poll
	err := s.Read(func(poll *Poll) error {
		if latest != nil {
			poll.Nodes, poll.Settings = cmp.Or(poll.Nodes, latest.Nodes), cmp.Or(poll.Settings, latest.Settings)
		}
		latest = poll
		return nil
	})
	return latest, err
}
