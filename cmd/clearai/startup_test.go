package main

import (
	"path/filepath"
	"testing"
)

func TestCommandsNeedNoTemporaryFolder(t *testing.T) {
	p := demoProject(t)
	p.put("not-a-folder", "")
	temp := filepath.Join(p.path("not-a-folder"), "temp")
	for _, command := range []string{"--version", "build", "check", "save"} {
		cmd := p.process(command)
		cmd.Env = append(cmd.Env, "TMPDIR="+temp, "TMP="+temp, "TEMP="+temp)
		if out, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != exitGateFailed {
			t.Errorf("clearai %s: %v\n%s", command, err, out)
		}
	}
}
