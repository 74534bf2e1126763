package placementspec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxDepth = 20

var (
	composite = regexp.MustCompile(`(?is)^(and|or)\s*\((.*)$`)
	// sourceTag begins the distributed shell's -placement_spec, as in zk(3),NOTIN,NODE,zk.
	sourceTag = regexp.MustCompile(`^[^(),]+\(\d+\)`)
)

// Parse reads a constraint such as NOTIN,NODE,hbase or AND(java=17:CARDINALITY,RACK,all/spark,0,4).
func Parse(text string) (*Constraint, error) { return parse(text, 0) }

func parse(text string, depth int) (*Constraint, error) {
	text = strings.TrimSpace(text)
	if source := sourceTag.FindString(text); source != "" {
		return nil, fmt.Errorf("leave out %.80q: the tag goes under allocation_tags, and the number under count", source)
	}
	if parts := composite.FindStringSubmatch(text); parts != nil {
		return parseComposite(parts[1], parts[2], depth)
	}
	if strings.ContainsAny(text, "():") {
		return nil, fmt.Errorf("cannot read %.80q; join several constraints as AND(first:second) or OR(first:second)", text)
	}
	if strings.Contains(text, "=") {
		return parseComparison(text)
	}
	return parseCardinality(text)
}

// parseComposite takes what follows the opening bracket.
func parseComposite(operator, rest string, depth int) (*Constraint, error) {
	if depth == maxDepth {
		return nil, fmt.Errorf("AND and OR are nested more than %d deep, which is the limit", maxDepth)
	}
	children, ok := splitChildren(rest)
	if !ok {
		return nil, errors.New("its brackets do not match; write AND(first:second) or OR(first:second)")
	}
	c := &Constraint{Operator: And}
	if strings.EqualFold(operator, "or") {
		c.Operator = Or
	}
	for _, text := range children {
		child, err := parse(text, depth+1)
		if err != nil {
			return nil, err
		}
		c.Children = append(c.Children, child)
	}
	return c, nil
}

// splitChildren cuts at the colons outside brackets, and reports whether the text ends with the closing bracket.
func splitChildren(text string) (children []string, ok bool) {
	open, from := 1, 0
	for i, sign := range text {
		switch {
		case sign == '(':
			open++
		case sign == ')' && open == 1:
			return append(children, text[from:i]), i == len(text)-1
		case sign == ')':
			open--
		case sign == ':' && open == 1:
			children = append(children, text[from:i])
			from = i + 1
		}
	}
	return nil, false
}

// countsTags finds a constraint on tags among other words.
var countsTags = regexp.MustCompile(`(?i)(^|,)\s*(IN|NOTIN|CARDINALITY)\s*,\s*(NODE|RACK)\s*,`)

func parseComparison(text string) (*Constraint, error) {
	name, value, _ := strings.Cut(text, "=")
	c := &Constraint{Operator: Equal, Value: strings.TrimSpace(value)}
	name, negated := strings.CutSuffix(name, "!")
	if negated {
		c.Operator = NotEqual
	}
	switch {
	case countsTags.MatchString(text):
		return nil, fmt.Errorf("cannot read %.80q; join several constraints with a colon, as AND(first:second), and give the number of containers under count", text)
	case strings.Contains(value, ","):
		return nil, fmt.Errorf("%.80q has several values, of which Hadoop would test only one; write OR(name=first:name=second)", text)
	case c.Value == "":
		return nil, fmt.Errorf("%.80q has no value; write name=value or name!=value", text)
	}
	var err error
	c.Attribute, err = checkAttribute(name, c.Value)
	return c, err
}

func parseCardinality(text string) (*Constraint, error) {
	var words []string
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, word)
		}
	}
	if len(words) < 3 {
		return nil, fmt.Errorf("cannot read %.80q; write IN,NODE,tag or NOTIN,RACK,tag or CARDINALITY,NODE,tag,min,max or name=value,"+
			" and in a CSV file put quotes around it", text)
	}
	c := &Constraint{ByRack: strings.EqualFold(words[1], "rack")}
	if !c.ByRack && !strings.EqualFold(words[1], "node") {
		return nil, fmt.Errorf("the scope is %.80q; write NODE or RACK", words[1])
	}
	tags := words[2:]
	switch strings.ToUpper(words[0]) {
	case "IN":
		c.Min, c.Max = 1, Unlimited
	case "NOTIN":
	case "CARDINALITY":
		if err := c.readBounds(tags); err != nil {
			return nil, err
		}
		tags = tags[:len(tags)-2]
	default:
		return nil, fmt.Errorf("it begins with %.80q; write IN, NOTIN or CARDINALITY", words[0])
	}
	for _, tag := range tags {
		target, err := parseTarget(tag)
		if err != nil {
			return nil, err
		}
		c.Targets = append(c.Targets, target)
	}
	return c, nil
}

// readBounds takes the last two of the words after the scope.
func (c *Constraint) readBounds(words []string) error {
	errShape := errors.New("CARDINALITY needs a tag and then two whole numbers, as in CARDINALITY,NODE,hbase,0,2")
	if len(words) < 3 {
		return errShape
	}
	least, errLeast := strconv.ParseInt(words[len(words)-2], 10, 32)
	most, errMost := strconv.ParseInt(words[len(words)-1], 10, 32)
	switch {
	case errLeast != nil || errMost != nil:
		return errShape
	case most < max(least, 0):
		return fmt.Errorf("no count is at least %d and at most %d; write the minimum first", least, most)
	}
	c.Min, c.Max = int(least), int(most)
	return nil
}

func parseTarget(text string) (Target, error) {
	keyword, rest, prefixed := strings.Cut(text, "/")
	if !prefixed {
		return Target{Tag: text}, nil
	}
	namespace := slices.Index(namespaces, keyword)
	t := Target{Namespace: Namespace(namespace), Tag: rest}
	needsName := t.Namespace == AppID || t.Namespace == AppTag
	if last := strings.LastIndexByte(rest, '/'); needsName && last >= 0 {
		t.Of, t.Tag = rest[:last], rest[last+1:]
	}
	switch {
	case namespace < 0 || t.Tag == "" || strings.Contains(t.Tag, "/") || needsName && t.Of == "":
		return t, fmt.Errorf("cannot read the target %.80q; write tag, self/tag, not-self/tag, all/tag, app-id/ID/tag or app-tag/TAG/tag", text)
	case t.Namespace == AppTag && t.Of != strings.ToLower(t.Of):
		return t, fmt.Errorf("the target %.80q would match nothing, since YARN keeps the tags of applications in lower case", text)
	}
	return t, nil
}
