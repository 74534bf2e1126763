package formats_test

import (
	"fmt"
	"slices"
	"testing"

	"yarnsim/traces/formats"
	"yarnsim/traces/internal/importtest"
)

func TestAirflowsContextLinksHiveOnMapReduceAndTezWithSpark(t *testing.T) {
	const jobConf = `<configuration>
<property><name>airflow.ctx.dag_id</name><value>ETL</value></property>
<property><name>airflow.ctx.task_id</name><value>load</value></property>
<property><name>airflow.ctx.dag_run_id</name><value>manual__1</value></property></configuration>`
	const sparkLog = `{"Event":"SparkListenerLogStart","Spark Version":"3.5.1"}
{"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{"spark.yarn.appMasterEnv.AIRFLOW_CTX_DAG_ID":"ETL","spark.airflow.ctx.task_id":"train","spark.hadoop.airflow.ctx.dag_run_id":"manual__1"}}
{"Event":"SparkListenerApplicationStart","App ID":"application_1_2","Timestamp":1700000020000}
{"Event":"SparkListenerApplicationEnd","Timestamp":1700000029000}`
	const tezHistory = `{"entity":"tez_application_1_3","entitytype":"TEZ_APPLICATION","otherinfo":{"config":{"airflow.ctx.dag_id":"ETL","airflow.ctx.task_id":"sum","airflow.ctx.dag_run_id":"manual__1"}}}` + "\x01\n"
	trace := "app_id,submit_ms,recorded_finish_ms,recorded_state,duration_ms\n"
	for i := range int64(3) {
		submitMs := 1_700_000_000_000 + 20_000*i
		trace += fmt.Sprintf("application_1_%d,%d,%d,FINISHED,1000\n", i+1, submitMs, submitMs+9000)
	}
	result, err := importtest.Texts(t, formats.NewImporter(), "trace.csv", trace, "job_1_1_conf.xml", jobConf, "application_1_2", sparkLog, "history.txt", tezHistory)
	if err != nil {
		t.Fatal(err)
	}
	apps := result.Workload.Apps
	for i, app := range apps[1:] {
		if !slices.Equal(app.AfterApps, []string{apps[i].ID}) {
			t.Errorf("%s follows %q", app.ID, app.AfterApps)
		}
	}
}
