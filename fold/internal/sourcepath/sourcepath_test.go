package sourcepath

import "testing"

func TestEveryPathIsSourceButThoseListed(t *testing.T) {
	more := []string{"*.snap", "notes/", `docs\api`, "/plan.json"}
	for p, want := range map[string]bool{
		"kiln.go": true, "go.mod": true, "web/app.css": true, "Makefile": true, ".github/workflows/ci.yml": true, "data/rates.csv": true,
		"requirements-dev.txt": true, "requirements/base.txt": true, "CMakeLists.txt": true, "template.go": true, "a/plan.json": true,
		"temp_sensor.c": true, "logs/writer.go": true, "logs/run.ndjson": false, "clear/facts/a.json": false,
		"README": false, "docs/Guide.MD": false, "logo.png": false, "run.log": false, "tmp/try.py": false, "tmp_try.py": false,
		"node_modules": false, ".clearai/a.jsonl": false, "/etc/hosts": false, "../other/a.go": false, "C:/other/a.go": false,
		"ui/a.snap": false, "x/notes/a.json": false, "docs/api/a.json": false, "plan.json": false,
	} {
		if got := Is(p, more); got != want {
			t.Errorf("Is(%q) = %v", p, got)
		}
	}
}
