package redact

import (
	"slices"
	"strings"
)

// passwordCommand is a way in which a program is given a password. Options with
// a telling name, such as --password and -storepass, need no row.
type passwordCommand struct {
	// program is its name, or the start of it, and then the words that must follow.
	program string
	// flags take the password as their value. A flag that ends in * has it joined on.
	flags string
	// after, when set, is the sign between a user's name and the password.
	after string
	// last says that the password is the last of at least so many operands.
	last int
	// piped says that the password comes from echo or a here-string.
	piped bool
	// sample has {} in place of the password.
	sample string
}

var passwordCommands = []passwordCommand{
	// The web.
	{program: "curl", flags: "-u -U --user --proxy-user", after: ":", sample: "curl -fsSu ana:{} https://example.org"},
	{program: "http", flags: "-a --auth", after: ":", sample: "http -a ana:{} example.org"},
	{program: "lftp", flags: "-u", after: ",", sample: "lftp -u ana,{} example.org"},
	{program: "base64", piped: true, after: ":", sample: "echo -n 'ana:{}' | base64"},
	{program: "htpasswd", last: 2, sample: "htpasswd -bc users ana {}"},

	// Databases and queues.
	{program: "mysql", flags: "-p*", sample: "mysqldump -u root -p{} shop"},
	{program: "mysqladmin password", last: 2, sample: "mysqladmin password {}"},
	{program: "mariadb", flags: "-p*", sample: "mariadb -uroot -p{}"},
	{program: "mongo", flags: "-p", sample: "mongosh -u ana -p {} shop"},
	{program: "redis-cli", flags: "-a --pass AUTH auth", sample: "redis-cli -h db -a {} ping"},
	{program: "valkey-cli", flags: "-a --pass AUTH auth", sample: "valkey-cli AUTH {}"},
	{program: "sqlcmd", flags: "-P -P*", sample: "sqlcmd -S db -U sa -P {}"},
	{program: "bcp", flags: "-P -P*", sample: "bcp shop.orders out o.dat -U sa -P{}"},
	{program: "sqlplus", last: 1, after: "/", sample: "sqlplus -s ana/{}@orcl"},
	{program: "cqlsh", flags: "-p", sample: "cqlsh -u ana -p {}"},
	{program: "cypher-shell", flags: "-p", sample: "cypher-shell -u neo4j -p {}"},
	{program: "influx", flags: "-p -t", sample: "influx setup -u ana -p {}"},
	{program: "etcdctl", flags: "--user", after: ":", sample: "etcdctl --user root:{} get a"},
	{program: "rabbitmqctl add_user", last: 3, sample: "rabbitmqctl add_user ana {}"},
	{program: "rabbitmqctl change_password", last: 3, sample: "rabbitmqctl change_password ana {}"},
	{program: "mosquitto_", flags: "-P", sample: "mosquitto_pub -u ana -P {} -t a"},       //nolint:misspell // the program's name
	{program: "mosquitto_passwd -b", last: 3, sample: "mosquitto_passwd -b users ana {}"}, //nolint:misspell // the program's name
	{program: "ldap", flags: "-w", sample: "ldapsearch -x -D cn=admin -w {}"},

	// Registries and clouds.
	{program: "login", flags: "-p", sample: "docker login -u ana -p {} registry.example.org"},
	{program: "login --password-stdin", piped: true, sample: "echo {} | podman login -u ana --password-stdin"},
	{program: "auth login --with-token", piped: true, sample: "gh auth login --with-token <<< {}"},
	{program: "secret set", flags: "-b --body --value", piped: true, sample: "gh secret set DEPLOY --body {}"},
	{program: "secret put", piped: true, sample: "echo {} | npx wrangler secret put DEPLOY"},
	{program: "vercel env add", piped: true, sample: "vercel env add DB production <<< {}"},
	{program: "user-secrets set", last: 3, sample: "dotnet user-secrets set Db:Main {}"},
	{program: "secret create", piped: true, sample: "printf %s {} | docker secret create db -"},
	{program: "secrets create", piped: true, sample: "echo -n {} | gcloud secrets create db --data-file=-"},
	{program: "secrets versions add", piped: true, sample: "echo -n {} | gcloud secrets versions add db --data-file=-"},
	{program: "secretsmanager", flags: "--secret-string", sample: "aws secretsmanager create-secret --name db --secret-string {}"},
	{program: "put-parameter SecureString", flags: "--value", sample: "aws ssm put-parameter --name db --value {} --type SecureString"},
	{program: "secret generic", flags: "--from-literal", after: "=", sample: "kubectl create secret generic db --from-literal=main={}"},
	{program: "vault login", last: 2, sample: "vault login {}"},
	{program: "vault kv put", last: 4, after: "=", sample: "vault kv put secret/db main={}"},
	{program: "vault operator unseal", last: 3, sample: "vault operator unseal {}"},
	{program: "twine", flags: "-p", sample: "twine upload -u ana -p {} dist/*"},
	{program: "cargo login", last: 2, sample: "cargo login {}"},
	{program: "nuget", flags: "-k -p", sample: "dotnet nuget push a.nupkg -k {}"},
	{program: "alias set", last: 5, sample: "mc alias set store http://localhost:9000 admin {}"},
	{program: "ossutil", flags: "-k", sample: "ossutil config -i id -k {}"},

	// Machines and networks.
	{program: "sshpass", flags: "-p -p*", sample: "sshpass -p {} ssh -p 2222 host"},
	{program: "sudo -S", piped: true, sample: "echo '{}' | sudo -S apt update"},
	{program: "chpasswd", piped: true, after: ":", sample: `echo "ana:{}" | sudo chpasswd`},
	{program: "passwd --stdin", piped: true, sample: "echo {} | passwd --stdin ana"},
	{program: "smbpasswd", piped: true, sample: `smbpasswd -s -a ana <<< $'{}\n'`},
	{program: "useradd", flags: "-p", sample: "useradd -m -p {} ana"},
	{program: "net user", last: 3, sample: "net user ana {} /add"},
	{program: "smbclient", flags: "-U --user", after: "%", sample: "smbclient //nas/a -U ana%{}"},
	{program: "ipmitool", flags: "-P", sample: "ipmitool -H bmc -U ana -P {} power on"},
	{program: "xfreerdp", flags: "/p:*", sample: "xfreerdp /u:ana /p:{} /v:host"},
	{program: "snmp", flags: "-c -A -X", sample: "snmpwalk -v2c -c {} switch"},
	{program: "wpa_passphrase", last: 2, sample: "wpa_passphrase office {}"},
	{program: "security", flags: "-w -P", sample: "security add-generic-password -a ana -s db -w {}"},
	{program: "unlock-keychain", flags: "-p", sample: "security unlock-keychain -p {} build.keychain"},
	{program: "convertto-securestring", last: 1, sample: "ConvertTo-SecureString '{}' -AsPlainText -Force"},

	// Encrypted files.
	{program: "openssl", flags: "-pass -passin -passout -password", after: ":", sample: "openssl pkcs12 -export -passout pass:{}"},
	{program: "openssl", flags: "-k -K -hmac", sample: "openssl enc -aes-256-cbc -k {} -in a"},
	{program: "openssl passwd", last: 2, sample: "openssl passwd -6 {}"},
	{program: "ssh-keygen", flags: "-N -P", sample: "ssh-keygen -t ed25519 -N {} -f deploy"},
	{program: "gpg --passphrase-fd", piped: true, sample: "echo {} | gpg --batch --passphrase-fd 0 -d a.gpg"},
	{program: "zip", flags: "-P", sample: "zip -r -P {} a.zip a"},
	{program: "unzip", flags: "-P", sample: "unzip -P {} a.zip"},
	{program: "7z ", flags: "-p*", sample: "7z a -p{} a.7z a"},
	{program: "unrar", flags: "-p*", sample: "unrar x -p{} a.rar"},
}

