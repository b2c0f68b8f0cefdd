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
	stream, err := client.Get(url + "_clearai/events")
	p.check(err)
	defer stream.Body.Close()
	events := bufio.NewScanner(stream.Body)
	events.Scan()

	log.ask("Add a cooling curve for stoneware to cool.go.").answer("Which cone?")
	for page := ""; !strings.Contains(page, "cooling curve for stoneware"); {
		if !events.Scan() {
			t.Fatalf("no reload came: %v", events.Err())
		}
		response, err := client.Get(url)
		p.check(err)
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		p.check(err)
		if page = string(body); !strings.Contains(page, "/_clearai/reload.js") {
			t.Fatal("the page does not reload")
		}
	}
	p.check(cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != exitInterrupted {
		t.Errorf("exit %d after an interrupt", code)
	}
}
