// Package units compares quantities that are written in different units. It
// only ever yields a hint, so it leaves out every unit that has two common
// meanings, such as the gallon, the ton and the month.
package units

import (
	"maps"
	"math"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Quantity is a number with its unit as someone wrote it.
type Quantity struct {
	Value float64
	Unit  string
}

// Same reports whether two quantities agree, after conversion, to within a
// relative tolerance.
func Same(a, b Quantity, tolerance float64) bool {
	const rounding = 1e-9
	from, to := parse(a.Unit), parse(b.Unit)
	if !maps.Equal(from.powers, to.powers) {
		return false
	}
	// The tolerance applies to the numbers as written: 1% of 20 °C is not 1% of 293 K.
	within := func(x, y float64) bool {
		return math.Abs(x-y) <= (tolerance+rounding)*max(math.Abs(x), math.Abs(y)) || from.offset != to.offset && math.Abs(x-y) < rounding
	}
	return within(convert(a.Value, from, to), b.Value) && within(a.Value, convert(b.Value, to, from))
}

// unit is a multiple of a product of base units.
type unit struct {
	scale, offset float64
	powers        map[string]int
}

func convert(value float64, from, to unit) float64 {
	return (value*from.scale + (from.offset - to.offset)) / to.scale
}

var separators = strings.NewReplacer(" per ", "/", "每", "/", "·", " ", "⋅", " ", "*", " ", "(", "", ")", "", "−", "-")

// parse reads products and quotients such as "kg/m³" or "kW·h". A word that it
// does not know is a base unit of its own, so that g/batch compares with kg/batch.
func parse(text string) unit {
	text = strings.TrimSpace(norm.NFKC.String(text))
	if u, ok := lookup(text); ok {
		return u
	}
	result := unit{scale: 1, powers: map[string]int{}}
	for i, side := range strings.Split(separators.Replace(text), "/") {
		for factor := range strings.FieldsSeq(side) {
			u, power := parseFactor(factor)
			if i > 0 {
				power = -power
			}
			result.multiply(u, power)
		}
	}
	return result
}

func (u *unit) multiply(by unit, power int) {
	u.scale *= math.Pow(by.scale, float64(power))
	for base, n := range by.powers {
		u.powers[base] += n * power
		if u.powers[base] == 0 {
			delete(u.powers, base)
		}
	}
}

func parseFactor(text string) (unit, int) {
	if u, ok := lookup(text); ok {
		return u, 1
	}
	name := strings.TrimRight(text, "-0123456789")
	if power, err := strconv.Atoi(text[len(name):]); err == nil && power >= -9 && power <= 9 {
		if u, ok := lookup(strings.TrimSuffix(name, "^")); ok {
			return u, power
		}
	}
	return unit{scale: 1, powers: map[string]int{"?" + text: 1}}, 1
}

// lookup tries a symbol exactly, then a name in any case and in the plural.
func lookup(text string) (unit, bool) {
	known := table()
	lower := strings.ToLower(text)
	for _, key := range []string{text, "name:" + lower, "name:" + strings.TrimSuffix(lower, "s")} {
		if u, ok := known[key]; ok {
			return u, true
		}
	}
	return unit{}, false
}

// definitions has one unit a line: its scale, its base units, its symbols and
// its names. A * marks a symbol that takes the SI prefixes.
const definitions = `
1 | | 1 | fraction ratio 比例
0.01 | | % | percent pct 百分比
0.001 | | ‰ | permille
1e-6 | | ppm |
1e-9 | | ppb |
0.001 | kg | *g | gram gramme 克
1e-6 | kg | | milligram 毫克
1 | kg | | kg kilogram kilo 千克 公斤
1000 | kg | t | tonne 吨
0.5 | kg | | 斤
0.45359237 | kg | | lb pound 磅
0.028349523125 | kg | | oz ounce
1 | m | *m | metre meter 米
1000 | m | | km kilometre kilometer 千米 公里
0.01 | m | | centimetre centimeter 厘米
0.001 | m | | millimetre millimeter 毫米
1e-6 | m | | micron 微米
0.0254 | m | in | inch inches 英寸
0.3048 | m | ft | foot feet 英尺
0.9144 | m | yd | yard
1609.344 | m | mi | mile 英里
1 | m m | | 平方米
1e4 | m m | ha | hectare 公顷
0.001 | m m m | *L *l | litre liter 升
1e-6 | m m m | cc | millilitre milliliter 毫升
1 | m m m | | 立方米
1 | s | *s | sec second 秒
0.001 | s | | millisecond 毫秒
1e-6 | s | | microsecond 微秒
60 | s | | min minute 分钟
3600 | s | h | hr hour 小时
86400 | s | d | day 天
604800 | s | | week 周
1 | /s | *Hz | hertz 赫兹
0.016666666666666667 | /s | | rpm
0.44704 | m /s | | mph
1 | kg m /s /s | *N | newton 牛
1 | kg /m /s /s | *Pa | pascal 帕
1000 | kg /m /s /s | | 千帕
1e6 | kg /m /s /s | | 兆帕
1e5 | kg /m /s /s | *bar | 巴
101325 | kg /m /s /s | | atm
6894.757293168 | kg /m /s /s | | psi
1 | kg m m /s /s | *J | joule 焦耳
3600 | kg m m /s /s | *Wh |
3.6e6 | kg m m /s /s | | kwh 千瓦时
4.184 | kg m m /s /s | *cal |
1.602176634e-19 | kg m m /s /s | *eV |
1 | kg m m /s /s /s | *W | watt 瓦
1000 | kg m m /s /s /s | | kw kilowatt 千瓦
1 | A | *A | amp ampere 安
3600 | A s | *Ah |
1 | kg m m /s /s /s /A | *V | volt 伏
1 | kg m m /s /s /s /A /A | *Ω | ohm 欧姆
1 | mol | *mol | mole 摩尔
1 | K | K | kelvin
1 | rad | *rad | radian
0.017453292519943295 | rad | ° | deg
1 | bit | *bit |
8 | bit | *B | byte 字节
8000 | bit | KB |
8192 | bit | KiB |
8388608 | bit | MiB |
8589934592 | bit | GiB |
8796093022208 | bit | TiB |
1 | bit /s | *bps |
1 | CNY | | cny rmb 元
1e4 | CNY | | 万元
1e8 | CNY | | 亿元`

var table = sync.OnceValue(func() map[string]unit {
	known := map[string]unit{}
	for line := range strings.Lines(strings.TrimSpace(definitions)) {
		define(known, strings.Split(line, "|"))
	}
	kelvin := known["K"].powers
	for _, name := range []string{"°c", "degc", "celsius", "摄氏度"} {
		known["name:"+name] = unit{scale: 1, offset: 273.15, powers: kelvin}
	}
	for _, name := range []string{"°f", "degf", "fahrenheit", "华氏度"} {
		known["name:"+name] = unit{scale: 5.0 / 9, offset: 459.67 * 5 / 9, powers: kelvin}
	}
	return known
})

var prefixes = map[string]float64{
	"p": 1e-12, "n": 1e-9, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "c": 1e-2, "d": 0.1, "h": 100, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12,
}

func define(known map[string]unit, columns []string) {
	u := unit{powers: map[string]int{}}
	u.scale, _ = strconv.ParseFloat(strings.TrimSpace(columns[0]), 64)
	for base := range strings.FieldsSeq(columns[1]) {
		if name, divides := strings.CutPrefix(base, "/"); divides {
			u.powers[name]--
		} else {
			u.powers[name]++
		}
	}
	for symbol := range strings.FieldsSeq(columns[2]) {
		symbol, prefixed := strings.CutPrefix(symbol, "*")
		known[symbol] = u
		for prefix, factor := range prefixes {
			if prefixed {
				known[prefix+symbol] = unit{scale: u.scale * factor, powers: u.powers}
			}
		}
	}
	for name := range strings.FieldsSeq(columns[3]) {
		known["name:"+name] = u
	}
}
