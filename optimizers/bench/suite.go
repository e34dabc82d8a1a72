package main

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"cultivar/optimizers"
)

// problem is a family of instances: each seed moves the optimum and turns the axes anew.
type problem struct {
	name    string
	box     optimizers.Box
	f       function
	draw    func(*rand.Rand, int) function // instead of f
	bound   float64                        // each axis spans ±bound
	rotated bool
	optimum []float64 // as shares of bound; drawn if nil
	noise   float64   // relative, and a tenth of it absolute
	fails   func(z []float64) bool
	model   string // instead of all that, a scikit-learn model to tune
}

func reals(n int) optimizers.Box { return make(optimizers.Box, n) }

func whole(n, levels int) optimizers.Box {
	return slices.Repeat(optimizers.Box{{Levels: levels}}, n)
}

func categories(n, levels int) optimizers.Box {
	return slices.Repeat(optimizers.Box{{Levels: levels, Unordered: true}}, n)
}

var published = []float64{0.31, -0.42, 0.17, -0.08, 0.55, -0.27, 0.46, -0.61, 0.12, -0.35}

// The defaults were chosen on the classic and tuning sets alone.
var suite = map[string][]problem{
	"classic": {
		{name: "sphere 10", box: reals(10), f: sphere, bound: 5.12, optimum: published},
		{name: "rosenbrock 10", box: reals(10), f: rosenbrock, bound: 5, optimum: published},
		{name: "rastrigin 10", box: reals(10), f: rastrigin, bound: 5.12, optimum: published},
		{name: "ackley 10", box: reals(10), f: ackley, bound: 32.768, optimum: published},
	},
	"tuning": {
		{name: "branin 2", box: reals(2), f: branin, bound: 7.5},
		{name: "ackley 3 rotated", box: reals(3), f: ackley, bound: 32.768, rotated: true},
		{name: "wells 4", box: reals(4), draw: wells, bound: 5, rotated: true},
		{name: "rosenbrock 5 rotated", box: reals(5), f: rosenbrock, bound: 5, rotated: true},
		{name: "rastrigin 5 rotated", box: reals(5), f: rastrigin, bound: 5.12, rotated: true},
		{name: "schwefel 5", box: reals(5), f: schwefel, bound: 500},
		{name: "terraces 5 rotated", box: reals(5), f: terraces, bound: 5, rotated: true},
		{name: "ridge 6 rotated", box: reals(6), f: ridge, bound: 5, rotated: true},
		{name: "failing oval 6", box: reals(6), f: oval, bound: 5, rotated: true, fails: func(z []float64) bool { return z[0] > 0.5 || z[3] < -1 }},
		{name: "fenced powers 4", box: reals(4), f: slope, bound: 5, rotated: true, fails: func(z []float64) bool { return z[0] < 0 }},
		{name: "powers 8 rotated", box: reals(8), f: powers, bound: 5, rotated: true},
		{name: "noisy sphere 8", box: reals(8), f: sphere, bound: 5, noise: 0.2},
		{name: "mixed oval 8", box: slices.Concat(reals(4), whole(2, 11), categories(2, 4)), f: oval, bound: 5, rotated: true},
		{name: "ellipsoid 10 rotated", box: reals(10), f: ellipsoid, bound: 5, rotated: true},
		{name: "griewank 10 rotated", box: reals(10), f: griewank, bound: 600, rotated: true},
		{name: "oval 16 rotated", box: reals(16), f: oval, bound: 5, rotated: true},
		{name: "levy 20", box: reals(20), f: levy, bound: 10},
		{name: "ellipsoid 30", box: reals(30), f: ellipsoid, bound: 5},
		{name: "scikit-learn SVC", box: slices.Concat(reals(2), categories(1, 3), whole(1, 30)), model: "svc"},
		{name: "goldstein-price 2", box: reals(2), f: goldsteinPrice, bound: 2},
		{name: "rosenbrock 2", box: reals(2), f: rosenbrock, bound: 5},
		{name: "rastrigin 3", box: reals(3), f: rastrigin, bound: 5.12},
		{name: "noisy rosenbrock 4", box: reals(4), f: rosenbrock, bound: 2, noise: 0.1},
		{name: "absolute 5 rotated", box: reals(5), f: absolute, bound: 5, rotated: true},
		{name: "schaffer 5 rotated", box: reals(5), f: schaffer, bound: 5, rotated: true},
		{name: "failing rosenbrock 5", box: reals(5), f: rosenbrock, bound: 3, fails: func(z []float64) bool { return z[1]+z[2] > 0.3 }},
		{name: "discus 6 rotated", box: reals(6), f: discus, bound: 5, rotated: true},
		{name: "ackley 6 rotated", box: reals(6), f: ackley, bound: 32.768, rotated: true},
		{name: "dixon-price 6", box: reals(6), f: dixonPrice, bound: 10},
		{name: "wells 6", box: reals(6), draw: wells, bound: 5, rotated: true},
		{name: "styblinski 8", box: reals(8), f: styblinski, bound: 5},
		{name: "integer oval 8", box: whole(8, 21), f: oval, bound: 5, rotated: true},
		{name: "mixed levy 10", box: slices.Concat(reals(3), whole(2, 16), categories(5, 5)), f: levy, bound: 10},
		{name: "rastrigin 10 rotated", box: reals(10), f: rastrigin, bound: 5.12, rotated: true},
		{name: "zakharov 10", box: reals(10), f: zakharov, bound: 5},
		{name: "cigar 12 rotated", box: reals(12), f: cigar, bound: 5, rotated: true},
		{name: "steps 12", box: reals(12), f: steps, bound: 20},
		{name: "rosenbrock 20", box: reals(20), f: rosenbrock, bound: 5},
		{name: "ackley 30", box: reals(30), f: ackley, bound: 32.768},
		{name: "scikit-learn tree", box: slices.Concat(reals(2), whole(1, 12), whole(1, 40), categories(2, 2)), model: "tree"},
		{name: "scikit-learn kernel ridge", box: slices.Concat(reals(3), categories(1, 3)), model: "ridge"},
		{name: "beale 2", box: reals(2), f: beale, bound: 4.5},
		{name: "levy 2 rotated", box: reals(2), f: levy, bound: 10, rotated: true},
		{name: "weierstrass 3 rotated", box: reals(3), f: weierstrass, bound: 0.5, rotated: true},
		{name: "noisy ackley 4", box: reals(4), f: ackley, bound: 10, noise: 0.05},
		{name: "salomon 4", box: reals(4), f: salomon, bound: 20},
		{name: "wells 5", box: reals(5), draw: wells, bound: 5},
		{name: "two funnels 5 rotated", box: reals(5), f: twoFunnels, bound: 5, rotated: true},
		{name: "failing trid 5", box: reals(5), f: trid, bound: 10, fails: func(z []float64) bool { return z[0]-z[4] > 1 || z[2] > 4 }},
		{name: "sector 6 rotated", box: reals(6), f: sector, bound: 5, rotated: true},
		{name: "noisy oval 6 rotated", box: reals(6), f: oval, bound: 5, rotated: true, noise: 0.15},
		{name: "alpine 7", box: reals(7), f: alpine, bound: 10},
		{name: "integer rosenbrock 6", box: whole(6, 25), f: rosenbrock, bound: 3},
		{name: "largest 8 rotated", box: reals(8), f: largest, bound: 5, rotated: true},
		{name: "bent cigar 8 rotated", box: reals(8), f: bentCigar, bound: 5, rotated: true},
		{name: "mixed rastrigin 9", box: slices.Concat(reals(4), whole(2, 12), categories(3, 4)), f: rastrigin, bound: 3},
		{name: "terraces 10", box: reals(10), f: terraces, bound: 5},
		{name: "powell 12", box: reals(12), f: powell, bound: 4},
		{name: "rippled oval 14 rotated", box: reals(14), f: rippledOval, bound: 5, rotated: true},
		{name: "running sums 24", box: reals(24), f: runningSums, bound: 5},
		{name: "scikit-learn SVR", box: slices.Concat(reals(3), categories(1, 3), whole(1, 10)), model: "svr"},
		{name: "scikit-learn SGD", box: slices.Concat(reals(3), whole(1, 10), categories(2, 3)), model: "sgd"},
		{name: "noisy griewank 3", box: reals(3), f: griewank, bound: 30, noise: 0.3},
		{name: "noisy absolute 12", box: reals(12), f: absolute, bound: 5, noise: 0.1},
		{name: "rounded ackley 5", box: reals(5), f: func(z []float64) float64 { return math.Round(4*ackley(z)) / 4 }, bound: 20},
		{name: "three of 14", box: reals(14), f: func(z []float64) float64 { return rosenbrock(z[:3]) }, bound: 3},
		{name: "flaky oval 6", box: reals(6), f: oval, bound: 5, rotated: true, fails: func(z []float64) bool { return math.Cos(3e4*z[0]+7e4*z[1]) < -0.7 }},
		{name: "cornered slope 8", box: reals(8), f: func(z []float64) float64 { return sphere(z) + 4*(z[0]+z[1]) }, bound: 5, fails: func(z []float64) bool { return min(z[0], z[1]) < 0 }},
		{name: "categorical oval 8", box: categories(8, 6), f: oval, bound: 5, rotated: true},
		{name: "mixed rosenbrock 8", box: slices.Concat(reals(2), categories(1, 5), reals(2), categories(1, 3), whole(2, 9)), f: rosenbrock, bound: 2},
	},
	"held-out": heldOut,
}

