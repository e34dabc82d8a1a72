package formula

import "math"

// Op is what a factor is made of. Checkpoints hold these numbers: only append.
type Op uint8

// The kinds of factor.
const (
	Variable Op = iota
	Bracket
	Exp
	Log
	Sin
	Cos
	Tanh
	Asin
	Atan
)

// Functions lists the Ops that are named functions.
var Functions = []Op{Exp, Log, Sin, Cos, Tanh, Asin, Atan}

var ops = [...]struct {
	name  string
	value func(x float64) float64
	slope func(x, value float64) float64
	// mirror is f(-x)/f(x), where that is constant.
	mirror float64
}{
	Bracket: {"", func(x float64) float64 { return x }, func(_, _ float64) float64 { return 1 }, 0},
	Exp:     {"exp", math.Exp, func(_, value float64) float64 { return value }, 0},
	Log:     {"log", math.Log, func(x, _ float64) float64 { return 1 / x }, 0},
	Sin:     {"sin", math.Sin, func(x, _ float64) float64 { return math.Cos(x) }, -1},
	Cos:     {"cos", math.Cos, func(x, _ float64) float64 { return -math.Sin(x) }, 1},
	Tanh:    {"tanh", math.Tanh, func(_, value float64) float64 { return 1 - value*value }, -1},
	Asin:    {"asin", math.Asin, func(x, _ float64) float64 { return 1 / math.Sqrt(1-x*x) }, -1},
	Atan:    {"atan", math.Atan, func(x, _ float64) float64 { return 1 / (1 + x*x) }, -1},
}

// String returns a function's name in Python's math module.
func (op Op) String() string { return ops[op].name }

// Values sets out to the function of each x.
func (op Op) Values(out, x []float64) {
	if op == Bracket {
		copy(out, x)
		return
	}
	value := ops[op].value
	for i, v := range x {
		out[i] = value(v)
	}
}

// Chain multiplies out by the function's slope at each x, where it has the given values.
func (op Op) Chain(out, x, values []float64) {
	if op == Bracket {
		return
	}
	slope := ops[op].slope
	for i, v := range x {
		out[i] *= slope(v, values[i])
	}
}
