package model

// SystemServiceKey is the property of its own that makes an application of the type service a system service.
const SystemServiceKey = "yarnsim.system-service"

// StartsSystemServices reports whether the ResourceManager starts them whenever it becomes active. If not, it warns of that.
func StartsSystemServices(settings *Settings) bool {
	const switchKey, folderKey = "yarn.webapp.api-service.enable", "yarn.service.system-service.dir"
	starts := settings.Bool(switchKey, false) && settings.String(folderKey, "") != ""
	if !starts {
		settings.Warn(switchKey, "the trace has system services, which the ResourceManager starts only if this is true and %s is set; they run as other services do", folderKey)
	}
	return starts
}
