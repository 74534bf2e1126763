// Package jhist imports MapReduce job history: .jhist files in JSON or binary, and the _conf.xml beside them.
package jhist

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"flag"
	"path/filepath"
	"regexp"
	"strings"

	"yarnsim/internal/hadoopconf/versionsign"
	"yarnsim/traces/airflow"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
	"yarnsim/traces/internal/jobconf"
)

var (
	jobID = regexp.MustCompile(`job_\d+_\d+`)
	// An AM writes its history under the first kind of name, and gives it the second when the job has ended.
	stagingName = regexp.MustCompile(`^job_\d+_\d+_\d+\.jhist`)
	doneName    = regexp.MustCompile(`^job_\d+_\d+-.*-(SUCCEEDED|FAILED|KILLED)-`)
)

const confSuffix = "_conf.xml"

// Format returns the format.
func Format(options *flag.FlagSet) importer.Format {
	keepHosts := foreign.KeepHosts(options)
	return importer.Format{
		Name:      "job history",
		Recognize: func(file *importer.File, head []byte) bool { return isHistory(head) || isConf(file, head) },
		Read: func(file *importer.File, out *importer.Output) error {
			return read(file, out, keepHosts())
		},
		Combine: combine,
	}
}

func isHistory(head []byte) bool {
	return bytes.HasPrefix(head, []byte(jsonVersion)) || bytes.HasPrefix(head, []byte(binaryVersion))
}

func read(file *importer.File, out *importer.Output, keepHosts bool) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	buffered := bufio.NewReader(content)
	var id string
	var part importer.Part
	if start, _ := buffered.Peek(len(binaryVersion)); isHistory(start) { // an error shows again in the reading
		j, err := readJob(buffered, keepHosts)
		switch name := filepath.Base(file.Name); {
		case j == nil || err != nil && !errors.Is(err, errCutShort):
			return err
		case j.state != "" || stagingName.MatchString(name):
		case err != nil:
			out.Damagedf("%v, so the events after that are missing; copy the file again", err)
		case doneName.MatchString(name):
			out.Damagedf("its name says that the job has ended, but its last events are missing; copy the file again")
		}
		id, part.Detail = j.id, j
	} else {
		all, err := readConf(buffered)
		if err != nil {
			return err
		}
		c := jobconf.New(all)
		id = jobOf(file, c)
		part.Detail, part.Airflow = c, airflow.LabelIn(all)
		if id == "" {
			return errors.New("it does not say which job it configures; name it after the job, as in job_1700000000000_0001_conf.xml")
		}
		out.SawHadoop(versionsign.InProperties(all), importer.ManagerStartMs(id), importer.Basis{Trust: importer.Inferred, Note: "the paths in a job's configuration"})
	}
	part.ID = importer.ApplicationID(id)
	out.Add(part)
	return nil
}

// jobOf returns the job that a configuration belongs to, or "". A renamed x_conf.xml belongs to x.jhist.
func jobOf(file *importer.File, c jobconf.Conf) string {
	if id := cmp.Or(jobID.FindString(filepath.Base(file.Name)), jobID.FindString(c["mapreduce.job.dir"])); id != "" {
		return id
	}
	history := file.Peer(strings.Replace(file.Name, confSuffix, ".jhist", 1))
	if history == nil {
		return ""
	}
	// What is wrong with the history is reported when it is read for itself.
	content, err := history.Open()
	if err != nil {
		return ""
	}
	defer content.Close()
	if j, _ := readJob(content, false); j != nil {
		return j.id
	}
	return ""
}

// combine joins a job's configuration with its history. Each attempt of the AM writes a history of its own,
// and the last repeats what it recovered from the others.
func combine(parts []importer.Part) importer.Part {
	var latest *job
	var c jobconf.Conf
	var label airflow.Label
	for _, part := range parts {
		switch detail := part.Detail.(type) {
		case jobconf.Conf:
			c, label = detail, part.Airflow
		case *job:
			if latest == nil || detail.lastMs > latest.lastMs {
				latest = detail
			}
		}
	}
	var part importer.Part
	if latest != nil {
		part = latest.part(c)
	}
	part.ID = parts[0].ID
	part.Airflow = label
	c.Describe(&part.App)
	return part
}
