package redact

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"strings"
	"testing"
)

// The samples are put together from pieces, so that no scanner takes this file
// for a leak.
const (
	hex32    = "3f9a1c07be5d48e2a6c1f0d97b3e8a54"
	mixed36  = "Zq8Lm2Xv7Rt4Ny1Bk6Wc3Hd9Jf5Gs0PaUe2T"
	deepSeek = "sk-" + hex32
	webToken = "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0In0." + mixed36
	keyLine  = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + "BKcwggSjAgEAAoIBAQC7Zq8Lm2Xv7Rt4"
	keyBegin = "-----BEGIN RSA " + "PRIVATE KEY-----"
	keyEnd   = "-----END RSA " + "PRIVATE KEY-----"
)

// removed pairs a text with what is left of it.
var removed = [][2]string{
	{"use " + deepSeek + ".", "use REDACTED_API_KEY."},
	{"密钥是" + deepSeek + "，谢谢", "密钥是REDACTED_API_KEY，谢谢"},
	{"key" + deepSeek + "z", "keyREDACTED_API_KEY"},
	{strings.Repeat("a", 30) + deepSeek, strings.Repeat("a", 30) + "REDACTED_API_KEY"},
	{"s/ana~0040example.com/s", "s/REDACTED_EMAIL/s"},
	{"sk-ant-api03-" + mixed36 + "_x-AA", "REDACTED_API_KEY"},
	{"ghp_" + mixed36, "REDACTED_API_KEY"},
	{"github_pat_11ABCDEFG0_" + mixed36, "REDACTED_API_KEY"},
	{"id AKIA" + "IOSFODNN7EXAMPLE,", "id REDACTED_API_KEY,"},
	{"AIza" + mixed36[:35], "REDACTED_API_KEY"},
	{"xoxb-" + "1234567890-" + mixed36, "REDACTED_API_KEY"},
	{"/bot1234567890:AA" + mixed36[:33] + "/send", "/botREDACTED_API_KEY/send"},
	{"x ${API_KEY:-" + hex32 + "}y", "x ${API_KEY:-REDACTED_SECRET}y"},
	{"sk_live_" + mixed36, "REDACTED_API_KEY"},
	{"https://hooks.slack.com/services/" + "T0001/B0002/" + mixed36, "https://hooks.slack.com/services/REDACTED_API_KEY"},
	{`line\n` + deepSeek, `line\nREDACTED_API_KEY`},
	{"\x1b[32m" + deepSeek + "\x1b[0m", "\x1b[32mREDACTED_API_KEY\x1b[0m"},
	{"k%3D" + deepSeek, "k%3DREDACTED_API_KEY"},
	{"t " + webToken + ".", "t REDACTED_JWT."},
	{"<!-- " + base64.StdEncoding.EncodeToString([]byte(`{"note":"`+deepSeek+`"}`)) + " -->", "<!-- REDACTED_ENCODED -->"},

	{"a\n" + keyBegin + "\n" + keyLine + "\nAb==\n" + keyEnd + "\nb", "a\nREDACTED_PRIVATE_KEY\nb"},
	{keyBegin + "\n" + keyLine + "\n[cut]", keyBegin + "\nREDACTED_PRIVATE_KEY\n[cut]"},
	{keyLine + "\n" + keyEnd, "REDACTED_PRIVATE_KEY\n" + keyEnd},
	{"1→" + keyBegin + "\n2→" + keyLine + "\n3→Zq8Lm2==\n4→" + keyEnd, "1→" + keyBegin + "\n2→REDACTED_PRIVATE_KEY\n3→REDACTED_PRIVATE_KEY\n4→" + keyEnd},

	{"Ana <ana.b+x@mail.example.com>.", "Ana <REDACTED_EMAIL>."},
	{`to\nana@163.com`, `to\nREDACTED_EMAIL`},
	{"邮箱ana@example.org。", "邮箱REDACTED_EMAIL。"},
	{"?u=ana%40example.com&x=1", "?u=REDACTED_EMAIL&x=1"},
	{"postgres://app:s3cr!t@db.example.com/x", "postgres://app:REDACTED_PASSWORD@db.example.com/x"},
	{"redis://:p@ss@localhost:6379", "redis://:REDACTED_PASSWORD@localhost:6379"},
	{"https://" + hex32 + "@example.com/r.git", "https://REDACTED_PASSWORD@example.com/r.git"},

	{`curl -H "Authorization: Bearer abc.def-123" x`, `curl -H "Authorization: Bearer REDACTED_CREDENTIAL" x`},
	{`{"authorization": "Basic YW5hOnB3"}`, `{"authorization": "Basic REDACTED_CREDENTIAL"}`},
	{"Authorization: " + hex32, "Authorization: REDACTED_CREDENTIAL"},
	{"with bearer " + mixed36, "with bearer REDACTED_CREDENTIAL"},
	{"Cookie: lang=en; sid=" + hex32, "Cookie: lang=en; sid=REDACTED_CREDENTIAL"},
	{"X-Api-Key: " + hex32, "X-Api-Key: REDACTED_SECRET"},
	{"curl -u ana:hunter2 x", "curl -u ana:REDACTED_PASSWORD x"},
	{"sshpass -p 'hunter2' ssh x", "sshpass -p 'REDACTED_PASSWORD' ssh x"},
	{"mysql -u root -phunter2 shop", "mysql -u root -pREDACTED_PASSWORD shop"},

	{"PGPASSWORD=hunter psql && go test", "PGPASSWORD=REDACTED_PASSWORD psql && go test"},
	{"DB_PASS=a1b2&c(d\nX=1", "DB_PASS=REDACTED_PASSWORD\nX=1"},
	{"AWS_SECRET_ACCESS_KEY=/Jal+" + mixed36, "AWS_SECRET_ACCESS_KEY=REDACTED_SECRET"},
	{"API_KEY_PROD=" + hex32, "API_KEY_PROD=REDACTED_SECRET"},
	{"API_KEY_BILLING=" + hex32, "API_KEY_BILLING=REDACTED_SECRET"},
	{"**API Key**: `" + hex32 + "`", "**API Key**: `REDACTED_SECRET`"},
	{`get("Bot_Token", "` + mixed36 + `")`, `get("Bot_Token", "REDACTED_SECRET")`},
	{"用 " + hex32 + "." + mixed36[:16], "用 REDACTED_API_KEY"},
	{"MAPS_KEY=" + hex32, "MAPS_KEY=REDACTED_SECRET"},
	{`$env:API_TOKEN = "plain-words-here"; npm test`, `$env:API_TOKEN = "REDACTED_SECRET"; npm test`},
	{"  password: postgres\n", "  password: REDACTED_PASSWORD\n"},
	{"password = hunter2", "password = REDACTED_PASSWORD"},
	{`passphrase: "correct horse battery"`, `passphrase: "REDACTED_PASSWORD"`},
	{`{"password":"a\"b\\","n":1}`, `{"password":"REDACTED_PASSWORD","n":1}`},
	{`const apiKey: string = 'abc123xyz';`, `const apiKey: string = 'REDACTED_SECRET';`},
	{`os.getenv("API_KEY", "` + hex32 + `")`, `os.getenv("API_KEY", "REDACTED_SECRET")`},
	{"login --token " + hex32 + " --yes", "login --token REDACTED_SECRET --yes"},
	{"/v1?key=" + hex32 + "&q=1", "/v1?key=REDACTED_SECRET&q=1"},
	{"<password>hunter2</password>", "<password>REDACTED_PASSWORD</password>"},
	{"Server=x;Pwd=hunter2;Db=y", "Server=x;Pwd=REDACTED_PASSWORD;Db=y"},
	{"**Password:** `hunter2`", "**Password:** `REDACTED_PASSWORD`"},
	{"the password is hunter2.", "the password is REDACTED_PASSWORD."},
	{"密码：abc12345，请登录", "密码：REDACTED_PASSWORD，请登录"},

	{"cd /home/ana/shop", "cd /home/user/shop"},
	{"in /Users/ana.b.", "in /Users/user."},
	{"在/home/ana目录下", "在/home/user目录下"},
	{`C:\Users\nancy\x`, `C:\Users\user\x`},
	{`c:/users/张三/x`, `c:/users/user/x`},
	{`see C:\Users\Ana Maria\x`, `see C:\Users\user\x`},
	{`copy C:\Users\ana dst\x`, `copy C:\Users\user dst\x`},
	{`C:\Users\ANAMAR~1\AppData`, `C:\Users\user\AppData`},
	{`"C:\\Users\\\u5f20\u4e09\\x"`, `"C:\\Users\\user\\x"`},
	{`\/home\/ana\/x`, `\/home\/user\/x`},
	{"/mnt/c/Users/ana/x /c/Users/ana", "/mnt/c/Users/user/x /c/Users/user"},
	{`\\wsl$\Ubuntu\home\ana\x`, `\\wsl$\Ubuntu\home\user\x`},
	{"file:///home/ana/x file:///C:/Users/Ana%20M/x", "file:///home/user/x file:///C:/Users/user/x"},
	{"${D:-/home/ana/x} ../../../home/ana", "${D:-/home/user/x} ../../../home/user"},
	{"p=%2Fhome%2Fana%2Fx", "p=%2Fhome%2Fuser%2Fx"},
	{"PATH=/bin:/home/ana/bin cc -I/home/ana/inc", "PATH=/bin:/home/user/bin cc -I/home/user/inc"},
	{"sessions/--home-ana-shop--/s", "sessions/--home-user-shop--/s"},
	{"--C-Users-ana-x--", "--C-Users-user-x--"},
	{"--C-Users-~5F20~4E09-x--", "--C-Users-user-x--"},
	{"projects/-Users-ana-repo/a C--Users-ana-x -mnt-c-Users-ana", "projects/-Users-user-repo/a C--Users-user-x -mnt-c-Users-user"},
}

