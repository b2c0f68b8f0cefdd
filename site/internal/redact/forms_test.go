package redact

import (
	"slices"
	"strings"
	"testing"
)

// madeUp are passwords of several styles, which a form has in place of {}.
var madeUp = []string{"Wk" + "41Tn83QsLr6d", "maple" + "42lantern", "Tr0ub" + "4dor!x9"}

// forms are ways in which a password is written down.
var forms = []string{
	// Sentences.
	"密钥：{}", "令牌：{}", "密碼：{}", "密码改成{}", "数据库的密码已经改为 {}，请重试", "账号 admin 密码 {}", "用{}作为密码", "token是{}",
	"The admin password was {}", "the password for staging is {}.", "log in with user admin and password {}", "here is my api key {}",
	"my token's {}", "the password’s {}",
	"I changed the password to `{}` yesterday", "use {} as the password", "{} is the root password", "[sudo] password for ana: {}",
	"the login is admin / {}", "creds: admin:{}", "pw: {}",
	// Settings.
	"REDIS_AUTH={}", "ADMIN_PW={}", "DB_PASSWORD=Summer.{} ./run", "machine h login ana password {}", "client-key-data: {}x7Rt4Ny1B", "requirepass {}",
	"password: ${DB_PASSWORD:{}}", "password: ${db.password:{}}", "ENV DB_PASSWORD {}", "password: |\n  {}\n", "keytool -storepass {} -list",
	"aws configure set aws_secret_access_key {}", "| DB_PASSWORD | {} |",
	// Connection strings.
	`dsn: "root:{}@tcp(db:3306)/shop"`, "app:{}@db:5432/shop", "jdbc:oracle:thin:app/{}@db:1521/x",
	// SQL.
	`psql -c "CREATE USER a WITH PASSWORD '{}'"`, "ALTER USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '{}';", "SET PASSWORD = PASSWORD('{}');",
	"CREATE LOGIN a WITH PASSWORD = N'{}'", "INSERT INTO users (name, password) VALUES ('ana', 'x'), ('bo', '{}');",
	// Code.
	"define('DB_PASSWORD', '{}');", "os.getenv('DB_PASSWORD', '{}')", `process.env.DB_PASSWORD || "{}"`, `os.environ.get("DB_PASSWORD") or "{}"`,
	`ENV.fetch("DB_PASSWORD") { "{}" }`, `env::var("DB_PASSWORD").unwrap_or("{}")`, `ds.setPassword("{}");`, `if password == "{}":`, `#define WIFI_PASSWORD "{}"`,
	`jwtSecret = []byte("{}")`, `smtp.login("ana", "{}")`, `requests.get(u, auth=("ana", "{}"))`, `page.fill("#password", "{}")`,
	// Pairs and tables.
	"- name: DB_PASSWORD\n  value: {}", "    7→- name: DB_PASSWORD\n    8→  value: \"{}\"", `{"name": "DB_PASSWORD", "value": "{}"}`,
	`<add key="Password" value="{}"/>`, "<name>password</name><value>{}</value>", `<property name="password">{}</property>`,
	"ParameterKey=DBPassword,ParameterValue={}", "variable \"db_password\" {\n  type = string\n  default = \"{}\"\n}",
	"kind: Secret\nstringData:\n  main: {}\n", "user,password\nana,x\nbo,{}\n", "| user | password |\n|---|---|\n| ana | {} |",
	"user,token,password\n" + strings.Repeat("ana,x,y\n", 100) + "bo,x,{}\n",
	// Near a name, however they are tied.
	"Password:\n{}", "the password, which Bo gave me, is {}", "passphrase of the backup -> {}", `expect assword:; send "{}\r"`, "password = '''{}'''",
	`add_argument("--password", type=str, default="{}")`, `const DB_PASSWORD: &'static str = "{}";`, "<key>Password</key>\n<string>{}</string>",
	"     2→password: >-\n     3→  {}", "getByLabel('Password').fill('{}')", "DB_PASSWORD ?= {}", "sign in with ana@example.com / {}", "数据库 root/{} 连不上",
}

// expectRemoved checks a form as text, as a command, and inside the JSON of a record.
func expectRemoved(t *testing.T, form string, values []string) {
	t.Helper()
	for _, value := range values {
		g := newGate(t)
		text := strings.Replace(form, "{}", value, 1)
		for _, got := range []string{g.Text(text), g.maybeJSON(text), g.member("command", text), g.maybeJSON(quote(text))} {
			if strings.Contains(got, value[2:9]) || g.maybeJSON(got) != got {
				t.Errorf("%q became %q and then %q", text, got, g.maybeJSON(got))
				return
			}
		}
	}
}

