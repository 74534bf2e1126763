package results_test

import (
	"encoding/json"
	"testing"

	"yarnsim/results"
)

func TestAStoredCommandLosesItsSecrets(t *testing.T) {
	for stored, want := range map[string]string{
		`yarnsim run -D fs.s3a.secret.key=abc -D a.b=1`:                 `yarnsim run -D fs.s3a.secret.key=REDACTED -D a.b=1`,
		`yarnsim run -D 'db.password=it'\''s me' --nodes 2`:             `yarnsim run -D db.password=REDACTED --nodes 2`,
		`yarnsim run --scheduler 'exec:policy --token=abc' --nodes 2`:   `yarnsim run --scheduler 'exec:policy --token=REDACTED' --nodes 2`,
		`yarnsim run -D yarn.scheduler.capacity.root.tokens.capacity=5`: `yarnsim run -D yarn.scheduler.capacity.root.tokens.capacity=5`,
		`yarnsim forecast 'http://rm/?delegation=abc&doAs=ann'`:         `yarnsim forecast 'http://rm/?delegation=REDACTED&doAs=ann'`,
	} {
		text, _ := json.Marshal(map[string]string{"command": stored})
		var in results.Inputs
		if err := json.Unmarshal(text, &in); err != nil || in.Command != want {
			t.Errorf("%s became %s (%v)", stored, in.Command, err)
		}
	}
}
