package checks

import (
	"slices"
	"strings"
	"testing"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/shell"
)

func kinds(shellName, command string, own []producer.Check) string {
	var list []string
	for _, c := range Find(shell.Parse(shellName, command), own).checks {
		list = append(list, string(c.Kind))
	}
	return strings.Join(list, " ")
}

var commandsByKind = map[string][]string{
	"test": {
		"go test ./...", "cargo +nightly test --all", "cargo nextest run", "pytest -q tests/", "python3.12 -m pytest", "py -3 -m unittest discover",
		"uv run --with httpx pytest", "poetry run python -m pytest", ".venv/bin/pytest -x", "conda run -n lab pytest", "coverage run -m pytest",
		"npm test", "npm t", "npm run test:unit -- --run", "pnpm --filter web test", "pnpm -w test", "yarn workspace api jest", "bun test", "deno test",
		"npx --yes vitest@2 run", "npx playwright test", "node --test", "node node_modules/vitest/vitest.mjs run", "./node_modules/.bin/jest",
		"CI=1 timeout 60 env TZ=UTC npm test", "cd web && npm test", "(cd web; npm test)", `bash -lc "make -j4 test"`, "make check", "just test",
		"./gradlew :app:testDebugUnitTest", "mvn -q clean verify", "dotnet test", "swift test", "mix test", "flutter test", "bazel test //...",
		"bundle exec rspec", "bin/rails test", "vendor/bin/phpunit", "php artisan test", "python manage.py test", "ctest --output-on-failure",
		"docker compose -f ci.yml run --rm app pytest", `ssh build "cd app && go test ./..."`, "./run_tests.sh", "python test_cart.py", "zig build test",
		"mise run test:ci", "mise test", "mise exec go@1.26 -- go test .", "doppler run -c dev -- npm test", "./cart_test --fast", `Rscript -e 'devtools::test()'`,
		"nix develop -c cargo test", "out=$(go test ./...)", "for d in a b; do go test ./$d; done", "time go test .",
	},
	"build": {
		"go build ./...", "cargo test --no-run", "npm run build", "make", "cmake --build out", "gcc -o a a.c", "mvn package -DskipTests",
		"docker build .", "./build.sh", "python -m build", "terraform validate", "./gradlew clean assembleRelease", "npm run build:test",
	},
	"lint":  {"go vet ./...", "golangci-lint run", "cargo clippy", "pnpm lint", "ruff check .", "npm run lint:fix"},
	"types": {"cargo check", "npx tsc --noEmit", "pnpm tsc --noEmit", "mypy src", "npm run type-check"},
	"probe": {
		"/tmp/shop-test list", "python app.py --port 80", "node server.js", "./shop --list", "go run ./cmd/shop", "cargo run", "python -m shop.cli", "npm start",
		"curl -s http://localhost:8080/cart", `python -c "from shop import cart; print(cart.total([]))"`, "python - <<'E'\nassert 1\nE",
	},
	"syntax":    {"node --check a.js", "python -m py_compile a.py", "bash -n a.sh", "php -l a.php", "ruby -c a.rb", "prettier --check .", "gofmt -l ."},
	"lint test": {"go vet ./... && go test ./...", "make lint test"},
	// Commands that name a runner, and check nothing.
	"": {
		"mise install", "mise run fmt", "pytest --version", "python app.py --help", "grep pytest setup.cfg", `echo "go test"`, "cat test.log", "pytest --collect-only", "go test -list .", "tsc -v", "go version",
		"which pytest", "command -v pytest", "pip install pytest", "npm install -D jest", "npm ci", "npx playwright install", "ls tests", "test -f a",
		`git commit -m "npm test"`, "cat > run.sh <<'E'\nnpm test\nE", "# npm test", "make clean", "make -n test", "npm run format", "cargo fmt",
		"check() { npm test; }", "curl https://example.com/docs", "curl -x http://127.0.0.1:3128 https://example.com", "node -v", "./install.sh",
		`python -c "import json; print(json.load(open('a.json')))"`, "npm run test:watch", "rg 'cargo test'", "go test (", "man make",
	},
}

func TestKinds(t *testing.T) {
	for want, commands := range commandsByKind {
		for _, command := range commands {
			if got := kinds("bash", command, nil); got != want {
				t.Errorf("%q has the checks %q, want %q", command, got, want)
			}
		}
	}
}

