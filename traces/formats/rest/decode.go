package rest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/traces/rmreport"
)

// Decode gives add each application of one or more replies, in JSON or XML, as it stands there but for secrets.
func Decode(replies io.Reader, add func(*rmreport.Report) error) error {
	add = withoutSecrets(add)
	buffered := bufio.NewReader(replies)
	if opensWith(buffered, "<") {
		return decodeXML(buffered, rmreport.Report{StartedMs: absent}, add)
	}
	return decodeJSON(buffered, add)
}

// withoutSecrets hides those in a name or a tag: Hive and Sqoop name a job by its query or command.
func withoutSecrets(add func(*rmreport.Report) error) func(*rmreport.Report) error {
	return func(report *rmreport.Report) error {
		report.Name, report.Tags = secret.CommandLine(report.Name), secret.CommandLine(report.Tags)
		return add(report)
	}
}

func opensWith(r *bufio.Reader, mark string) bool {
	start, _ := r.Peek(r.Size()) // an error shows again in the reading
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte(mark))
}

func decodeJSON(r io.Reader, add func(*rmreport.Report) error) error {
	d := json.NewDecoder(r)
	return eachReply(d, func() error {
		return eachKey(d, func(key string) error {
			switch key {
			case "app":
				return decodeApp(d, add)
			case "apps":
				return eachKey(d, func(string) error { return decodeList(d, add) })
			default:
				return d.Decode(new(json.RawMessage))
			}
		})
	})
}

// eachReply reads any number of them, since dumps are often appended to one file. Visit must read one.
func eachReply(d *json.Decoder, visit func() error) error {
	for d.More() {
		if err := visit(); err != nil {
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

// decodeOne reads the next value into a copy of blank.
func decodeOne[T any](d *json.Decoder, blank T, add func(*T) error) error {
	if err := d.Decode(&blank); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return fmt.Errorf("%s cannot be a %s", wrong.Field, wrong.Value)
		}
		return err
	}
	return add(&blank)
}

func decodeApp(d *json.Decoder, add func(*rmreport.Report) error) error {
	return decodeOne(d, rmreport.Report{StartedMs: absent}, add)
}

// decodeXML reads each app element into a copy of blank.
func decodeXML[T any](r io.Reader, blank T, add func(*T) error) error {
	d := xml.NewDecoder(r)
	for {
		token, err := d.Token()
		if err == io.EOF {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "app" {
			app := blank
			err = d.DecodeElement(&app, &start)
			if err == nil {
				err = add(&app)
			}
		}
		if err != nil {
			return err
		}
	}
}
