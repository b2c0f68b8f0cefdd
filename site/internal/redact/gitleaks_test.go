package redact

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"
	"unicode"

	// This package of constants keeps the module in go.mod. Only its file of rules is read.
	_ "github.com/zricethezav/gitleaks/v8/version"
)

var (
	gitleaksRule = regexp.MustCompile(`(?m)^id = "(.+)"\n(?:description.*\n)?regex = '''(.+)'''$`)
	// afterName is what a rule has between a provider's name and the key.
	afterName = regexp.MustCompile(`^.*\[\\x60'"\\s=\]\{0,5\}`)
	// variableNames makes of a rule's id a name that the rule knows.
	variableNames = strings.NewReplacer("-lived-api", "", "sonar-api", "sonar", "defined-networking", "dnkey", "-", "_")
	// notSecret are the rules for ids and public keys.
	notSecret = regexp.MustCompile(`-id$|-pub-|-public-`)
)

// ownSamples stand in for the rules whose patterns describe a text around the
// key. {} is a made-up value.
var ownSamples = map[string]string{
	"azure-ad-client-secret":    "a1b8" + "Q~" + mixed36[:34],
	"facebook-access-token":     "FACEBOOK_ACCESS_TOKEN=" + strings.Repeat("12345", 3) + "|" + mixed36[:27],
	"curl-auth-header":          `curl -H "Authorization: Bearer {}" x`,
	"curl-auth-user":            "curl -u ana:{} x",
	"generic-api-key":           `accessKey = "{}"`,
	"hashicorp-tf-password":     `administrator_login_password = "` + "maple42" + `lantern"`,
	"kubernetes-secret-yaml":    "kind: Secret\ndata:\n  main: {}\n",
	"nuget-config-password":     `<add key="ClearTextPassword" value="{}" />`,
	"freemius-secret-key":       `'secret_key' => 'sk_` + mixed36[:29] + `'`,
	"private-key":               keyBegin + "\n" + keyLine + keyLine + "\n" + keyEnd,
	"jwt":                       "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0NTY3ODkwIn0.{}",
	"jwt-base64":                "ZXlKaGJHY2lPaU" + "{}{}",
	"sourcegraph-access-token":  "sgp_" + hex32 + hex32[:8],
	"sidekiq-secret":            "BUNDLE_GEMS__CONTRIBSYS__COM=" + hex32[:8] + ":" + hex32[8:16],
	"microsoft-teams-webhook":   "https://a.webhook.office.com/webhookb2/U@U/IncomingWebhook/" + hex32 + "/U",
	"vault-service-token":       "hvs." + strings.Repeat(mixed36, 3),
	"slack-config-access-token": "xoxe.xoxb-" + "1-" + strings.ToUpper(strings.Repeat(mixed36, 5)[:164]),
}

// gitleaksRules returns the patterns of gitleaks' default rules, by id.
func gitleaksRules(t *testing.T) map[string]string {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/zricethezav/gitleaks/v8").Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "config", "gitleaks.toml"))
	if err != nil {
		t.Fatal(err)
	}
	rules := map[string]string{}
	for _, m := range gitleaksRule.FindAllStringSubmatch(string(text), -1) {
		rules[m[1]] = m[2]
	}
	if len(rules) < 200 {
		t.Fatalf("only %d rules were read", len(rules))
	}
	return rules
}

// invent writes a random text that a pattern matches.
func invent(b *strings.Builder, re *syntax.Regexp, random *rand.Rand) {
	switch re.Op {
	case syntax.OpLiteral:
		b.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		var choices []rune
		for r := ' '; r <= '~'; r++ {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= r && r <= re.Rune[i+1] {
					choices = append(choices, r)
				}
			}
		}
		b.WriteRune(choices[random.IntN(len(choices))])
	case syntax.OpAnyCharNotNL:
		b.WriteByte('.')
	case syntax.OpAlternate:
		invent(b, re.Sub[0], random)
	case syntax.OpRepeat, syntax.OpPlus:
		times := max(re.Min, (re.Min+re.Max)/2)
		if re.Op == syntax.OpPlus {
			times = 12
		}
		for range times {
			invent(b, re.Sub[0], random)
		}
	default:
		for _, sub := range re.Sub {
			invent(b, sub, random)
		}
	}
}

// inventKey returns a text with a made-up key of a rule's kind. A key with no
// shape of its own is assigned to a variable that is named after the rule.
func inventKey(t *testing.T, id, pattern string, random *rand.Rand) string {
	t.Helper()
	if sample, ok := ownSamples[id]; ok {
		return strings.NewReplacer("{}", mixed36, "/U", "/550e8400-e29b-41d4-a716-446655440000", "@U", "@550e8400-e29b-41d4-a716-446655440000").Replace(sample)
	}
	var b strings.Builder
	pattern = strings.Replace(pattern, `(?:[\x60'"\s;]|\\[nr]|$`, "(?:$", 1)
	if name := afterName.FindString(pattern); name != "" {
		b.WriteString(strings.ToUpper(variableNames.Replace(id)) + "=")
		pattern = pattern[len(name):]
	}
	re, err := syntax.Parse(strings.TrimPrefix(pattern, "(?i)"), syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	lowerFolded(re)
	invent(&b, re, random)
	return b.String()
}

// lowerFolded spells the literals that match in any case as the pattern does.
func lowerFolded(re *syntax.Regexp) {
	if re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase != 0 {
		for i, r := range re.Rune {
			re.Rune[i] = unicode.ToLower(r)
		}
	}
	for _, sub := range re.Sub {
		lowerFolded(sub)
	}
}

func TestGitleaksFindsNoKeyAfterRedaction(t *testing.T) {
	for id, pattern := range gitleaksRules(t) {
		if notSecret.MatchString(id) {
			continue
		}
		rule, random := regexp.MustCompile(pattern), rand.New(rand.NewPCG(1, 2))
		for range 10 {
			text := inventKey(t, id, pattern, random)
			if !rule.MatchString(text) {
				t.Errorf("%s does not match its sample %q", id, text)
				break
			}
			// gitleaks takes a placeholder for no key by its low entropy.
			clean := newGate(t).Text(text)
			if left := rule.FindString(clean); left != "" && !strings.Contains(left, mark) {
				t.Errorf("%s finds %q", id, left)
				break
			}
		}
	}
}
