package units

import "testing"

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b      Quantity
		tolerance float64
		want      bool
	}{
		{Quantity{2, "kg"}, Quantity{2000, "g"}, 0, true},
		{Quantity{2, "公斤"}, Quantity{4, "斤"}, 0, true},
		{Quantity{2, "ＫＧ"}, Quantity{2000, "grams"}, 0, true},
		{Quantity{0.3, "m"}, Quantity{300000, "µm"}, 0, true},
		{Quantity{36, "km/h"}, Quantity{10, "m s^-1"}, 0, true},
		{Quantity{1, "g/cm³"}, Quantity{1000, "kg/m3"}, 0, true},
		{Quantity{6, "m³/h"}, Quantity{100, "L/min"}, 0, true},
		{Quantity{1, "kW·h"}, Quantity{3.6, "MJ"}, 0, true},
		{Quantity{1, "bar"}, Quantity{100, "kPa"}, 0, true},
		{Quantity{96.3, "%"}, Quantity{0.963, "ratio"}, 0, true},
		{Quantity{0, "℃"}, Quantity{32, "°F"}, 0, true},
		{Quantity{20, "°C"}, Quantity{293.15, "K"}, 0, true},
		{Quantity{1, "kg/batch"}, Quantity{1000, "g per batch"}, 0, true},
		{Quantity{100, "widgets"}, Quantity{101, "widgets"}, 0.01, true},
		{Quantity{1, "kg"}, Quantity{2.2, "lbs"}, 0.01, true},

		{Quantity{1, "kg"}, Quantity{2.2, "lb"}, 0, false},
		{Quantity{20, "°C"}, Quantity{22, "°C"}, 0.01, false},
		{Quantity{20, "°C"}, Quantity{295, "K"}, 0.01, false},
		{Quantity{1, "mW"}, Quantity{1, "MW"}, 0, false},
		{Quantity{1, "kg"}, Quantity{1, "L"}, 0, false},
		{Quantity{1, "kg/batch"}, Quantity{1, "kg/day"}, 0, false},
		{Quantity{1e-12, "g"}, Quantity{2e-12, "g"}, 0, false},
	} {
		if Same(c.a, c.b, c.tolerance) != c.want || Same(c.b, c.a, c.tolerance) != c.want {
			t.Errorf("%v and %v within %v: want %t", c.a, c.b, c.tolerance, c.want)
		}
	}
}

func FuzzSame(f *testing.F) {
	for _, seed := range []string{"kg/m³", "m s^-1", "°C", "//", "^-", "kg每小时"} {
		f.Add(seed, "g")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		x, y := Quantity{2, a}, Quantity{2000, b}
		if Same(x, y, 0) != Same(y, x, 0) {
			t.Errorf("%v and %v compare differently by their order", x, y)
		}
	})
}
