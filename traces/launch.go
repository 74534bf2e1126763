package traces

// The settings that say what an application's containers need of their nodes. An application may carry each as a property of its own.
const (
	PublicFilesKey  = "yarnsim.localization.public-files"
	PrivateFilesKey = "yarnsim.localization.private-files"
	WorkMBKey       = "yarnsim.disk.work-mb"
	OutputMBKey     = "yarnsim.disk.output-mb"
	LogMBKey        = "yarnsim.disk.log-mb"
	HDFSAccessKey   = "yarnsim.hdfs.access"
)

// LaunchKeys lists them.
var LaunchKeys = []string{PublicFilesKey, PrivateFilesKey, WorkMBKey, OutputMBKey, LogMBKey, HDFSAccessKey}