func TestFormsAreRecognised(t *testing.T) {
	for _, form := range forms {
		expectRemoved(t, form, madeUp)
	}
}

func TestEachCommandIsKnownByItsSample(t *testing.T) {
	for _, c := range passwordCommands {
		for _, value := range madeUp {
			text := strings.Replace(c.sample, "{}", value, 1)
			if got, want := newGate(t).Text(text), strings.Replace(c.sample, "{}", mark+"PASSWORD", 1); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestTextNearTellingWordsSurvives(t *testing.T) {
	for _, text := range []string{
		"mkdir -p build/out2", "the password field is required", "docker run -p 8080:80 web", "ssh -p 2222 web", "mysql -u root -p shop",
		"the password is hashed with argon2id", "the password must be 12-character or longer", "see the password check in auth2.go:41",
		"--- PASS: TestHTTP2Server1Go2Away (0.00s)", "ok  \tshop/internal/password\t0.012s", "✓ rejects a wrong password 1204ms",
		"the token expires in 3600 seconds", "docker login -p flag is insecure", "go test -run TestLogin -p 1 ./...", "密码不能为空", "密码长度为8位",
		"func login(password string, n int64)", "password := r.FormValue(\"password2\")", "echo ${TOKEN:0:4}", "git log -p main", "zip -r a.zip a",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:", "image:tag@sha256:" + hex32, "npm:react@18.2.0/x", "cacheKey = user123abc", "LED_PIN=1234",
		"msg_01" + mixed36[:19] + "PWD model-4-20260101",
		"pytest -k test_password_v2 -p no:cacheprovider", "about ~5 minutes, import '~styles/a'", "-rw-r--r-- 1 root root 12 Jan 1 a",
	} {
		g := newGate(t)
		if got := g.Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAccountNamesOutsideHomePaths(t *testing.T) {
	for owner, forms := range map[string][]string{
		"":          {"drwxr-xr-x@ 3 {} staff 96 Jan 1 a", "{}@box:~/shop$ ls", "[{}@box shop]$ ls", "{}@box shop % ls", "cd ~{}", "cat ~{}/a", "/home/{}/a is ~{}."},
		"bo":        {"{}\n", "uid=1000({}) gid=1000({})", "{}   4121  0.0 node", "USER={}", "ssh {}@web", "chown {}:{} a"},
		"wrenfield": {"I am {} here"},
	} {
		for _, form := range forms {
			g := newGate(t)
			g.owner = owner
			name := owner
			if name == "" {
				name = "ana"
			}
			if got, want := g.Text(strings.ReplaceAll(form, "{}", name)), strings.ReplaceAll(form, "{}", "user"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	for owner, text := range map[string]string{"go": "go test ./...", "workspace": "npm test -w workspace", "wrenfield": "ok example.org/wrenfield/shop"} {
		g := newGate(t)
		if g.owner = owner; g.Text(text) != text {
			t.Errorf("for the account %s, %q became %q", owner, text, g.Text(text))
		}
	}
}

func TestKnownValuesGoWhereverTheyOccur(t *testing.T) {
	first := newGate(t)
	first.Text("A_PASSWORD='" + madeUp[2] + "' B_PASSWORD=postgres C_PASSWORD=te5t D_PASSWORD=20240131 E_PASSWORD=xkqzvbwt")
	first.Learn("     1→UPSTREAM=otter77river\n     2→DB_HOST=postgres15\n     3→MODEL=gpt-4o-mini\nh:5432:shop:app:" + madeUp[1] + "\n")
	if len(first.Learned()) == 0 {
		t.Fatal("nothing was learned")
	}
	g := first.rules.Knowing(first.Learned()).NewGate()
	for _, text := range []string{"dump_" + madeUp[2] + ".sql", "?p=Tr0ub4dor%21x9", "./login 20240131", "xkqzvbwt", "otter77river", madeUp[1]} {
		if got := g.Text(text); !strings.Contains(got, mark) {
			t.Errorf("%q stayed", got)
		}
	}
	if text := "postgres te5t a20240131f postgres15 gpt-4o-mini"; g.Text(text) != text {
		t.Errorf("%q became %q", text, g.Text(text))
	}
	if g.Text("A_PASSWORD='" + madeUp[2] + "'"); g.ID("otter77river") != "otter77river" {
		t.Error("a known value changed an id")
	}
	if both := Union(first.Learned(), g.Learned()); !slices.Equal(both, first.Learned()) {
		t.Errorf("the union has %d values, want %d", len(both), len(first.Learned()))
	}
}
