package model

// The settings of the submission preprocessor. Each line of its file becomes the properties PreprocessorPrefix
// + HOST + .queue, .label-expression and .tag.
const (
	PreprocessorKey     = "yarn.resourcemanager.submission-preprocessor.enabled"
	PreprocessorFileKey = "yarn.resourcemanager.submission-preprocessor.file-path"
	PreprocessorPrefix  = "yarnsim.submission-preprocessor."
)

// The settings of resource profiles. Each amount of their file becomes the property ProfilePrefix + PROFILE + .amount. + TYPE.
const (
	ProfilesKey     = "yarn.resourcemanager.resource-profiles.enabled"
	ProfilesFileKey = "yarn.resourcemanager.resource-profiles.source-file"
	ProfilePrefix   = "yarnsim.resource-profile."
	ProfileInfix    = ".amount."
)
