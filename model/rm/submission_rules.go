package rm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/schedulers"
)

const (
	maxTagsKey      = "yarn.resourcemanager.application.max-tags"
	maxTagLengthKey = "yarn.resourcemanager.application.max-tag.length"
	tagPlacement    = "yarn.resourcemanager.application-tag-based-placement."
)

// submissionRules are what happens to a submission before the scheduler sees it: its tags are checked, Hadoop's
// SubmissionContextPreProcessor changes it by the host that it comes from, and a tag may name the user whom it is placed for.
type submissionRules struct {
	maxTags, maxTagLength int64 // 0 for any
	hosts                 []hostCommands
	tagsToLower           bool
	taggingUsers          []string // who may name another user in a tag
}

// hostCommands are a line of the preprocessor's file.
type hostCommands struct {
	host              string
	pattern           *regexp.Regexp // nil if the host is none
	queue, label, tag string
}

func readSubmissionRules(settings *model.Settings) submissionRules {
	rules := submissionRules{maxTags: settings.Int(maxTagsKey, 0), maxTagLength: settings.Int(maxTagLengthKey, 0),
		tagsToLower: settings.Bool(tagPlacement+"force-lowercase", true)}
	if settings.Bool(tagPlacement+"enable", false) {
		rules.taggingUsers = settings.List(tagPlacement + "username.whitelist")
		if len(rules.taggingUsers) == 0 {
			settings.Warn(tagPlacement+"enable", "has no effect, since %susername.whitelist names nobody", tagPlacement)
		}
	}
	if settings.Bool(model.PreprocessorKey, false) {
		rules.hosts = readHostCommands(settings)
	}
	return rules
}

func readHostCommands(settings *model.Settings) (hosts []hostCommands) {
	for _, key := range settings.Keys(model.PreprocessorPrefix) {
		prefix := key[:strings.LastIndexByte(key, '.')+1]
		host := strings.TrimSuffix(strings.TrimPrefix(prefix, model.PreprocessorPrefix), ".")
		if len(hosts) > 0 && hosts[len(hosts)-1].host == host {
			continue
		}
		pattern, _ := regexp.Compile(host) // as in Hadoop, a host that is no pattern matches only itself
		hosts = append(hosts, hostCommands{host: host, pattern: pattern, queue: settings.String(prefix+"queue", ""),
			label: settings.String(prefix+"label-expression", ""), tag: settings.String(prefix+"tag", "")})
	}
	return hosts
}

// commandsFor returns the line for a host: its own, else one whose pattern is found in its name, else that of *.
func (r *submissionRules) commandsFor(host string) (commands hostCommands) {
	for _, line := range r.hosts {
		switch {
		case line.host == host:
			return line
		case line.pattern != nil && line.pattern.MatchString(host), line.host == "*" && commands.host == "":
			commands = line
		}
	}
	return commands
}

// apply changes an application that has just been submitted from a host, or refuses it.
func (r *submissionRules) apply(app *schedulers.App, host string) error {
	if app.Admitted {
		return nil
	}
	if err := r.checkTags(app.Tags); err != nil {
		return err
	}
	commands := r.commandsFor(host)
	app.QueueName, app.Label = cmp.Or(commands.queue, app.QueueName), commands.label
	if commands.tag != "" {
		app.Tags += "," + commands.tag
	}
	if slices.Contains(r.taggingUsers, app.User) {
		app.TaggedUser = r.userOf(app.Tags)
	}
	return nil
}

// tagsOf returns the tags as Hadoop keeps them: sorted, and each once.
func (r *submissionRules) tagsOf(text string) []string {
	if r.tagsToLower {
		text = strings.ToLower(text)
	}
	tags := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	slices.Sort(tags)
	return slices.Compact(tags)
}

func (r *submissionRules) checkTags(text string) error {
	if r.maxTags == 0 && r.maxTagLength == 0 {
		return nil
	}
	tags := r.tagsOf(text)
	if r.maxTags > 0 && int64(len(tags)) > r.maxTags {
		return fmt.Errorf("it has %d tags, and may have %d: see %s", len(tags), r.maxTags, maxTagsKey)
	}
	for _, tag := range tags {
		if r.maxTagLength > 0 && int64(len(tag)) > r.maxTagLength {
			return fmt.Errorf("it has a tag of %d characters, and may have %d: see %s", len(tag), r.maxTagLength, maxTagLengthKey)
		}
	}
	return nil
}

// userOf returns the user of the first tag of the form userid=NAME, or "".
func (r *submissionRules) userOf(tags string) string {
	for _, tag := range r.tagsOf(tags) {
		if user, found := strings.CutPrefix(tag, "userid="); found && user != "" && !strings.Contains(user, "=") {
			return user
		}
	}
	return ""
}
