package config

import "yarnsim/model"

// ReadSite returns what the site files at a path set, with their includes read and their variables replaced.
// Secrets are hidden, and no default is added.
func ReadSite(path string) (model.Properties, error) {
	f, err := openFolder(path)
	if err != nil {
		return nil, err
	}
	definitions, err := f.definitions(siteFiles...)
	if err != nil {
		return nil, err
	}
	raw, _ := merge(definitions) // its warnings are about a simulation
	hideSecrets(raw, nil)
	return expand(raw)
}