// commandTriggers returns a trigger for each row. A name that other words
// follow is whole; one that stands alone may go on, as mysql does in mysqldump.
func commandTriggers() (list []trigger) {
	for _, c := range passwordCommands {
		name, rest, isWhole := strings.Cut(c.program, " ")
		if isWhole {
			name += " "
		}
		required, flags := strings.Fields(rest), strings.Fields(c.flags)
		list = append(list, trigger{name, func(sc *scanner, at int) { sc.passwordCommand(c, required, flags, at) }})
	}
	return list
}

// span is a stretch of the scanned text.
type span struct{ start, end int }

// maxArguments bounds the words of a command that are looked at.
const maxArguments = 40

// arguments appends the words of a command from i on, inside their quotes, and
// returns where the command ends.
func arguments(list []span, s string, i int) ([]span, int) {
	for len(list) < maxArguments {
		next := skipShort(s, i, blank)
		if n := backslashes(s, next); n > 0 && oneOf(s, next+n, "\n") {
			i = next + n + 1 // the line goes on
			continue
		}
		if next == i && !oneOf(s, i-1, "\n") {
			break
		}
		end := argumentEnd(s, next)
		if end == next {
			return list, next
		}
		list = append(list, span{next, end})
		i = end
	}
	return list, i
}

// argumentEnd returns the end of the word at i, which may have quoted parts.
func argumentEnd(s string, i int) int {
	for limit := i + maxRun; i < limit; {
		_, end, quoted := quotedAt(s, i)
		switch {
		case quoted && !oneOf(s, i, "`"):
			i = end + backslashes(s, i) + 1
		case is(s, i, bare) || oneOf(s, i, ",{}[]"):
			i++
		default:
			return i
		}
	}
	return i
}

