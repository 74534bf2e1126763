package secret

import "testing"

func TestAPolicyIsNamedWithoutItsSecrets(t *testing.T) {
	for name, want := range map[string]string{
		"tokens": "tokens",
		"exec:python3 tokenizer.py 7200 --rate 3":    "exec:python3 tokenizer.py 7200 --rate 3",
		"exec:p --token abc --rate 3":                "exec:p --token REDACTED --rate 3",
		"exec:p --api-key='a b' -v":                  "exec:p --api-key=REDACTED -v",
		"exec:env AWS_SECRET_ACCESS_KEY=abc p":       "exec:env AWS_SECRET_ACCESS_KEY=REDACTED p",
		"exec:p --db postgres://ann:abc@db.test/rm":  "exec:p --db postgres://ann:REDACTED@db.test/rm",
		"exec:java -Dfs.azure.account.key.x=abc Run": "exec:java -Dfs.azure.account.key.x=REDACTED Run",
	} {
		if got := Scheduler(name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
