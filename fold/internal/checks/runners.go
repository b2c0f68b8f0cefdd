package checks

import (
	"clearai/fold/internal/shell"
	"clearai/ingest/event"
)

// runner is one row of what is known about the tools that check things.
type runner struct {
	// name is that of its sample in testdata/samples.txt.
	name string
	// commands are parted by commas. Each is a program, then the subcommands
	// that must come first, and the flags that must come somewhere.
	commands string
	kind     event.CheckKind
	// byName are the flags whose value selects tests by name, narrow the others
	// that select and take a value, and switches those that select and take none.
	byName, narrow, switches shell.Words
	// marks are the lines of its output that tell how it went. A task can run
	// any tool, so every output is searched for the marks of every row. Counts
	// such as "3 failed, 12 passed" need no mark.
	marks []mark
}

// mark is a line that shows a sign. Its texts are in lower case.
type mark struct {
	sign sign
	// A line has the mark if it begins with begins, or else holds holds.
	begins, holds string
	// test says that the name of a failed test follows, up to until if that is set.
	test  bool
	until string
}

// runners is searched from the top, after the rows of clearai.yaml.
var runners = []runner{
	{name: "compile-only", kind: event.CheckBuild, commands: "go test -c, cargo test --no-run"},
	{name: "syntax", kind: event.CheckSyntax, commands: "node --check, node -c, ruby -c, perl -c, php -l, bash -n, sh -n, zsh -n, py_compile, compileall, json.tool, " +
		"xmllint, jsonlint, luac, nginx -t, apachectl configtest, gcc -fsyntax-only, g++ -fsyntax-only, clang -fsyntax-only, " +
		"prettier --check, prettier -c, black --check, isort --check, isort --check-only, gofmt -l, gofumpt -l, rustfmt --check, " +
		"cargo fmt --check, ruff format --check, terraform fmt -check, clang-format --dry-run, dprint check, stylua --check"},

	{name: "go-test", kind: event.CheckTest, commands: "go test, gotestsum, ginkgo", byName: "-run --focus", narrow: "-skip", switches: "-short", marks: []mark{
		{sign: somePassed, begins: "ok  \t"}, {sign: somePassed, begins: "ok\t"}, {sign: onePassed, begins: "--- pass: "}, {sign: oneSkipped, begins: "--- skip: "},
		{sign: oneFailed, begins: "--- fail: ", test: true, until: " ("}, {sign: testsFailed, begins: "fail\t"},
		{sign: noTests, holds: "[no test files]"}, {sign: noTests, holds: "no tests to run"}, {sign: buildFailed, holds: "[build failed]"},
		{sign: noTarget, holds: ": directory not found"}, {sign: noTarget, holds: "matched no packages"}, {sign: noTarget, begins: "no go files in"}, {sign: noTarget, holds: "does not contain main module"},
	}},
	{name: "pytest", kind: event.CheckTest, commands: "pytest, py.test", byName: "-k", narrow: "-m --deselect --ignore", switches: "--lf --last-failed", marks: []mark{
		{sign: namesTest, begins: "failed ", test: true, until: " - "}, {sign: noTests, holds: "no tests ran"},
		{sign: notStarted, holds: "file or directory not found"}, {sign: notStarted, holds: "unrecognized arguments"},
	}},
	{name: "unittest", kind: event.CheckTest, commands: "unittest, nose2, nosetests, django-admin test", byName: "-k", marks: []mark{
		{sign: namesTest, begins: "fail: ", test: true, until: " ("}, {sign: testsFailed, begins: "failed (failures"}, {sign: testsFailed, begins: "failed (errors"},
	}},
	{name: "jest", kind: event.CheckTest, commands: "jest, react-scripts test", byName: "-t --testNamePattern",
		narrow: "--testPathPattern --testPathPatterns --testPathIgnorePatterns", switches: "-o --onlyChanged", marks: []mark{
			{sign: namesTest, begins: "● ", test: true}, {sign: noTests, begins: "no tests found"},
		}},
	{name: "vitest", kind: event.CheckTest, commands: "vitest, bun test", byName: "-t --testNamePattern", narrow: "--project --exclude", switches: "--changed", marks: []mark{
		{sign: namesTest, begins: "fail  ", test: true}, {sign: namesTest, begins: "(fail) ", test: true, until: " ["}, {sign: noTests, begins: "no test files found"},
	}},
	{name: "mocha", kind: event.CheckTest, commands: "mocha, playwright test, cypress run, jasmine, ava, karma start, qunit, uvu, cucumber-js, testcafe, wdio, ng test",
		byName: "-g --grep -f --fgrep", narrow: "--spec --project"},
	{name: "node-test", kind: event.CheckTest, commands: "node --test, tsx --test, tap, tape, bats, prove", byName: "--test-name-pattern", marks: []mark{
		{sign: testsFailed, begins: "not ok ", test: true}, {sign: namesTest, begins: "✖ ", test: true, until: " ("},
	}},
	{name: "cargo-test", kind: event.CheckTest, commands: "cargo test, cargo t, cargo nextest, cargo tarpaulin, cargo llvm-cov, cross test",
		narrow: "-p --package --test --bin --skip", switches: "--lib --doc", marks: []mark{
			{sign: namesTest, begins: "---- ", test: true, until: " stdout"}, {sign: namesTest, begins: "test ", test: true, until: " ... FAILED"},
			{sign: testsFailed, begins: "error: test failed"},
		}},
	{name: "rspec", kind: event.CheckTest, commands: "rspec, rails test, cucumber", byName: "-e --example -n --name", narrow: "-t --tag", marks: []mark{
		{sign: namesTest, begins: "rspec ./", test: true, until: " #"},
	}},
	{name: "phpunit", kind: event.CheckTest, commands: "phpunit, pest, paratest, behat", byName: "--filter", narrow: "--testsuite --group", marks: []mark{
		{sign: testsFailed, begins: "failures!"}, {sign: noTests, begins: "no tests executed"},
	}},
	{name: "dotnet-test", kind: event.CheckTest, commands: "dotnet test, vstest.console, nunit3-console, invoke-pester", byName: "--filter", marks: []mark{
		{sign: testsPassed, begins: "test run successful"}, {sign: testsFailed, begins: "test run failed"}, {sign: noTests, begins: "no test matches"},
		{sign: noTests, begins: "no test is available"},
	}},
	{name: "ctest", kind: event.CheckTest, commands: "ctest, meson test, bazel test, bazelisk test, buck2 test", byName: "-R", narrow: "-E -L", marks: []mark{
		{sign: testsFailed, begins: "[  failed  ]"}, {sign: noTests, begins: "no tests were found"},
	}},
	{name: "swift-test", kind: event.CheckTest, commands: "swift test, xcodebuild test", byName: "--filter", marks: []mark{
		{sign: testsPassed, begins: "** test succeeded"}, {sign: testsFailed, begins: "** test failed"},
	}},
	{name: "other-tests", kind: event.CheckTest, commands: "tox, nox, doctest, behave, hatch test, deno test, mix test, dart test, flutter test, zig build test, zig test, " +
		"stack test, cabal test, dune test, dune runtest, rebar3 eunit, gleam test, crystal spec, nimble test, forge test, hardhat test, pio test, lake test, busted, shellspec",
		byName: "--filter --name --match-test", marks: []mark{
			{sign: testsPassed, holds: "all tests passed"}, {sign: testsFailed, holds: "some tests failed"},
			{sign: testsPassed, holds: "所有测试通过"}, {sign: testsPassed, holds: "测试全部通过"}, {sign: testsPassed, holds: "所有測試通過"}, {sign: testsPassed, holds: "測試全部通過"},
		}},

	{name: "golangci-lint", kind: event.CheckLint, commands: "golangci-lint run, go vet, staticcheck, revive, golint, govulncheck", marks: []mark{
		{sign: lintPassed, begins: "0 issues"}, {sign: lintFailed, holds: " issues:"},
	}},
	{name: "eslint", kind: event.CheckLint, commands: "eslint, oxlint, tslint, stylelint, standard, xo, jshint, next lint, ng lint, deno lint, biome check, biome lint, biome ci", marks: []mark{
		{sign: lintPassed, holds: "no eslint warnings or errors"}, {sign: lintPassed, holds: ". no fixes applied"},
		{sign: notStarted, begins: "? how would you like"}, {sign: notStarted, holds: "eslint couldn't find"},
	}},
	{name: "ruff", kind: event.CheckLint, commands: "ruff check, flake8, pylint, pyflakes, pycodestyle, bandit", marks: []mark{
		{sign: lintPassed, begins: "all checks passed"},
	}},
	{name: "rubocop", kind: event.CheckLint, commands: "rubocop, standardrb, brakeman", marks: []mark{
		{sign: lintPassed, holds: "no offenses detected"}, {sign: lintFailed, holds: " offenses detected"}, {sign: lintFailed, holds: " offense detected"},
	}},
	{name: "other-linters", kind: event.CheckLint, commands: "cargo clippy, shellcheck, hadolint, phpcs, swiftlint, ktlint, detekt, clang-tidy, cppcheck, luacheck, yamllint, " +
		"actionlint, tflint, ansible-lint, invoke-scriptanalyzer, sqlfluff lint, hlint, statix check, pmd, checkstyle, mix credo, dart analyze, flutter analyze, helm lint, " +
		"pre-commit run, prek run, lefthook run, hk check", marks: []mark{{sign: lintPassed, begins: "no issues found"}}},

	{name: "tsc", kind: event.CheckTypes, commands: "tsc, tsgo, vue-tsc, svelte-check, astro check, deno check, nuxi typecheck, flow check", narrow: "-p --project", marks: []mark{
		{sign: buildFailed, holds: "error ts"},
	}},
	{name: "mypy", kind: event.CheckTypes, commands: "mypy, pyright, basedpyright, pyre, ty check, phpstan, psalm, srb tc, dialyzer, mix dialyzer, cargo check", marks: []mark{
		{sign: buildPassed, begins: "success: no issues found"},
	}},

	{name: "cargo-build", kind: event.CheckBuild, commands: "cargo build, cargo b, cross build, rustc", narrow: "-p --package --bin", marks: []mark{
		{sign: buildPassed, begins: "finished `"}, {sign: buildPassed, begins: "finished dev"}, {sign: buildPassed, begins: "finished release"},
		{sign: buildFailed, begins: "error: could not compile"}, {sign: buildFailed, begins: "error[e"},
	}},
	{name: "gcc", kind: event.CheckBuild, commands: "gcc, g++, cc, c++, clang, clang++, cl, nvcc, gfortran, javac, kotlinc, scalac, swiftc, ghc, csc, ninja, scons, cmake --build, meson compile", marks: []mark{
		{sign: buildFailed, holds: ": error:"}, {sign: buildFailed, holds: ": error c"}, {sign: buildFailed, begins: "ninja: build stopped"}, {sign: bundled, begins: "[100%] built target"},
	}},
	{name: "vite", kind: event.CheckBuild, commands: "vite build, next build, nuxt build, nuxi build, astro build, ng build, nest build, gatsby build, parcel build, " +
		"react-scripts build, vue-cli-service build, webpack, rollup, esbuild, tsup, tsdown, bun build", marks: []mark{
		{sign: bundled, begins: "✓ built in"}, {sign: bundled, begins: "built in "}, {sign: bundled, holds: "compiled successfully"},
		{sign: buildPassed, begins: "+ first load js shared by all"}, {sign: buildPassed, begins: "○  (static)"}, {sign: buildPassed, begins: "ƒ  (dynamic)"},
		{sign: buildFailed, begins: "failed to compile"}, {sign: buildFailed, begins: "error during build"}, {sign: buildFailed, begins: "> build error occurred"},
	}},
	{name: "other-builds", kind: event.CheckBuild, commands: "go build, dotnet build, dotnet publish, msbuild, swift build, xcodebuild build, zig build, mix compile, dart compile, flutter build, " +
		"deno compile, bazel build, bazelisk build, buck2 build, stack build, cabal build, dune build, rebar3 compile, gleam build, crystal build, nimble build, forge build, " +
		"hardhat compile, lake build, uv build, poetry build, hatch build, build, docker build, docker buildx build, docker compose build, docker-compose build, podman build, " +
		"terraform validate, tofu validate, sphinx-build, mkdocs build, jekyll build, pdflatex, xelatex, latexmk", marks: []mark{
		{sign: buildPassed, begins: "build succeeded"}, {sign: buildPassed, begins: "** build succeeded"}, {sign: bundled, begins: "build complete"}, {sign: bundled, begins: "successfully built"},
		{sign: buildFailed, begins: "** build failed"}, {sign: buildFailed, begins: "compilation failed"},
	}},

	{name: "programs", kind: event.CheckProbe, commands: "go run, cargo run, dotnet run, swift run, zig run, dart run, deno run, mix run, stack run, cabal run, bazel run, " +
		"gleam run, crystal run, rails runner, uvicorn, gunicorn, flask run, streamlit run, electron", marks: []mark{
		{sign: trouble, begins: "traceback (most"}, {sign: trouble, begins: "panic:"}, {sign: trouble, begins: "error:"}, {sign: trouble, begins: "fatal"},
		{sign: trouble, begins: "exception in thread"}, {sign: trouble, begins: "unhandled exception"}, {sign: trouble, begins: "curl: ("}, {sign: trouble, begins: "❌"},
		{sign: trouble, holds: "segmentation fault"}, {sign: trouble, holds: "panicked at"}, {sign: trouble, holds: "internal server error"}, {sign: trouble, holds: `"error":`},
	}},

	// The rows without a kind run tasks, whose names tell their kinds.
	{name: "npm", commands: "npm, pnpm, yarn, bun, composer, deno task, node --run", byName: taskFilters, narrow: "--filter -F --workspace", marks: []mark{
		{sign: taskFailed, begins: "elifecycle"}, {sign: taskFailed, begins: "npm error lifecycle script"}, {sign: taskFailed, begins: "npm err! code elifecycle"},
		{sign: taskFailed, begins: "error command failed with exit code"}, {sign: taskFailed, begins: `error: script "`},
		{sign: noTests, begins: "error: no test specified"}, {sign: notStarted, holds: "missing script"}, {sign: notStarted, holds: "could not read package.json"},
		{sign: notStarted, holds: "could not determine executable"}, {sign: notStarted, begins: "ok to proceed?"},
	}},
	{name: "make", commands: "make, gmake, mingw32-make, nmake, just, task, mise, moon, rake, mage, turbo, nx, lerna, invoke, poe", byName: taskFilters, narrow: "--filter", marks: []mark{
		{sign: taskFailed, begins: "make: *** ["}, {sign: taskFailed, begins: "error: recipe `"}, {sign: taskFailed, begins: "task: failed to run task"},
		{sign: taskFailed, holds: "error task failed"}, {sign: taskFailed, begins: "error  run failed"},
		{sign: notStarted, holds: "no rule to make target"}, {sign: notStarted, holds: "no makefile found"},
	}},
	{name: "maven", commands: "mvn, mvnw, gradle, gradlew, sbt, ant, lein", byName: "-Dtest --tests", narrow: "-pl", marks: []mark{
		{sign: taskPassed, begins: "build successful"}, {sign: taskPassed, begins: "[info] build success"},
		{sign: taskFailed, begins: "build failed"}, {sign: taskFailed, begins: "[info] build failure"},
		{sign: namesTest, begins: "[error] ", test: true, until: " -- Time elapsed"},
		{sign: noTests, holds: "tests are skipped."}, {sign: noTests, holds: ":test no-source"},
	}},

	// The shell's own words, for any command.
	{name: "shell", marks: []mark{
		{sign: notStarted, holds: "command not found"}, {sign: notStarted, holds: "is not recognized as"}, {sign: notStarted, begins: "sh: 1: "},
		{sign: notStarted, holds: "不是内部或外部命令"}, {sign: notStarted, holds: "无法将“"}, {sign: notStarted, holds: "running scripts is disabled"},
		{sign: notStarted, holds: "cd: "}, {sign: notStarted, holds: ":cd:"}, {sign: notStarted, holds: "can't open file"}, {sign: notStarted, holds: "executable file not found"},
		{sign: notStarted, holds: ": no module named pytest"}, {sign: notStarted, holds: "failed to spawn"}, {sign: notStarted, begins: "(c) microsoft corporation"},
		{sign: killed, begins: "command timed out"}, {sign: killed, begins: "command execution timed out"}, {sign: killed, holds: "timed out and has been killed"},
		{sign: killed, begins: "signal: killed"}, {sign: killed, holds: "heap out of memory"}, {sign: killed, holds: "keyboardinterrupt"},
		{sign: errorRecord, begins: "+ categoryinfo"}, {sign: errorRecord, begins: "+ fullyqualifiederrorid"}, {sign: errorRecord, begins: "at line:"},
		{sign: errorRecord, begins: "line |"}, {sign: errorRecord, begins: "所在位置 行"},
	}},
}

