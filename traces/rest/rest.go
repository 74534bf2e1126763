// Package rest imports saved replies of the ResourceManager's REST API, in JSON or XML.
package rest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"

	"yarnsim/traces/importer"
	"yarnsim/traces/internal/rmreport"
)

// maxAppBytes bounds one application's entry, most of which is diagnostics and pending requests.
const maxAppBytes = 64 << 20

var (
	appsReply  = reply(`apps|app`)
	otherReply = reply(`nodes|scheduler|clusterMetrics|clusterInfo|appAttempts`)
)

// reply matches the start of a document whose root has one of the names.
func reply(names string) *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\{\s*"(` + names + `)"\s*:\s*(\{|null)|(<\?.*?\?>\s*|(?s:<!--.*?-->)\s*)*<(` + names + `)[\s/>])`)
}

// Format returns the format of /ws/v1/cluster/apps. Of several dumps, each application's latest report counts.
func Format(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "ResourceManager REST",
		Recognize: func(_ *importer.File, head []byte) bool { return appsReply.Match(head) },
		Read:      read,
		Combine: func(parts []importer.Part) importer.Part {
			latest := parts[0].Detail.(*rmreport.Report)
			for _, part := range parts[1:] {
				latest = rmreport.Later(latest, part.Detail.(*rmreport.Report))
			}
			return latest.Part()
		},
	}
}

// Others returns the format of the replies that are saved along with the applications and hold none,
// so that a folder of replies imports without complaint.
func Others(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "other REST replies, with no workload",
		Recognize: func(_ *importer.File, head []byte) bool { return otherReply.Match(head) },
		Read:      func(*importer.File, *importer.Output) error { return nil },
	}
}

func read(file *importer.File, out *importer.Output) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	buffered := bufio.NewReader(content)
	start, _ := buffered.Peek(buffered.Size()) // an error shows again in the reading
	decode := decodeJSON
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		decode = decodeXML
	}
	entry := &io.LimitedReader{R: buffered, N: maxAppBytes}
	count := 0
	err = decode(entry, func(report *rmreport.Report) error {
		if report.ID == "" || report.StartedMs <= 0 {
			return errors.New("it lacks id or startedTime; save /ws/v1/cluster/apps as the ResourceManager sends it")
		}
		count, entry.N = count+1, maxAppBytes
		part := importer.Part{Detail: report}
		part.ID = report.ID
		out.Add(part)
		return nil
	})
	switch {
	case entry.N <= 0:
		return fmt.Errorf("application %d of the list is longer than the limit of %d MiB", count+1, maxAppBytes>>20)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the reply breaks off at application %d of the list; save it again", count+1)
	case err != nil:
		return fmt.Errorf("application %d of the list: %w", count+1, err)
	case count == 0:
		out.Warnf("the list of applications is empty")
	}
	return nil
}

// decodeJSON reads any number of replies, since dumps are often appended to one file.
func decodeJSON(r io.Reader, add func(*rmreport.Report) error) error {
	d := json.NewDecoder(r)
	for d.More() {
		err := eachKey(d, func(key string) error {
			switch key {
			case "app":
				return decodeApp(d, add)
			case "apps":
				return eachKey(d, func(string) error { return decodeList(d, add) })
			default:
				return d.Decode(new(json.RawMessage))
			}
		})
		if err != nil {
			return err
		}
	}
	if _, err := d.Token(); err != io.EOF {
		return errors.Join(errors.New("there is more after the reply"), err)
	}
	return nil
}

// eachKey reads an object, or null. Visit must read the value.
func eachKey(d *json.Decoder, visit func(key string) error) error {
	return eachItem(d, '{', func() error {
		token, err := d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return visit(key)
	})
}

func eachItem(d *json.Decoder, opening json.Delim, visit func() error) error {
	token, err := d.Token()
	if err != nil || token == nil {
		return err
	}
	if token != opening {
		return fmt.Errorf("expected %v, and found %.40q", opening, fmt.Sprint(token))
	}
	for d.More() {
		if err := visit(); err != nil {
			return err
		}
	}
	_, err = d.Token()
	return err
}

func decodeList(d *json.Decoder, add func(*rmreport.Report) error) error {
	return eachItem(d, '[', func() error { return decodeApp(d, add) })
}

func decodeApp(d *json.Decoder, add func(*rmreport.Report) error) error {
	report := new(rmreport.Report)
	if err := d.Decode(report); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return fmt.Errorf("%s cannot be a %s", wrong.Field, wrong.Value)
		}
		return err
	}
	return add(report)
}

func decodeXML(r io.Reader, add func(*rmreport.Report) error) error {
	d := xml.NewDecoder(r)
	for {
		token, err := d.Token()
		if err == io.EOF {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "app" {
			report := new(rmreport.Report)
			if err = d.DecodeElement(report, &start); err == nil {
				err = add(report)
			}
		}
		if err != nil {
			return err
		}
	}
}
