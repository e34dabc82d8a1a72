package evaluate

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// reading is a number as it was printed.
type reading struct {
	text  string
	value float64
	// slack is half a unit in its last printed place.
	slack float64
}

// wrapper matches the types that print around their value. A function such as sqrt is not one.
const wrapper = `(?i:(?:np|numpy|jnp|tf|torch)\.\w+|tensor|array|decimal|mpf|float\d*|some|ok)`

var (
	// leadingNumber matches a number after wrappers such as "np.float64(" or "[".
	leadingNumber = regexp.MustCompile(`(?i)^\s*((?:` + wrapper + `\(['"]?|[\[(]\s*)*)` +
		`([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+)?|(?:nan|inf(?:inity)?)\b))`)
	// moreNumber matches what would make the digits before it only part of a
	// value: 1,5  1/3  12:30  1 000  1.5k  2 x 10^3  1e  2*pi  1 + 2j  1 - sqrt(2)  3 million.
	moreNumber = regexp.MustCompile(`^(?:[^\s(±][-+]?\d|\pZ\d{3}\b|[kKMGBeEj]\b|\s*[x×·]\s*10|\s[eE][-+]?\d|0?[xX][0-9a-fA-F]|` +
		`\s*(?:\*\*?|[/^])\s*(?:-?\d|\(|[IE]\b)|\s*[-+*/]\s*(?:[\d.]+[ijI]?\s*$|[\d.]+\*|\w+\(|pi\b)|\s(?:thousand|[mb]illion)\b)`)
	// secondNumber matches a number that could be the result just as well, as after
	// the index that R and pandas print first. One that a word follows is something else.
	secondNumber = regexp.MustCompile(`(?i)^[\])]*[\s,;]+(?:[-+]?\.?\d[\d.e+-]*|nan|na|-?inf)(?:[\s,;]*$|[\s,;]+[-+.\d])`)
	// moreElements matches the second element of a list.
	moreElements = regexp.MustCompile(`^[\s,]+[-+.\d]`)
	plainSigns   = strings.NewReplacer("−", "-", "∞", "inf")
)

// readNumber reads the one number that text begins with.
func readNumber(text string) (reading, bool) {
	text = plainSigns.Replace(text)
	match := leadingNumber.FindStringSubmatch(text)
	if match == nil {
		return reading{}, false
	}
	wrapped, digits, rest := match[1] != "", strings.ToLower(match[2]), text[len(match[0]):]
	if moreNumber.MatchString(rest) || secondNumber.MatchString(rest) || wrapped && moreElements.MatchString(rest) {
		return reading{}, false
	}
	if strings.HasSuffix(digits, "nan") { // C prints "-nan", which ParseFloat refuses
		return reading{text: match[2], value: math.NaN()}, true
	}
	digits = strings.Replace(digits, "d", "e", 1) // Fortran's exponent
	value, _ := strconv.ParseFloat(digits, 64)    // out of range gives an infinity
	mantissa, exponent, _ := strings.Cut(digits, "e")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.ParseFloat(exponent, 64)
	return reading{match[2], value, math.Pow(10, power-float64(len(decimals))) / 2}, true
}

func (r reading) finite() bool { return !math.IsNaN(r.value) && !math.IsInf(r.value, 0) }

// covers reports whether value could have been printed as r.
func (r reading) covers(value float64) bool {
	const rounding = 4e-16
	return math.Abs(value-r.value) <= r.slack+rounding*math.Abs(value)
}

// readings keeps enough of any number of readings to tell whether they agree.
type readings struct {
	count                  int
	finest, floor, ceiling reading // the most precise, and those that bound the value most tightly
}

func (rs *readings) add(r reading) {
	if rs.count++; rs.count == 1 {
		rs.finest, rs.floor, rs.ceiling = r, r, r
	}
	if r.slack < rs.finest.slack {
		rs.finest = r
	}
	if r.value-r.slack > rs.floor.value-rs.floor.slack {
		rs.floor = r
	}
	if r.value+r.slack < rs.ceiling.value+rs.ceiling.slack {
		rs.ceiling = r
	}
}

// dissent returns a reading that is not a rounding of the finest one.
func (rs *readings) dissent() (reading, bool) {
	for _, r := range []reading{rs.floor, rs.ceiling} {
		if !r.covers(rs.finest.value) {
			return r, true
		}
	}
	return reading{}, false
}
