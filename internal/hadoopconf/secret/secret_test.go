package secret

import "testing"

func TestShowHidesWhatHadoopAndSparkRedact(t *testing.T) {
	for _, c := range []struct {
		key, value string
		hidden     bool
	}{
		{"spark.hadoop.fs.s3a.secret.key", "x", true},
		{"spark.executorEnv.GITHUB_TOKEN", "x", true},
		{"fs.s3a.access.key", "x", true},
		{"fs.azure.account.key.store.blob.core.windows.net", "x", true},
		{"hadoop.security.group.mapping.ldap.bind.password", "x", true},
		{"fs.s3a.encryption.key", "x", true},
		{"spark.driver.extraJavaOptions", "-Xss4m -Ddb.Password=x", true},
		{"spark.driver.extraJavaOptions", "-Dfs.azure.account.key.store=x", true},
		{"spark.driver.extraJavaOptions", "-Dfs.gs.auth.client.id=x", true},
		{"spark.driver.extraJavaOptions", "-Xss4m -Dfile.encoding=UTF-8", false},
		{"spark.sql.catalog.main.uri", "postgresql://etl:x@db/main", true},
		{"spark.executor.memory", "4g", false},
		{"spark.yarn.queue", "tokenizer", false},
		{"yarn.scheduler.capacity.root.tokenizer.capacity", "40", false},
		{"yarn.scheduler.capacity.root.secret.capacity", "40", false},
		{"fs.defaultFS", "hdfs://namenode:8020", false},
	} {
		if hidden := Show(c.key, c.value) == Hidden; hidden != c.hidden {
			t.Errorf("%s=%s: hidden is %v", c.key, c.value, hidden)
		}
	}
}
