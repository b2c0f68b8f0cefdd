package redact

import (
	"encoding/base64"
	"strings"
)

// provider is the shape of a key that announces itself with a prefix.
type provider struct {
	prefix string
	body   class
	length int // the least length of the body
}

var providers = []provider{
	{"sk-", urlSafe, 16}, // DeepSeek, OpenAI, Anthropic, OpenRouter, Moonshot, DashScope and more
	{"sk_", word, 20},    // Stripe, ElevenLabs
	{"rk_live_", alnum, 16}, {"rk_test_", alnum, 16}, {"whsec_", base64Std, 24},
	{"ghp_", alnum, 20}, {"gho_", alnum, 20}, {"ghu_", alnum, 20}, {"ghs_", alnum, 20}, {"ghr_", alnum, 20},
	{"github_pat_", word, 22},
	{"glpat-", urlSafe | dot, 20}, {"glrt-", urlSafe | dot, 20}, {"gldt-", urlSafe, 20}, {"glptt-", urlSafe, 20},
	{"xoxb-", urlSafe, 10}, {"xoxp-", urlSafe, 10}, {"xoxa-", urlSafe, 10}, {"xoxr-", urlSafe, 10},
	{"xoxs-", urlSafe, 10}, {"xoxe-", urlSafe, 10}, {"xoxc-", urlSafe, 10}, {"xapp-", urlSafe, 20},
	{"AKIA", upper | digit, 16}, {"ASIA", upper | digit, 16}, {"ABSK", base64Std, 100}, // AWS
	{"AIza", urlSafe, 30}, {"ya29.", urlSafe | dot, 20}, {"GOCSPX-", urlSafe, 20}, {"AQ.Ab", urlSafe, 40}, // Google
	{"LTAI", alnum, 12}, {"AKID", alnum, 32}, {"AKLT", alnum, 32}, // Alibaba, Tencent, Volcengine
	{"hf_", alnum, 30}, {"gsk_", alnum, 32}, {"xai-", alnum, 32}, {"pplx-", alnum, 32}, {"r8_", alnum, 32},
	{"nvapi-", urlSafe, 32}, {"tvly-", urlSafe, 24}, {"pcsk_", word, 32}, {"lsv2_", word, 32}, {"jina_", urlSafe, 40},
	{"npm_", alnum, 30}, {"pypi-Ag", urlSafe, 32}, {"rubygems_", hexDigit, 48}, {"dckr_pat_", urlSafe, 20},
	{"dop_v1_", hexDigit, 64}, {"doo_v1_", hexDigit, 64}, {"dapi", hexDigit, 32}, {"hvs.", urlSafe, 24},
	{"shpat_", hexDigit, 32}, {"shpss_", hexDigit, 32}, {"sq0atp-", urlSafe, 22}, {"sq0csp-", urlSafe, 40},
	{"SG.", urlSafe | dot | base64Sign, 60}, {"xkeysib-", urlSafe, 64}, {"lin_api_", alnum, 32}, {"ntn_", alnum, 40},
	{"sbp_", word, 40}, {"sb_secret_", urlSafe, 20}, {"sntrys_", base64Std | underscore, 40}, {"sntryu_", hexDigit, 64},
	{"glsa_", word, 32}, {"PMAK-", urlSafe, 50}, {"ATATT3", urlSafe | base64Sign, 100}, {"figd_", urlSafe, 36},
	{"tskey-", urlSafe, 24}, {"dp.pt.", alnum, 40}, {"nfp_", alnum, 32}, {"AGE-SECRET-KEY-1", alnum, 58},
	{"rk_prod_", alnum, 10}, {"ABIA", upper | digit, 16}, {"ACCA", upper | digit, 16}, {"A3T", upper | digit, 17}, {"bedrock-api-key-", base64Std, 28},
	{"glcbt-", urlSafe, 22}, {"glffct-", urlSafe, 20}, {"glft-", urlSafe, 20}, {"glimt-", urlSafe, 25}, {"glagent-", urlSafe, 50},
	{"gloas-", urlSafe, 64}, {"glsoat-", urlSafe, 20}, {"GR1348941", urlSafe, 20}, {"_gitlab_session=", alnum, 32}, {"xoxe.", urlSafe, 100}, {"xoxo-", urlSafe, 10},
	{"A3-", upper | digit | hyphen, 30}, {"ops_eyJ", base64Std, 100}, // 1Password
	{"AKCp", alnum, 69}, {"cmVmd", alnum, 59}, // Artifactory
	{"fo1_", urlSafe, 43}, {"fm1a_", base64Std, 100}, {"fm1r_", base64Std, 100}, {"fm2_", base64Std, 100}, // Fly.io
	{"EAAM", alnum, 100}, {"EAAC", alnum, 100}, {"EAAA", urlSafe, 22}, // Facebook, Square
	{"eyJrIjoi", base64Std, 70}, {"glc_", base64Std, 32}, // Grafana
	{"ZXlKaGJHY2lPaU", base64Std, 40}, {"LS0tLS1CRUdJTi", base64Std, 100}, // a JWT and a PEM block, in base64
	{"p8e-", alnum, 32}, {"4b1d", alnum, 38}, {"CLOJARS_", alnum, 60}, {"v1.0-", urlSafe, 171}, {"dor_v1_", hexDigit, 64},
	{"duffel_", urlSafe | base64Sign, 48}, {"dt0c01.", alnum | dot, 89}, {"EZAK", alnum, 54}, {"EZTK", alnum, 54}, {"FLWSECK_", urlSafe, 17},
	{"fio-u-", urlSafe | base64Sign, 64}, {"HRKU-", urlSafe, 36}, {"api_org_", alnum, 34}, {"ico-", alnum, 32}, {"s-s4t2", urlSafe, 67},
	{"API-", upper | digit, 26}, {"sha256~", urlSafe, 43}, {"pscale_", urlSafe | dot | base64Sign, 35}, {"pnu_", alnum, 36}, {"pul-", hexDigit, 40},
	{"rdme_", alnum, 70}, {"tk-us-", urlSafe, 48}, {"sm_aat_", alnum, 16}, {"sm_pat_", alnum, 16}, {"sm_sat_", alnum, 16}, {"shippo_", word, 45},
	{"shpca_", hexDigit, 32}, {"shppa_", hexDigit, 32}, {"sgp_", word, 40}, {"hvb.", urlSafe, 100}, {"NRAK-", alnum, 27},
	{"pat.", urlSafe | dot, 68}, {"sat.", urlSafe | dot, 68}, // Harness
	{"$2a$", base64Std | dot | dollar, 56}, {"$2b$", base64Std | dot | dollar, 56}, {"$2y$", base64Std | dot | dollar, 56}, // bcrypt
	// The rest of these addresses is all that it takes to post to them.
	{"hooks.slack.com/services/", base64Std, 24}, {"discord.com/api/webhooks/", urlSafe | base64Sign, 40},
	{"/open-apis/bot/v2/hook/", urlSafe, 32}, {"hooks.slack.com/workflows/", base64Std, 24}, {"hooks.slack.com/triggers/", base64Std, 24},
	{"/IncomingWebhook/", urlSafe | base64Sign, 32},
}

