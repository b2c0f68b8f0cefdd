package main

import (
	"runtime/debug"
	"strings"
)

// version is set by the release script.
var version string

// toolVersion is the release's version, or else the one that Go stamped.
func toolVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "0.1.0-dev"
}
