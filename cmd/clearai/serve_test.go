//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

func TestServeRebuildsAsALogGrowsAndStopsOnInterrupt(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true)
	cmd := p.process("serve", "--port", "0", "--quiet")
	stdout, err := cmd.StdoutPipe()
	p.check(err)
	p.check(cmd.Start())
	defer func() { _ = cmd.Process.Kill() }()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	p.check(err)
	url := strings.Fields(line)[1]
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("it serves %s", url)
	}
	client := http.Client{Timeout: 2 * time.Minute}
	get := func(address string) string {
		response, err := client.Get(url + address)
		p.check(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		p.check(err)
		return string(body)
	}
	first := get("_clearai/build")

	log.ask("Add a cooling curve for stoneware to cool.go.").answer("Which cone?")
	for start := time.Now(); get("_clearai/build") == first || !strings.Contains(get(""), "cooling curve for stoneware"); {
		if time.Since(start) > client.Timeout {
			t.Fatal("the site was not built again")
		}
		time.Sleep(50 * time.Millisecond)
	}
	if !strings.Contains(get(""), "/_clearai/reload.js") {
		t.Fatal("the page does not reload")
	}
	p.check(cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != exitInterrupted {
		t.Errorf("exit %d after an interrupt", code)
	}
}