// taskFilters select tests by name when a task passes them on to its runner.
const taskFilters shell.Words = "-run -k -t -g --grep --testNamePattern --test-name-pattern"

// valued are the flags that take a value and select nothing, in any tool.
const valued shell.Words = "-C -o -c -j -p -n -f -r -s -e -W -X -I -tags -count -timeout -parallel -coverprofile -coverpkg -ldflags -bench -fuzz --config --config-file --reporter " +
	"--timeout --tb --maxfail --cov --cov-report --rootdir --junitxml --maxWorkers --workers --pool --environment --require --import --loader --format --output-format " +
	"--ext --max-warnings --features --target --profile --manifest-path --color --prefix --dir --cwd --file --project-dir --test-dir --outDir --module --lib " +
	"--configuration --verbosity -scheme -project -workspace -destination -configuration"

// inert flags make a tool describe itself, or wait, instead of checking.
const inert shell.Words = "--version -version -V --help -help -h /? --list --list-tests --listTests --listFiles -list --collect-only --co --fixtures " +
	"--markers --init --showConfig --show-config --print-config --watch --watchAll --clearCache --explain --just-print"

// notices begin the lines that an agent's tool, a package manager or a task
// runner adds to an output. A check that printed only these was silent.
var notices = []string{
	"(no output)", "(bash completed with no output)", "(no content)", "shell cwd was reset to ", "exit code ", "> ", "$ ",
	"npm notice", "npm warn", "warn ", "yarn run v", "done in ", "✨", "warning package.json", "info ", "go: downloading", "finished in ", "make: entering", "make: leaving",
	"! corepack", "╭", "│", "╰", "┌", "└", "[notice]", "installed ", "resolved ",
}
