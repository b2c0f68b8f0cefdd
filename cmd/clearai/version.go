package main

import (
	"runtime/debug"
	"strings"
)

// version is set by the release script.
var version string

// toolVersion is the release's version, or else the one that Go stamped. The last
// resort must grow when the same inputs give another ledger, because verify takes
// such a difference within one version for tampering.
func toolVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "0.3.0-dev"
}