var kept = []string{
	"`/home/us…", "DB_PASSWORD=REDAC…", "DB_PASSWORD=REDACTED_PA…", "Authorization: Bearer REDACTED_CRE…",
	"commit 9fceb02d0ae598e95dc970b74767f19372d61af8", "550e8400-e29b-41d4-a716-446655440000",
	"sha256:" + hex32 + hex32, `{"key":"claim-3f9a1c07be5d","cacheKey":"` + hex32 + `"}`, "task-" + hex32,
	"token = next()", "password: string", "password: string;", "maxTokens: 100", "MAX_TOKEN=4096", `"input_tokens": 123456789012`,
	"git@github.com:a/b.git", "pkg@1.2.3", "@scope/pkg@latest", "icon@2x.png", "golang.org/x/net@v0.1.0.zip", `\n@app.post("/")`, "+@pytest.mark.skip",
	`"jsonwebtoken": "^9.0.2"`, "${API_KEY:?API_KEY is required}", "Password: `reset(request)`", "token: `web/src/theme.css`", "sk-ecdsa-sha2-nistp256",
	"API_KEY_ID=" + hex32, "app." + hex32 + ".chunk.js and more", `["password", "new_password2"]`, "primary key: " + hex32,
	"token = cfg.token", "apiKey: process.env.API_KEY,", "f(password=password)", "password: newPassword", "secret: Uint8Array",
	"TOKEN=$(cat f)", `TOKEN="$GH_TOKEN"`, "token: ${{ secrets.GITHUB_TOKEN }}", "API_KEY=<your key>", "API_KEY=your_key_here", "PASSWORD=****",
	`ACCESS_TOKEN = "access_token"`, `"apiKey": "DEEPSEEK_API_KEY"`, `"password": "Enter your password"`, `password: "密码"`, "PWD=/srv/app",
	`echo "password=" && go test "./..."`, `"token="+value+"&page=2"`, "if token == other", "Token::Identifier", "the password is required",
	"--- PASS: TestLogin2 (0.00s)", "id-token: write", "proxy_pass http://app:3000;", "API_KEY=\nNEXT=value123",
	`"authorization":"progress"`, "Authorization: Bearer $TOKEN", "a bearer token", "Authorization: `Bearer ${token}`",
	"http://localhost:5173/@vite/client", "https://app:${PASS}@db/x", "docker run -u 1000:1000 x",
	"src/home/index.ts", `from "../home/Banner"`, "https://example.com/home/about", "/api/users/42", "/home/index.html", "/home/$USER/x", `C:\Users\Public\x`,
	"--home-dir /srv", "my-home-page", "list-users-by-id", "sk-fading-circle-before-load", "ASIA_PACIFIC", "npm_config_registry",
	`s.startswith("` + keyBegin + `") and s.endswith("` + keyEnd + `")`, base64.StdEncoding.EncodeToString([]byte(`{"a":"nothing here"}`)),
}