// infixes are the shapes of keys whose mark is in the middle or at the end. The
// length is that of the whole key.
var infixes = []provider{
	{".atlasv1.", urlSafe | dot | base64Sign, 80},                                        // Terraform Cloud
	{".acc_", urlSafe | dot | base64Sign, 56}, {".acc-", urlSafe | dot | base64Sign, 56}, // Authress
	{"8Q~", urlSafe | dot | tilde, 37}, {"7Q~", urlSafe | dot | tilde, 37}, // Microsoft Entra
	{"_mmk", word, 40}, // MaxMind
}

func (p provider) matchInside(sc *scanner, at int) {
	start := skipBack(sc.s, at, p.body&^base64Sign)
	end := skipShort(sc.s, at, p.body)
	if strings.HasPrefix(sc.s[at:], p.prefix) && end-start >= p.length && looksRandom(sc.s[start:end]) {
		sc.add(pastEscape(sc.s, start, at), end, apiKey)
	}
}

// imageSignatures start a PNG, a JPEG, a GIF and a WebP file in base64.
var imageSignatures = []string{"iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR"}

// image removes a picture that is given as text, as in a data: address.
func (sc *scanner) image(at int, signature string) {
	if strings.HasPrefix(sc.s[at:], signature) && !is(sc.s, at-1, base64Std) && skipShort(sc.s, at, base64Std) > at+64 {
		sc.add(at, skip(sc.s, at, base64Std), image)
	}
}

