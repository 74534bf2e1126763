package livecluster

import (
	"fmt"
	"slices"
)

// readSharedLabels returns the labels whose nodes also take the containers of the default partition.
func readSharedLabels(rm pages) ([]string, error) {
	var reply any
	if err := getJSON(rm, labelsPage, &reply); err != nil {
		return nil, err
	}
	return slices.Sorted(slices.Values(sharedLabels(reply))), nil
}

// sharedLabels looks at any depth, since releases differ in the wrapper, write a lone label without its list,
// and give the exclusivity as a string or a boolean.
func sharedLabels(value any) (labels []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			labels = append(labels, sharedLabels(item)...)
		}
	case map[string]any:
		if name, named := value["name"].(string); named && fmt.Sprint(value["exclusivity"]) == "false" {
			return []string{name}
		}
		for _, item := range value {
			labels = append(labels, sharedLabels(item)...)
		}
	}
	return labels
}
