package config

import (
	"encoding/json"
	"maps"
	"slices"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
)

// shown returns a value as it may be kept. No simulation depends on a secret, so each is hidden as it is read.
func shown(key, value string) string {
	if value != "" && catalog.IsSecret(key, value) && !isElementKey(key) {
		return secret.Hidden
	}
	return value
}

func withoutSecrets(properties map[string]string) map[string]string {
	properties = maps.Clone(properties)
	for key, value := range properties {
		properties[key] = shown(key, value)
	}
	return properties
}

// hideSecrets hides the secrets of a configuration, and the variables that they are made of.
func hideSecrets(raw model.Properties, patterns secret.Patterns) {
	var secrets []string
	for key, property := range raw {
		if patterns.Match(key) && !hasEffect(key) || catalog.IsSecret(key, property.Value) {
			secrets = append(secrets, key)
		}
	}
	for i := 0; i < len(secrets); i++ {
		key := secrets[i]
		if property, set := raw[key]; set {
			secrets = append(secrets, slices.DeleteFunc(variablesOf(property.Value), hasEffect)...)
			raw[key] = model.Property{Value: secret.Hidden, Source: property.Source}
		}
	}
}

// sitePatterns returns the patterns that a site adds for the keys to redact. What does not parse is refused elsewhere.
func (in Inputs) sitePatterns(f folder) secret.Patterns {
	values := map[string]string{}
	definitions, _ := f.definitions(append([]string{sparkDefaults}, siteFiles...)...)
	for _, d := range definitions {
		values[d.key] = d.value
	}
	ofFiles := secret.SitePatterns(values[secret.HadoopPatternsKey], values[secret.SparkPatternKey])
	return append(ofFiles, secret.SitePatterns("", in.Properties[secret.SparkPatternKey])...)
}

// WithoutSiteSecrets returns a copy of in without the values of the Properties that Conf's own patterns redact.
func (in Inputs) WithoutSiteSecrets() Inputs {
	if len(in.Properties) == 0 {
		return in
	}
	f, _ := openFolder(in.Conf) // Resolve reports that
	patterns := in.sitePatterns(f)
	in.Properties = maps.Clone(in.Properties)
	for key, value := range in.Properties {
		if value != "" && patterns.Match(key) && !hasEffect(key) && !isElementKey(key) {
			in.Properties[key] = secret.Hidden
		}
	}
	return in
}

// storedInputs is Inputs without its methods.
type storedInputs Inputs

// MarshalJSON hides the secrets that a program has put in Properties.
func (in Inputs) MarshalJSON() ([]byte, error) {
	in.Properties = withoutSecrets(in.Properties)
	return json.Marshal(storedInputs(in))
}

// UnmarshalJSON hides the secrets that a stored result holds.
func (in *Inputs) UnmarshalJSON(text []byte) error {
	err := json.Unmarshal(text, (*storedInputs)(in))
	in.Properties = withoutSecrets(in.Properties)
	return err
}
