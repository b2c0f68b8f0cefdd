package withhold

import (
	"path"
	"slices"
	"strings"
)

// secretFiles are the files that exist to hold secrets. A pattern is matched,
// in lower case, against the end of a path.
var secretFiles = []struct{ pattern, sample string }{
	// Environment files.
	{".env*", "api/.env.production"},
	{"*.env", "deploy/prod.env"},
	{"*.env.local", "app.env.local"},
	{".flaskenv", ".flaskenv"},
	{".dev.vars", "worker/.dev.vars"},
	{".renviron", "~/.Renviron"},
	{"proc/*/environ", "/proc/1/environ"},

	// Logins of databases, git and package registries.
	{"[._]netrc", `C:\Users\user\_netrc`},
	{".authinfo", "~/.authinfo"},
	{".pgpass", "~/.pgpass"},
	{"pgpass.conf", "AppData/Roaming/postgresql/pgpass.conf"},
	{".my.cnf", "~/.my.cnf"},
	{".mylogin.cnf", "~/.mylogin.cnf"},
	{".git-credentials", "~/.git-credentials"},
	{".npmrc", "web/.npmrc"},
	{".pypirc", "~/.pypirc"},
	{".gem/credentials", "~/.gem/credentials"},
	{".cargo/credentials", "~/.cargo/credentials"},
	{".m2/settings.xml", "~/.m2/settings.xml"},
	{".docker/config.json", "~/.docker/config.json"},
	{".dockercfg", "~/.dockercfg"},
	{"gh/hosts.yml", "~/.config/gh/hosts.yml"},
	{"*.htpasswd", "nginx/.htpasswd"},
	{"etc/shadow", "/etc/shadow"},

	// Clusters and clouds.
	{".kube/*config*", "~/.kube/config"},
	{"kubeconfig", "ci/kubeconfig"},
	{"*.kubeconfig", "staging.kubeconfig"},
	{"*kubeconfig*.yaml", "kubeconfig-staging.yaml"},
	{"*kubeconfig*.yml", "kubeconfig.yml"},
	{"k3s/k3s.yaml", "/etc/rancher/k3s/k3s.yaml"},
	{"kubernetes/admin.conf", "/etc/kubernetes/admin.conf"},
	{".aws/credentials", "~/.aws/credentials"},
	{".aws/*/cache/*.json", "~/.aws/sso/cache/a.json"},
	{"*accesskeys.csv", "deploy_accessKeys.csv"},
	{".azure/*.json", "~/.azure/msal_token_cache.json"},
	{".aliyun/config.json", "~/.aliyun/config.json"},
	{".ossutilconfig", "~/.ossutilconfig"},
	{".s3cfg", "~/.s3cfg"},
	{".boto", "~/.boto"},
	{".databrickscfg", "~/.databrickscfg"},
	{"rclone.conf", "~/.config/rclone/rclone.conf"},
	{"*service*account*.json", "serviceAccountKey.json"},
	{"*firebase-adminsdk*.json", "shop-firebase-adminsdk-1.json"},
	{"client_secret*.json", "client_secret_1.apps.json"},
	{"*credentials*.json", "~/.config/gcloud/application_default_credentials.json"},
	{"*credentials.toml", "~/.cargo/credentials.toml"},
	{"*credentials.yaml", "~/.dsh/.credentials.yaml"},
	{"*credentials.yml", "config/credentials.yml"},
	{".codex/auth.json", "~/.codex/auth.json"},
	{"huggingface/token", "~/.cache/huggingface/token"},
	{".vault-token", "~/.vault-token"},
	{".vault_pass*", ".vault_pass.txt"},
	{"*.tfvars", "prod.auto.tfvars"},
	{"*.tfstate", "terraform.tfstate.backup"},

	// Files that are named for what they hold.
	{".secrets", ".secrets"},
	{".secrets/*", ".secrets/deploy"},
	{"run/secrets/*", "/run/secrets/db"},
	{"*.secret", "cookie.secret"},
	{"*secrets.json", "UserSecrets/1/secrets.json"},
	{"*secrets.toml", ".streamlit/secrets.toml"},
	{"secrets.yaml", "home/secrets.yaml"},
	{"secrets.yml", "config/secrets.yml"},
	{"secrets.properties", "android/secrets.properties"},
	{"*password.txt", "db_password.txt"},

	// Keys.
	{".ssh/id_*", "~/.ssh/id_work"},
	{"*_rsa", "deploy_rsa"},
	{"*_dsa", "id_dsa"},
	{"*_ecdsa", "id_ecdsa"},
	{"*_ed25519", "id_ed25519"},
	{"*.key", "config/master.key"},
	{"*.pem", "tls/server.pem"},
	{"*.ppk", "deploy.ppk"},
	{"*.p8", "AuthKey_1.p8"},
	{"*.p12", "signing.p12"},
	{"*.pfx", "signing.pfx"},
	{"*.jks", "release.jks"},
	{"*.keystore", "release.keystore"},
	{"*.keytab", "service.keytab"},
	{"*.ovpn", "office.ovpn"},
}

var (
	// publicWords in a file's name mark a template or the public half of a key.
	publicWords = []string{"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema", "pub"}
	// notFiles are expressions that read like the name of such a file.
	notFiles = []string{"process.env", "import.meta.env", "deno.env", "bun.env"}
	// backupEndings follow the name of a copy.
	backupEndings = []string{"~", ".bak", ".backup", ".old", ".orig", ".save"}
)

// HoldsSecrets reports whether a file exists to hold secrets. The path may be
// relative or absolute, with slashes or backslashes.
func HoldsSecrets(file string) bool {
	file = strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	for _, ending := range backupEndings {
		file = strings.TrimSuffix(file, ending)
	}
	if !matchesAny(file) {
		return false
	}
	name := path.Base(file)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	isPublic := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(publicWords, word) })
	return !isPublic && !slices.Contains(notFiles, name)
}

// filePattern is a pattern of secretFiles with what makes it quick to rule out.
type filePattern struct {
	glob    string
	folders int
	literal string // the longest part with no wildcard
}

// patternsByLastByte lists, for each byte, the patterns that a path which ends
// in it can match. Every word of every command is looked up here.
var patternsByLastByte = func() (table [256][]filePattern) {
	for _, row := range secretFiles {
		parts := strings.FieldsFunc(row.pattern, func(r rune) bool { return strings.ContainsRune("*[]", r) })
		literal := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
		last := row.pattern[len(row.pattern)-1]
		for b := range table {
			if last == '*' || last == byte(b) {
				table[b] = append(table[b], filePattern{row.pattern, strings.Count(row.pattern, "/"), literal})
			}
		}
	}
	return table
}()

func matchesAny(file string) bool {
	if file == "" {
		return false
	}
	for _, p := range patternsByLastByte[file[len(file)-1]] {
		if !strings.Contains(file, p.literal) {
			continue
		}
		start := len(file)
		for range p.folders + 1 {
			start = strings.LastIndexByte(file[:max(start, 0)], '/')
		}
		if matched, _ := path.Match(p.glob, file[start+1:]); matched {
			return true
		}
	}
	return false
}
