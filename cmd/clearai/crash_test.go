//go:build unix

package main

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestAKilledBuildLeavesAWholeSite(t *testing.T) {
	p := demoProject(t)
	langs := []string{"en", "zh"}
	var sites []map[string]string
	var duration time.Duration
	for _, lang := range langs {
		start := time.Now()
		p.check(p.process("build", "--lang", lang).Run())
		duration = time.Since(start) // only to spread the kills over a build
		sites = append(sites, p.files(p.path("clearai-site")))
	}
	random := rand.New(rand.NewPCG(9, 3))
	current := 1
	for range 50 {
		cmd := p.process("build", "--lang", langs[1-current])
		p.check(cmd.Start())
		time.Sleep(time.Duration(random.Float64() * 1.1 * float64(duration)))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if site := p.files(p.path("clearai-site")); !maps.Equal(site, sites[current]) {
			current = 1 - current
			p.expectSameFiles(site, sites[current])
		}
	}
	p.expect(0, "build")
	p.expectSameFiles(p.files(p.path("clearai-site")), sites[0])
	if _, err := os.Stat(p.path(".clearai-site.staging")); err == nil {
		t.Error("the staging folder is left")
	}
}

func TestABuildThatCannotWriteLeavesThePreviousSite(t *testing.T) {
	p := demoProject(t)
	p.expect(0, "build")
	before := p.files(p.path("clearai-site"))
	build := p.process("build", "--lang", "zh", "--reasoning")
	// A limit on the size of files fails writes as a full disk does.
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 16; exec "$@"`, "sh"}, build.Args...)...)
	cmd.Env = build.Env
	output, _ := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != 2 || !strings.Contains(string(output), "the site was not written") {
		t.Errorf("exit %d: %s", code, output)
	}
	p.expectSameFiles(p.files(p.path("clearai-site")), before)
	p.expectAsCold("--lang zh --reasoning")
}