func newGate(tb testing.TB) *Gate {
	tb.Helper()
	r, err := Compile(nil, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return r.NewGate()
}

func quote(s string) string { return string(appendQuoted(nil, s)) }

func TestSecretsAreRemoved(t *testing.T) {
	g := newGate(t)
	for _, c := range removed {
		if got := g.Text(c[0]); got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
		if again := g.Text(c[1]); again != c[1] {
			t.Errorf("a second pass turned %q into %q", c[1], again)
		}
	}
}

func TestSecretsAreRemovedFromEscapedJSON(t *testing.T) {
	g := newGate(t)
	for _, c := range removed {
		text, want := "x\n"+c[0], "x\n"+c[1]
		for depth := 1; depth <= 2; depth++ {
			text, want = quote(text+"\n"), quote(want+"\n")
			if got := g.Text(text); got != want {
				t.Errorf("escaped %d times:\n got %s\nwant %s", depth, got, want)
			}
			if got := string(g.raw(json.RawMessage(text))); got != want {
				t.Errorf("as a record, escaped %d times:\n got %s\nwant %s", depth, got, want)
			}
		}
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	g := newGate(t)
	for _, s := range kept {
		for _, text := range []string{s, quote(s)} {
			if got := g.Text(text); got != text {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestEveryProviderIsRecognised(t *testing.T) {
	g := newGate(t)
	for _, p := range providers {
		body := strings.Repeat("1A2B3C4D", 32)[:p.length]
		if got := g.Text("x " + p.prefix + body + " y"); !strings.HasSuffix(got, "REDACTED_API_KEY y") {
			t.Errorf("%s: %s", p.prefix, got)
		}
	}
}

// A key is known by what follows its first line, however often that line occurs.
func TestRepeatedKeyLabelsSurvive(t *testing.T) {
	if s := strings.Repeat("-BEGIN PRIVATE KEY-a ", 20_000); newGate(t).Text(s) != s {
		t.Error("labels with no key were changed")
	}
}

func TestCounts(t *testing.T) {
	g := newGate(t)
	g.Text(g.Text("API_KEY=" + deepSeek + " a@example.com b@example.com /home/ana\n" + keyBegin + "\n" + keyLine + "\n" + keyLine))
	if want := map[string]int{"api-key": 1, "email": 2, "account-name": 1, "private-key": 1}; !maps.Equal(g.Counts, want) {
		t.Errorf("counts = %v, want %v", g.Counts, want)
	}
}

func TestProjectPatterns(t *testing.T) {
	r, err := Compile([]string{`ACME-\d+`, `pin (?P<secret>\S+)`, `[A-Z]{8}`}, []string{`.*@shop\.example`, `ACME-1`})
	if err != nil {
		t.Fatal(err)
	}
	got := r.NewGate().Text("ACME-1 ACME-12 pin 0000 help@shop.example ana@home.example")
	if want := "ACME-1 REDACTED_CUSTOM pin REDACTED_CUSTOM help@shop.example REDACTED_EMAIL"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, bad := range []string{`(`, `a*`} {
		if _, err := Compile([]string{bad}, nil); err == nil || !strings.Contains(err.Error(), bad) {
			t.Errorf("pattern %q: error %v does not name it", bad, err)
		}
	}
}

func FuzzGate(f *testing.F) {
	for _, c := range removed {
		f.Add(c[0])
	}
	for _, s := range kept {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		g := newGate(t)
		once := g.Text(s)
		if twice := g.Text(once); twice != once {
			t.Errorf("%q became %q and then %q", s, once, twice)
		}
		if strings.HasSuffix(g.Text(s+"\n"+deepSeek), deepSeek) {
			t.Errorf("a key after %q was missed", s)
		}
		for _, data := range []string{s, quote(s), `{"token":` + quote(s) + `}`} {
			clean := g.maybeJSON(data)
			if json.Valid([]byte(data)) && oneOf(data, 0, `{["`) && (!json.Valid([]byte(clean)) || g.maybeJSON(clean) != clean) {
				t.Errorf("%s became %s and then %s", data, clean, g.maybeJSON(clean))
			}
		}
	})
}
