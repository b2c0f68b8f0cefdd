//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

// Each save has to rewrite every session for a new rule, and to add a part to
// it. It is killed once it has added some, so it dies inside its writing.
func TestAKilledSaveLosesNothing(t *testing.T) {
	const sessions, kills = 12, 50
	p := newProject(t)
	var logs []*sessionLog
	for i := range sessions {
		logs = append(logs, p.session(fmt.Sprint("s", i)).ask("Order KILN-40417.").answer("Ordered.").work(true))
	}
	p.expect(0, "save")
	start, ci := p.savedFiles(), p.elsewhere()
	for _, log := range logs {
		log.work(false)
	}
	p.put("clearai.yaml", "redact:\n  patterns: 'KILN-\\d+'\n")
	for killed, tries := 0, 0; killed < kills; tries++ {
		if tries == 20*kills {
			t.Skipf("only %d saves were caught writing", killed)
		}
		p.check(os.RemoveAll(p.path(".clearai/sessions")))
		for name, content := range start {
			p.put(name, content)
		}
		p.killWhen(p.process("save"), sessions+1+tries%(sessions/2))
		l := ci.ledger("--strict --no-cache")
		supported := 0
		for _, c := range l.Claims {
			if c.Standing == ledger.Supported {
				supported++
			}
		}
		if supported != sessions || len(l.Sessions) != sessions {
			t.Fatalf("%d sessions with %d supported claims are left", len(l.Sessions), supported)
		}
		if len(l.Claims) < 2*sessions {
			killed++
		}
	}
	p.expect(0, "save")
	ci.expect(0, "build --strict", fmt.Sprint(2*sessions, " claims"))
	for name, content := range p.savedFiles() {
		if strings.Contains(content, "KILN-40417") {
			t.Errorf("%s was not rewritten", name)
		}
	}
}

// killWhen kills a save when the folder of sessions has so many files, temporary ones included.
func (p *project) killWhen(cmd *exec.Cmd, files int) {
	p.check(cmd.Start())
	ended := make(chan struct{}, 1)
	go func() {
		_ = cmd.Wait() // a killed save ends with an error
		ended <- struct{}{}
	}()
	for len(ended) == 0 {
		if entries, _ := os.ReadDir(p.path(".clearai/sessions")); len(entries) >= files {
			_ = cmd.Process.Kill()
			break
		}
	}
	<-ended
}
