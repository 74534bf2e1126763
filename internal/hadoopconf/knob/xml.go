package knob

import (
	"html"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
)

// XML returns the lines that give a setting a value, and the file that they belong in.
func XML(setting, value string) (file, text string) {
	if element, ok := fairconf.ParseSetting(setting); ok {
		steps := element.Steps()
		if len(steps) > 2 && steps[0] == fairconf.RootStep {
			steps = steps[1:] // a second element for root would be refused beside other queues
		}
		return hadoopconf.FairFile, Nest(steps, value)
	}
	file = FileOf(setting)
	switch file {
	case "":
		return "", ""
	case SparkDefaults:
		return file, setting + " " + value + "\n"
	}
	escape := html.EscapeString // its five entities are XML's too
	return file, "<property>\n  <name>" + escape(setting) + "</name>\n  <value>" + escape(value) + "</value>\n</property>\n"
}

// SparkDefaults is the one file that is not XML.
const SparkDefaults = "spark-defaults.conf"

// FileOf returns the file in which a cluster has a property, or "" if none of Hadoop's or Spark's has a place for it.
func FileOf(key string) string {
	for _, home := range [][2]string{
		{capacityconf.Prefix, hadoopconf.CapacityFile}, {"hadoop.", "core-site.xml"}, {"ipc.", "core-site.xml"},
		{"mapreduce.", "mapred-site.xml"}, {"yarn.app.mapreduce.", "mapred-site.xml"}, {"hive.", "hive-site.xml"}, {"tez.", "tez-site.xml"},
		{"dfs.", "hdfs-site.xml"}, {"spark.", SparkDefaults}, {"yarnsim.", ""},
	} {
		if strings.HasPrefix(key, home[0]) {
			return home[1]
		}
	}
	return hadoopconf.SiteFile
}

// Nest returns the steps' elements, each inside the one before, with the value in the last.
func Nest(steps []fairconf.Step, value string) (text string) {
	escape := html.EscapeString
	for depth, s := range slices.Backward(steps) {
		indent := strings.Repeat("  ", depth)
		if text == "" {
			text = indent + "<" + s.Element + ">" + escape(value) + "</" + s.Element + ">\n"
		} else {
			text = indent + "<" + s.Element + ` name="` + escape(s.Name) + "\">\n" + text + indent + "</" + s.Element + ">\n"
		}
	}
	return text
}
