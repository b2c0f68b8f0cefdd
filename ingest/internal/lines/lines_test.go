package lines

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"clearai/ingest/internal/format"
)

var encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderCRC(true), zstd.WithEncoderConcurrency(1))

func frame(text string) []byte { return encoder.EncodeAll([]byte(text), nil) }

func zipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func inUTF16(text string, order unicode.Endianness, bom unicode.BOMPolicy) []byte {
	data, _ := unicode.UTF16(order, bom).NewEncoder().Bytes([]byte(text))
	return data
}

// collect gives each line as its number and text, and a problem by its first words.
func collect(l format.Lines) []string {
	defer l.Close()
	var got []string
	for l.Next() {
		line := l.Line()
		problem := ""
		if line.Problem != nil {
			problem, _, _ = strings.Cut(line.Problem.String(), ":")
		}
		got = append(got, fmt.Sprintf("%d %s%s", line.Number, line.Bytes, problem))
	}
	return got
}

func read(data []byte) []string {
	return collect(New(context.Background(), io.NopCloser(bytes.NewReader(data))))
}

// noise makes lines that hardly compress.
func noise(n int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range n {
		fmt.Fprintf(&text, "%016x%016x%016x%015x\n", random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()>>4)
	}
	return text.String()
}

func TestEncodings(t *testing.T) {
	const text = "{a}\n\n店铺 😀\nlast\n"
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	skippable := []byte("\x50\x2a\x4d\x18\x02\x00\x00\x00hi")
	for name, data := range map[string][]byte{
		"plain":            []byte(text),
		"no last line end": []byte(strings.TrimSuffix(text, "\n")),
		"BOM and CRLF":     []byte("\ufeff" + crlf),
		"CR":               []byte(strings.ReplaceAll(text, "\n", "\r")),
		"UTF-16LE":         inUTF16(crlf, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         inUTF16(text, unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no BOM":   inUTF16(text, unicode.LittleEndian, unicode.IgnoreBOM),
		"gzip":             zipped([]byte(text)),
		"gzip of UTF-16":   zipped(inUTF16(text, unicode.LittleEndian, unicode.UseBOM)),
		"gzip of zstd":     zipped(frame(text)),
		"frames":           slices.Concat(frame(text[:6]), frame(text[6:])),
		"skippable frames": slices.Concat(skippable, frame(text[:4]), skippable, frame(text[4:])),
	} {
		if got := read(data); !slices.Equal(got, []string{"1 {a}", "2 ", "3 店铺 😀", "4 last"}) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestInvalidUTF8(t *testing.T) {
	if got := read([]byte("a\xffb\n")); !slices.Equal(got, []string{"1 a\ufffdb"}) {
		t.Errorf("%q", got)
	}
}

func TestMagicInsideAFrame(t *testing.T) {
	inner := frame("a" + zstdMagic + "b\n")
	if bytes.Count(inner, []byte(zstdMagic)) != 2 {
		t.Fatal("the frame does not hold the magic")
	}
	if got := read(slices.Concat(inner, frame("c\n"))); len(got) != 2 || got[1] != "2 c" {
		t.Errorf("%q", got)
	}
}

func TestDamage(t *testing.T) {
	first, middle, last := frame("a\n"), frame("b\nc\n"), frame("d\n")
	flipped := bytes.Clone(middle)
	flipped[len(flipped)-1] ^= 1
	for name, c := range map[string]struct {
		data []byte
		want []string
	}{
		"torn tail":         {slices.Concat(first, middle[:8]), []string{"1 a", "2 torn tail"}},
		"torn magic":        {slices.Concat(first, middle[:2]), []string{"1 a", "2 torn tail"}},
		"bad checksum":      {slices.Concat(first, flipped, last), []string{"1 a", "2 hole", "4 d"}},
		"bad last checksum": {slices.Concat(first, flipped), []string{"1 a", "2 damaged tail"}},
		"torn, then more":   {slices.Concat(first, middle[:10], last), []string{"1 a", "2 hole", "3 d"}},
		"zeros between":     {slices.Concat(first, make([]byte, 9000), last), []string{"1 a", "2 hole", "3 d"}},
		"bad first frame":   {slices.Concat(flipped, last), []string{"1 hole", "3 d"}},
		"torn gzip":         {zipped([]byte("a\n"))[:19], []string{"1 a", "2 torn tail"}},
	} {
		if got := read(c.data); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLongFrames(t *testing.T) {
	const n = 80_000 // more than smallFrame blocks
	long := frame(noise(n))
	if got := read(slices.Concat(long, frame("end\n"))); len(got) != n+1 || got[n] != fmt.Sprint(n+1, " end") {
		t.Errorf("whole: %d lines", len(got))
	}
	for _, cut := range []int{len(long) / 10, len(long) - 100} {
		got := read(long[:cut])
		if kept := len(got) - 1; kept < cut*n/len(long)-4096 || !strings.HasSuffix(got[kept], "torn tail") {
			t.Errorf("cut at %d: %d lines, then %q", cut, kept, got[kept])
		}
	}
	broken := bytes.Clone(long)
	clear(broken[len(long)/2:][:200_000])
	if got := read(slices.Concat(broken, frame("end\n"))); len(got) < n/3 || !strings.HasSuffix(got[len(got)-1], " end") {
		t.Errorf("damaged: %d lines, then %q", len(got), got[len(got)-1])
	}
}

func TestManyFrames(t *testing.T) {
	const n = 120_000
	if got := read(bytes.Repeat(frame("line\n"), n)); len(got) != n {
		t.Errorf("%d lines", len(got))
	}
}

func TestLineLimit(t *testing.T) {
	megabyte := frame(strings.Repeat("x", 1<<20))
	got := read(slices.Concat(frame("a\n"), bytes.Repeat(megabyte, MaxLine>>20+1), frame("\nb\n")))
	if !slices.Equal(got, []string{"1 a", "2 line skipped", "3 b"}) {
		t.Errorf("%.40q", got)
	}
}

func TestExpansionLimit(t *testing.T) {
	bomb := bytes.Repeat(frame(strings.Repeat("x", 1<<20)+"\n"), 100_000)
	l := New(t.Context(), io.NopCloser(bytes.NewReader(bomb)))
	defer l.Close()
	for l.Next() && l.Line().Problem == nil {
		continue
	}
	if line := l.Line(); line.Number > 2*FreeSize>>20 || !strings.Contains(line.Problem.Cause, "limit on expansion") || l.Next() {
		t.Errorf("line %d: %q", line.Number, line.Problem)
	}
}

func TestTinyLineLimit(t *testing.T) {
	l := New(t.Context(), io.NopCloser(strings.NewReader(strings.Repeat("\n", 2*maxTinyLines))))
	defer l.Close()
	for l.Next() {
		continue
	}
	if line := l.Line(); line.Number != maxTinyLines+1 || !strings.Contains(line.Problem.Cause, "limit") {
		t.Errorf("line %d: %q", line.Number, line.Problem)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	l := New(ctx, io.NopCloser(strings.NewReader(noise(20_000))))
	cancel()
	if got := collect(l); len(got) > firstRead/64+1 {
		t.Errorf("%d lines after cancelling", len(got))
	}
}

func TestRememberFirst(t *testing.T) {
	opens := 0
	open := RememberFirst(func() (format.Lines, error) {
		opens++
		return FromBytes("", []byte("a\nb\n")).Open()
	})
	for range 3 {
		if l, _ := open(); !l.Next() || string(l.Line().Bytes) != "a" || l.Close() != nil {
			t.Fatal("the first line is wrong")
		}
	}
	if l, _ := open(); opens != 1 || !slices.Equal(collect(l), []string{"1 a", "2 b"}) {
		t.Errorf("opened %d times, or lost a line", opens)
	}
}

func FuzzLines(f *testing.F) {
	f.Add([]byte("\ufeffa\r\nb"))
	f.Add(slices.Concat(frame("a\n"), frame(noise(3))[:40], frame(strings.Repeat("b\n", 99))))
	f.Add(zipped(inUTF16("a\nb\n", unicode.BigEndian, unicode.UseBOM)))
	f.Fuzz(func(t *testing.T, data []byte) {
		l := New(t.Context(), io.NopCloser(bytes.NewReader(data)))
		defer l.Close()
		for last, n := 0, 0; n < 10_000 && l.Next(); n++ {
			line := l.Line()
			if line.Number < last || !utf8.Valid(line.Bytes) {
				t.Fatalf("after line %d: %+v", last, line)
			}
			last = line.Number
		}
	})
}
