package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"yarnsim/internal/text/human"
	"yarnsim/internal/text/plain"
)

// WriteSummary says what was read, and what of it was measured or had to be estimated.
func (r *Result) WriteSummary(out io.Writer) error {
	var tasks int64
	apps := r.Workload.Apps
	for i := range apps {
		tasks += apps[i].TaskCount()
	}
	since := ""
	if r.Workload.OriginMs != 0 {
		since = time.UnixMilli(r.Workload.OriginMs).UTC().Format(" from 2006-01-02 15:04 UTC")
	}
	var files []string
	for _, count := range r.files {
		files = append(files, fmt.Sprintf("%s (%s)", human.Plural(count.N, "file"), count.Format))
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	hadoop := ""
	if r.Workload.HadoopVersion != "" {
		hadoop = fmt.Sprintf(", of Hadoop %s (from %s)", r.Workload.HadoopVersion, r.hadoopFrom)
	}
	fmt.Fprintf(w, "Read %s%s.\n", cmp.Or(strings.Join(files, ", "), "nothing"), hadoop)
	if len(r.Skipped) > 0 {
		fmt.Fprintf(w, "Skipped %s.\n", human.Plural(len(r.Skipped), "file"))
	}
	fmt.Fprintf(w, "Imported %s with %s, submitted over %s%s.\n", human.Plural(len(apps), "application"),
		human.Plural(tasks, "task"), human.Duration(apps[len(apps)-1].SubmitMs-apps[0].SubmitMs), since)
	if len(r.Workload.LeftOut) > 0 {
		fmt.Fprintln(w, "\nLeft out")
	}
	for _, sentence := range r.Workload.LeftOut {
		fmt.Fprintf(w, "  %s\n", plain.Text(sentence))
	}
	writeCounts(w, "Submission", r.submissions)
	writeCounts(w, "Work", r.Work)
	if r.linked > 0 {
		fmt.Fprintf(w, "\nLinked %s into workflows, by properties, names and tags.\n", human.Plural(r.linked, "application"))
	}
	if lines := r.airflow.Lines(); lines != nil {
		fmt.Fprintf(w, "\nAirflow\n  %s\n", strings.Join(lines, "\n  "))
	}
	return w.Flush()
}

func writeCounts(w io.Writer, title string, counts []Count) {
	fmt.Fprintf(w, "\n%s\n", title)
	for _, count := range slices.SortedStableFunc(slices.Values(counts), func(a, b Count) int { return cmp.Compare(b.Trust, a.Trust) }) {
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", human.Count(count.N), count.Trust, count.Format, plain.Text(count.Note))
	}
}

// Messages returns what the user should hear besides the summary: the skipped files, and a screenful of warnings.
func (r *Result) Messages() []string {
	return append(r.SkippedMessages(), firstFew(r.Warnings)...)
}

// SkippedMessages gives each skipped file its cause. Where many are simply of no known format, they share one message.
func (r *Result) SkippedMessages() []string {
	const named = 3
	var foreign, messages []string
	for _, skipped := range r.Skipped {
		if errors.Is(skipped.Err, errUnknownFormat) {
			foreign = append(foreign, skipped.Name)
		}
	}
	many := len(foreign) > named
	if many {
		messages = append(messages, fmt.Sprintf("skipped %s and %s: %v",
			strings.Join(foreign[:named], ", "), human.Plural(len(foreign)-named, "more file"), errUnknownFormat))
	}
	for _, skipped := range r.Skipped {
		if !many || !errors.Is(skipped.Err, errUnknownFormat) {
			messages = append(messages, "skipped "+skipped.Error())
		}
	}
	return messages
}
