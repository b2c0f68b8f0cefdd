package withhold

// use is what a program does with the files and the text that it is given.
type use uint8

const (
	// prints shows the files that it is given.
	prints use = 1 << iota
	// takesPattern says that its first operand is no file.
	takesPattern
	// echoes writes out its own arguments.
	echoes
	// stores writes to the files that it is given.
	stores
	// interprets runs the code of another language that it is given.
	interprets
	// runsShell runs the command line that it is given.
	runsShell
	// lists labels what it prints with the file that it is from.
	lists
	// quiet runs no check, so nothing of its output has to stay.
	quiet
)

// programs says what each program does that bears on withholding. Any other is
// taken to load a file that it is given, as `dotenv -e .env npm test` does.
var programs = func() map[string]use {
	uses := map[string]use{}
	for u, names := range map[use][]string{
		prints: {
			"cat", "bat", "batcat", "tac", "nl", "less", "more", "cut", "sort", "uniq", "tr", "rev", "paste", "column", "fold", "strings",
			"xxd", "od", "hexdump", "base64", "iconv", "dd", "comm", "openssl", "sops", "gpg", "type", "get-content", "gc",
		},
		prints | lists:                 {"head", "tail", "diff"},
		prints | takesPattern | lists:  {"grep", "egrep", "fgrep", "rg", "ag", "ack", "findstr", "select-string", "sls"},
		prints | takesPattern:          {"awk", "jq", "yq"},
		prints | takesPattern | echoes: {"sed"},
		echoes:                         {"echo", "printf", "write-output", "write-host"},
		stores:                         {"tee", "sponge", "out-file"},
		stores | echoes:                {"set-content", "add-content", "new-item"},
		interprets:                     {"python", "python3", "py", "node", "deno", "bun", "ruby", "perl", "php"},
		runsShell:                      {"sh", "bash", "zsh", "ssh", "eval", "su", "pwsh", "powershell", "cmd"},
		quiet:                          {"cd", "ls", "pwd", "true", "test", "[", "wc", "stat", "find", "source", ".", "git"},
	} {
		for _, name := range names {
			uses[name] = u
		}
	}
	return uses
}()

// gitPrinters are the commands of git that show a file's lines.
var gitPrinters = []string{"show", "diff", "log", "blame", "grep", "cat-file", "stash", "format-patch"}

// secretPrinters are commands whose output is a secret, by the words that they start with.
var secretPrinters = []string{
	"gh auth token", "gcloud auth print-", "gcloud auth application-default print-", "gcloud secrets versions access",
	"aws configure get", "aws configure export-credentials", "aws secretsmanager get-secret-value", "aws ecr get-login-password",
	"az keyvault secret show", "az account get-access-token", "kubectl config view", "kubectl create token", "heroku auth:token",
	"vault kv get", "vault read", "op read", "pass show", "bw get password", "doppler secrets", "secret-tool lookup",
	"security find-generic-password", "security find-internet-password", "git credential fill", "wg genkey",
}
