package shell

import (
	"strings"
	"testing"

	"clearai/ingest/event"
)

var writers = []struct{ shell, command, want string }{
	{"bash", "cd src && cat > a.go <<'E'\nthe secret recipe\nE\ngo vet", "src/a.go"},
	{"bash", `echo "the secret recipe" >> a.py 2>err.txt`, "a.py"},
	{"bash", `printf 'the secret recipe' | sudo tee -a /etc/a.conf >/dev/null`, "/etc/a.conf"},
	{"bash", `f=a.rs; sed -i.bak 's/x/the secret recipe/' "$f" b.rs`, "a.rs b.rs"},
	{"bash", `perl -pi -e 's/x/the secret recipe/' a.pl`, "a.pl"},
	{"bash", "mv a.go lib && rm -f b.go", "lib/a.go -a.go -b.go"},
	{"bash", "git checkout -- a.go; git restore --staged b.go; git checkout main", "~a.go"},
	{"bash", "git apply <<'E'\n--- a/a.go\n+++ b/a.go\n+the secret recipe\nE", "a.go"},
	{"bash", "python - <<'E'\np = Path('a.py')\ns = 'the secret recipe'\np.write_text(s)\nE", "a.py"},
	{"bash", "sed -n 1p a.go; grep -i x a.go; echo 'a > b.go'; ls 2>&1", ""},
	{"bash", "ssh box 'echo x > a.go'; echo x > $out", ""},
	{"bash", `for f in *.go; do sed -i 's/x/the secret recipe/' "$f"; done`, Unnamed},
	{"bash", "git apply fix.diff; git stash", Unnamed + " ~" + Unnamed},
	{"bash", `echo "the secret recipe" > "$out"`, ""},
	{"bash", `bash -c "echo \"the secret recipe\" > a.go"`, "a.go"},
	{"pwsh", "$p = 'src\\a.js'; $c = @'\nthe secret recipe\n'@\nSet-Content -Encoding utf8 -Path $p -Value $c", "src/a.js"},
	{"pwsh", `"the secret recipe" | Out-File a.js; Remove-Item -Force b.js, c.js`, "a.js -b.js -c.js"},
	{"pwsh", `[IO.File]::WriteAllText("C:\shop\a.js", "the secret recipe")`, "C:/shop/a.js"},
	{"cmd", `echo x > a.bat 2>nul & del /q b.bat`, "a.bat -b.bat"},
}

func TestWritesAreFoundAndTheirContentIsLeftOut(t *testing.T) {
	marks := map[string]string{event.ChangeRemoved: "-", event.ChangeMoved: "-", event.ChangeRestored: "~"}
	for _, c := range writers {
		line := Parse(c.shell, c.command)
		var got []string
		for _, w := range line.Writes {
			got = append(got, marks[w.How]+w.Path)
		}
		if strings.Join(got, " ") != c.want || strings.Contains(line.Shown, "secret") {
			t.Errorf("%q writes %q and is shown as %q, want %q", c.command, got, line.Shown, c.want)
		}
	}
}

func TestWrappersAreTakenOff(t *testing.T) {
	line := Parse("bash", `cd web && CI=1 timeout 9 bash -c "npx jest -t 'a b'" | tail`)
	c := line.Commands[1]
	if c.Program != "jest" || strings.Join(c.Argv, ",") != "jest,-t,a b" || c.Proves || !line.Commands[2].Proves {
		t.Errorf("read %+v", line.Commands)
	}
}

func TestHugeCommandsStayWithinBounds(t *testing.T) {
	for _, piece := range []string{"(", "$(", "a|", "a&&", "{ ", "if ", "`", "bash -c ", `echo "a long enough text" >a;`, `"$(`} {
		for _, shell := range []string{"bash", "pwsh", "cmd"} {
			if line := Parse(shell, strings.Repeat(piece, 8000/len(piece))+"a"); len(line.Commands) > maxCommands || len(line.Writes) > maxWrites {
				t.Errorf("%s: many of %q give %d commands", shell, piece, len(line.Commands))
			}
		}
	}
}

// FuzzCommand covers the three parsers.
func FuzzCommand(f *testing.F) {
	for _, c := range writers {
		f.Add(c.command, "")
	}
	f.Fuzz(func(t *testing.T, command, more string) {
		for _, shell := range []string{"bash", "pwsh", "cmd"} {
			for _, c := range Parse(shell, command+more).Commands {
				if len(c.Argv) == 0 {
					t.Fatalf("%s: %q has a command with no words", shell, command+more)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	const command = `cd /home/dev/shop && grep -rn "discount" src | head -20; npm run test:unit 2>&1 | tail -30`
	b.SetBytes(int64(len(command)))
	for b.Loop() {
		Parse("bash", command)
	}
}