var windowsCommands = []struct{ shell, command, want string }{
	{"pwsh", `Set-Location 'C:\My Shop'; npm.cmd test 2>&1 | Select-Object -Last 20`, "test"},
	{"pwsh", `& "C:\Program Files\nodejs\node.exe" --check .\a.js`, "syntax"},
	{"pwsh", `$env:CI='1'; $out = & .\.venv\Scripts\python.exe -m pytest; $out`, "test"},
	{"pwsh", "$r=dotnet `\n  test\n$r", "test"},
	{"pwsh", `try { (Invoke-WebRequest -Uri "http://127.0.0.1:3000/" -UseBasicParsing).StatusCode } catch { "down: $($_.Exception.Message)" }`, "probe"},
	{"pwsh", `foreach ($f in @('a.js', 'b.js')) { node --check $f }`, "syntax"},
	{"pwsh", `powershell -NoProfile -ExecutionPolicy Bypass -File .\scripts\smoke.ps1`, "probe"},
	{"pwsh", `cmd /c "cd web && npm run build"`, "build"},
	{"pwsh", "@'\nfrom shop import cart\n'@ | python -", "probe"},
	{"pwsh", `Invoke-Pester -Path tests`, "test"},
	{"pwsh", `Write-Host "npm test"; Select-String -Pattern 'pytest' *.md # go test`, ""},
	{"pwsh", "$s = @\"\nnpm test\n\"@\n<# pytest #>", ""},
	{"pwsh", `'.\run_tests.ps1'; @{ pytest = 1 }; function Try-It { npm test }`, ""},
	{"pwsh", `"a $(Get-Date -Format "y; pytest") b"`, ""},
	{"cmd", `cd /d C:\shop && call npm test`, "test"},
	{"cmd", `echo a ^& pytest & rem npm test`, ""},
}

func TestWindowsShells(t *testing.T) {
	for _, c := range windowsCommands {
		if got := kinds(c.shell, c.command, nil); got != c.want {
			t.Errorf("%q has the checks %q, want %q", c.command, got, c.want)
		}
	}
}

func TestTheProjectsOwnChecks(t *testing.T) {
	own := []producer.Check{{Command: "./tools/gate all", Grade: "test"}, {Command: "npm run format", Grade: "lint"}, {Command: "ci.py", Grade: "test"}}
	for command, want := range map[string]string{
		"cd x && FAST=1 timeout 9 tools/gate all -v": "test", "npm run format": "lint", "python ci.py": "test",
		"tools/gate one": "probe", "echo ./tools/gate all": "",
	} {
		if got := kinds("bash", command, own); got != want {
			t.Errorf("%q has the checks %q, want %q", command, got, want)
		}
	}
}

func TestSelections(t *testing.T) {
	for command, want := range map[string][]string{
		"go test -race -count 1 -tags=e2e ./...": {""},
		"pytest -q -n 4 --tb short tests/":       {""},
		"npx vitest run --reporter verbose":      {""},
		"mise run test:ci":                       {""},
		"npm test -- --run":                      {""},
		"mvn -q clean test":                      {""},
		"cargo test --workspace -- --nocapture":  {""},
		"go test ./kiln/...":                     {"./kiln/...", "kiln/..."},
		"go test -run '^(TestA|TestB)$' ./kiln":  {"-run ^(TestA|TestB)$ ./kiln", "TestA", "TestB"},
		"pytest tests/test_a.py::test_b":         {"tests/test_a.py::test_b", "tests/test_a.py::test_b"},
		"pytest -k 'ramp or soak'":               {"-k ramp or soak", "ramp", "soak"},
		"pytest --deselect t.py::test_b":         {"--deselect t.py::test_b"},
		"npm run test:unit":                      {"test:unit"},
		"npm test -- ramp.test.js":               {"ramp.test.js", "ramp.test.js"},
		"cargo test ramps":                       {"ramps", "ramps"},
		"mvn test -Dtest=RampTest":               {"-Dtest RampTest", "RampTest"},
	} {
		run := Named(command, nil)[0]
		if got := append([]string{run.Selection}, run.Selects...); !slices.Equal(got, want) {
			t.Errorf("%q selects %q, want %q", command, got, want)
		}
	}
}

func TestRunsOfACommand(t *testing.T) {
	isRun := RunsOf("uv run pytest tests/a.py")
	for check, want := range map[string]bool{"pytest -q tests/a.py": true, "pytest tests/a.py -k b": false, "pytest": false} {
		if isRun(check) != want {
			t.Errorf("%q is a run of it: %t", check, !want)
		}
	}
}
