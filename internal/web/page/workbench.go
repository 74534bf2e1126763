package page

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
)

var (
	//go:embed assets/workbench.js
	workbenchScript string
	//go:embed assets/workbench.css
	workbenchStyle string
)

// Workbench returns the page of yarnsim serve, as one file that asks only the server that it came from.
func Workbench() ([]byte, error) {
	var out bytes.Buffer
	err := layout().Execute(&out, map[string]any{
		"Title":   "Workbench",
		"Policy":  policyFor(echartsScript, workbenchScript) + "; connect-src 'self'; base-uri 'none'; form-action 'none'",
		"Style":   template.CSS(pageStyle + workbenchStyle),
		"Scripts": []template.JS{template.JS(echartsScript), template.JS(workbenchScript)},
	})
	if err != nil {
		return nil, fmt.Errorf("cannot make the workbench's page: %w", err)
	}
	return out.Bytes(), nil
}