func (p provider) match(sc *scanner, at int) {
	s := sc.s
	isAddress := strings.HasSuffix(p.prefix, "/")
	if !strings.HasPrefix(s[at:], p.prefix) || !isAddress && !startsWord(s, at) && !isJoinedKey(s, at) {
		return
	}
	start := at + len(p.prefix)
	end := skipShort(s, start, p.body)
	body := s[start:end]
	isTelling := len(p.prefix) >= 5 && classesOf(body)&letter == letter
	if len(body) < p.length || !isTelling && !isKeyBody(body) || strings.HasPrefix(body, "ecdsa-") {
		return
	}
	// Capitals with no separator occur by chance in base64, where more follows.
	if only(p.prefix, alnum) && p.body&base64Sign == 0 && (is(s, end, alnum) || len(body) > 3*p.length) {
		return
	}
	for end = skip(s, end, p.body); s[end-1] == '.'; {
		end--
	}
	if isAddress {
		at = start
	}
	sc.add(at, end, apiKey)
}

// isJoinedKey reports whether DeepSeek's sk- and 32 hexadecimal digits follow
// other text with no space. After a word such as task or disk they are an id.
func isJoinedKey(s string, at int) bool {
	const longestWord = 24
	digits := at + len("sk-")
	return strings.HasPrefix(s[at:], "sk-") && skipShort(s, digits, hexDigit) == digits+32 &&
		(!oneOf(s, at-1, "aeiouAEIOU") || at-skipBack(s, at, letter) > longestWord)
}

// telegram looks at the middle of a bot's token: its number, a colon and its key.
func (sc *scanner) telegram(at int) {
	start := skipBack(sc.s, at, digit)
	end := skipShort(sc.s, at+1, urlSafe)
	if at-start >= 8 && end-at > 33 && strings.HasPrefix(sc.s[at:], ":AA") {
		sc.add(start, end, apiKey)
	}
}

// hexKeys finds the keys that are known by a run of 32 or more hexadecimal
// digits. Such a run holds one whole block of 16 bytes, so it samples each block.
func (sc *scanner) hexKeys() {
	const block = 16
	s := sc.s
	for i := 0; i+block <= len(s); i += block {
		if p := s[i : i+block]; classes[p[0]]&classes[p[5]]&classes[p[10]]&classes[p[15]]&hexDigit == 0 {
			continue
		}
		start := skipBack(s, i, hexDigit)
		end := skip(s, i, hexDigit)
		if end-start >= 2*block {
			sc.hexKey(start, end)
			i = end - block
		}
	}
}

func (sc *scanner) hexKey(start, end int) {
	s := sc.s
	name := skipBack(s, start, alnum|dot)
	tail := skipShort(s, end+1, word)
	switch {
	case end-start == 32 && startsWord(s, start) && oneOf(s, end, ".") && tail == end+17 && classesOf(s[end:tail])&letter == letter: // Zhipu
		sc.add(start, tail, apiKey)
	case end-start == 32 && strings.HasSuffix(s[:start], "SK") && !is(s, end, alnum): // Twilio
		sc.add(start-len("SK"), end, apiKey)
	case end-start == 64 && start-name == 18 && strings.HasPrefix(s[name:], "pat"): // Airtable
		sc.add(name, end, apiKey)
	}
}

// isKeyBody tells a key from a name such as sk-fading-circle-before.
func isKeyBody(body string) bool {
	for i := 0; i < len(body); i++ {
		end := skip(body, i, alnum)
		if end-i >= 16 || end-i >= 8 && classesOf(body[i:end])&digit != 0 {
			return true
		}
		i = end
	}
	return looksRandom(body)
}