// inside returns the stretch without the quotes around it.
func (a span) inside(s string) span {
	if strings.HasPrefix(a.of(s), "$'") {
		a.start++
	}
	if start, end, quoted := quotedAt(s, a.start); quoted {
		return span{start, end}
	}
	return a
}

func (sc *scanner) passwordCommand(c passwordCommand, required, flags []string, at int) {
	s := sc.s
	nameEnd := skipShort(s, at, urlSafe|dot)
	if !oneOf(s, nameEnd, " ") && !c.piped || !startsWord(s, at) || is(s, at-1, underscore|hyphen|dot) {
		return
	}
	var room [maxArguments]span
	words, end := arguments(room[:0], s, nameEnd)
	for _, want := range required {
		if !slices.ContainsFunc(words, func(w span) bool { return s[w.start:w.end] == want }) {
			return
		}
	}
	sc.weighed = true
	operands, last := 0, span{}
	for i, w := range words {
		if value, ok := flagValue(s, flags, words[i:], c.after != ""); ok {
			sc.addArgument(value, c.after)
			if c.program == "sshpass" {
				return // the rest is another command
			}
		}
		isRedirection := w.end == w.start+1 && oneOf(s, w.end, ">")
		if !oneOf(s, w.start, "-/") && !isRedirection {
			operands, last = operands+1, w
		}
	}
	// In prose anything can follow a program's name.
	if c.last > 0 && operands >= c.last && (c.after != "" || looksChosen(last.inside(s).of(s))) {
		sc.addArgument(last, c.after)
	}
	if c.piped {
		sc.addArgument(pipedInto(s, at, end), c.after)
	}
}

func (a span) holds(i int) bool { return a.start <= i && i < a.end }

func (a span) of(s string) string { return s[a.start:a.end] }

// flagValue returns the value that the first of the words gives to one of the
// flags. With clusters, -u is also found at the end of -fsSu.
func flagValue(s string, flags []string, words []span, clusters bool) (span, bool) {
	w := words[0]
	text := w.of(s)
	for _, flag := range flags {
		name, joined := strings.CutSuffix(flag, "*")
		isCluster := clusters && len(name) == 2 && oneOf(text, 0, "-") && only(text[1:], letter) && text[len(text)-1] == name[1]
		switch {
		case joined && len(text) > len(name) && strings.HasPrefix(text, name):
			return span{w.start + len(name), w.end}, !strings.Contains(text[len(name):], ":") // -p3306:3306 is a port
		case !joined && strings.HasPrefix(text, name) && oneOf(text, len(name), "="):
			return span{w.start + len(name) + 1, w.end}, true
		case !joined && (text == name || isCluster) && len(words) > 1:
			return words[1], !oneOf(s, words[1].start, "-")
		}
	}
	return span{}, false
}

// pipedInto returns what echo pipes into the command between start and end, or
// the here-string after it.
func pipedInto(s string, start, end int) span {
	if strings.HasPrefix(s[end:], "<<<") {
		i := skipShort(s, end+len("<<<"), blank)
		return span{i, argumentEnd(s, i)}
	}
	line := lineBefore(s, start)
	for _, echo := range [...]string{"echo ", "printf "} {
		if n := strings.LastIndex(line, echo); n >= 0 {
			words, pipe := arguments(nil, s, start-len(line)+n+len(echo)-1)
			if len(words) > 0 && pipe < start && s[pipe] == '|' && !strings.ContainsAny(s[pipe+1:start], "|;&") {
				return words[len(words)-1]
			}
		}
	}
	return span{}
}

// addArgument removes a password, or what follows the first sign after in an argument.
func (sc *scanner) addArgument(a span, after string) {
	s := sc.s
	a = a.inside(s)
	if after != "" {
		user, rest, found := strings.Cut(a.of(s), after)
		if !found || only(user+rest, digit) || strings.ContainsAny(user, "{ ") || isReference(a.of(s)) || user == "env" || user == "file" {
			return
		}
		a = span{a.end - len(rest), a.end}.inside(s)
		if host := strings.LastIndexByte(a.of(s), '@'); after == "/" && host >= 0 {
			a.end = a.start + host
		}
	}
	v, _, _ := strings.Cut(a.of(s), `\n`) // a second line repeats it, and goes as a known value
	isProse := !sc.command && only(v, lower) && oneOf(s, a.start-1, " ") && (len(v) < 6 || commonWords.has(v))
	if len(v) >= 3 && !isProse && !isReference(v) && !isMask(v) && !isLocation(v) {
		sc.add(a.start, a.start+len(v), password)
	}
}