// objective returns what a search is shown and the value without noise; both are NaN on failure.
type objective func(optimizers.Point) (seen, truth float64)

func (p problem) instance(seed int) objective {
	name := fnv.New64a()
	name.Write([]byte(p.name))
	rng, n, f := rand.New(rand.NewPCG(name.Sum64(), uint64(seed))), len(p.box), p.f
	if p.draw != nil {
		f = p.draw(rng, n)
	}
	optimum, shuffled := p.drawOptimum(rng), make([][]int, n)
	for i, axis := range p.box {
		shuffled[i] = rng.Perm(axis.Levels)
	}
	rotation := drawRotation(rng, n)
	return func(point optimizers.Point) (float64, float64) {
		z := mat.NewVecDense(n, nil)
		for i, x := range point {
			if axis := p.box[i]; axis.Unordered {
				x = axis.Centre(shuffled[i][axis.Level(x)])
			}
			z.SetVec(i, 2*p.bound*(x-optimum[i]))
		}
		if p.rotated {
			z.MulVec(rotation, mat.VecDenseCopyOf(z))
		}
		if p.fails != nil && p.fails(z.RawVector().Data) {
			return math.NaN(), math.NaN()
		}
		truth := f(z.RawVector().Data)
		return *offset + truth + p.noise*(truth+0.1)*rng.NormFloat64(), truth
	}
}

func (p problem) drawOptimum(rng *rand.Rand) optimizers.Point {
	position := make([]float64, len(p.box))
	for i := range position {
		if position[i] = 0.1 + 0.8*rng.Float64(); p.optimum != nil {
			position[i] = (p.optimum[i] + 1) / 2
		}
	}
	return p.box.At(position)
}

func drawRotation(rng *rand.Rand, n int) *mat.Dense {
	var qr mat.QR
	var rotation mat.Dense
	normal := mat.NewDense(n, n, nil)
	normal.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, normal)
	qr.Factorize(normal)
	qr.QTo(&rotation)
	return &rotation
}