// encodedJSON looks at base64 that starts like a JSON object. With further
// parts after dots it is a JWT. Alone, it goes only if it holds a secret.
func (sc *scanner) encodedJSON(at int) {
	s := sc.s
	if at < sc.unwrapped || !strings.HasPrefix(s[at:], "eyJ") || !startsWord(s, at) {
		return
	}
	end := skip(s, at, urlSafe)
	if end-at >= 10 && oneOf(s, end, ".") && (skipShort(s, end+1, urlSafe) > end+2 || oneOf(s, end+1, ".")) {
		if last := skip(s, end, urlSafe|dot); last-end > 10 {
			sc.add(at, at+len(strings.TrimRight(s[at:last], ".")), jwt)
			return
		}
	}
	end = skip(s, end, urlSafe|base64Std)
	sc.unwrapped = end
	encoding := base64.RawStdEncoding
	if classesOf(s[at:end])&(hyphen|underscore) != 0 {
		encoding = base64.RawURLEncoding
	}
	plain, _ := encoding.DecodeString(strings.TrimRight(s[at:end], "=")) // what decodes before a fault counts
	inner := scanner{rules: sc.rules, index: sc.index, owner: sc.owner, accounts: sc.accounts, witness: sc.witness}
	inner.scan(string(plain))
	if len(inner.hits) > 0 {
		sc.add(at, end, encoded)
	}
}

// pem looks at the words "PRIVATE KEY" in the first or last line of a key.
func (sc *scanner) pem(at int) {
	s := sc.s
	sc.weighed = true
	label := skipBack(s, at, upper|digit|blank)
	end := skipShort(s, at, upper|blank)
	if !oneOf(s, label-1, "-") || !oneOf(s, end, "-") {
		return
	}
	start := skipBack(s, label, hyphen)
	end = skipShort(s, end, hyphen)
	switch name := strings.TrimSpace(s[label:at]); {
	case strings.HasPrefix(name, "BEGIN"):
		if !sc.wholeKey(max(start, label-5), end) {
			sc.keyLines(end)
		}
	case strings.HasPrefix(name, "END"):
		sc.keyTail(start)
	}
}

// wholeKey removes a key that has nothing but its body between its two labels.
func (sc *scanner) wholeKey(start, body int) bool {
	s := sc.s
	for i := body; is(s, i, base64Std|blank|hyphen) || oneOf(s, i, "\r\n\\:,"); i++ {
		if hasPrefixFold(s[i:], "begin ") {
			return false
		}
		if !strings.HasPrefix(s[i:], "----") {
			continue
		}
		label := skipShort(s, i, hyphen|blank)
		if !strings.HasPrefix(s[label:], "END") || !isKeyBody(s[body:i]) {
			return false
		}
		end := skipShort(s, label, upper|digit|blank)
		sc.add(start, min(skipShort(s, end, hyphen), end+5), privateKey)
		return true
	}
	return false
}

// keyLines removes the body of a key that is cut short, or whose lines carry
// numbers or quotes. What lies between the lines stays.
func (sc *scanner) keyLines(i int) {
	s := sc.s
	first := len(sc.hits)
	for limit := i + 160; i < min(limit, len(s)) && !strings.HasPrefix(s[i:], "-----"); {
		end := skip(s, i, base64Std)
		if end == i {
			i++
			continue
		}
		line := s[pastEscape(s, i, end):end]
		if isKeyLine(line) || len(sc.hits) > first && len(line) >= 4 && (line[len(line)-1] == '=' || looksRandom(line)) {
			sc.hits = append(sc.hits, hit{end - len(line), end, privateKey, len(sc.hits) > first})
			limit = end + 40
		}
		i = end
	}
}

// keyTail removes the lines before the last line of a key whose start is not shown.
func (sc *scanner) keyTail(i int) {
	s := sc.s
	first := len(sc.hits)
	for limit := i - 100; i > max(limit, 0) && !strings.HasSuffix(s[:i], "-----"); {
		start := skipBack(s, i, base64Std)
		if start == i {
			i--
			continue
		}
		if line := s[pastEscape(s, start, i):i]; isKeyLine(line) || len(line) >= 8 && line[len(line)-1] == '=' {
			sc.hits = append(sc.hits, hit{i - len(line), i, privateKey, len(sc.hits) > first})
			limit = start - 40
		}
		i = start
	}
}

func isKeyLine(line string) bool {
	return len(line) >= 40 && classesOf(line)&letter == letter || len(line) >= 20 && (looksRandom(line) || strings.HasPrefix(line, "MII"))
}
