package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// heldOut was written before the tuning that it judges. Once it has guided a
// change it belongs with the tuning set, and a new one is needed.
var heldOut = []problem{
	{name: "camel 2", box: reals(2), f: camel, bound: 2.5},
	{name: "drop wave 2", box: reals(2), f: dropWave, bound: 5.12},
	{name: "bohachevsky 3 rotated", box: reals(3), f: bohachevsky, bound: 15, rotated: true},
	{name: "foxholes 4", box: reals(4), draw: foxholes, bound: 5},
	{name: "colville 4", box: reals(4), f: colville, bound: 10},
	{name: "happy cat 5 rotated", box: reals(5), f: happyCat, bound: 2, rotated: true},
	{name: "griewank-rosenbrock 5 rotated", box: reals(5), f: griewankRosenbrock, bound: 5, rotated: true},
	{name: "noisy powers 5 rotated", box: reals(5), f: powers, bound: 5, rotated: true, noise: 0.3},
	{name: "walled slope 5", box: reals(5), f: slope, bound: 4, rotated: true, fails: func(z []float64) bool { return z[0] < sphere(z[1:])/20 }},
	{name: "skewed rastrigin 6", box: reals(6), f: skewedRastrigin, bound: 5},
	{name: "mesa 7 rotated", box: reals(7), f: mesa, bound: 5, rotated: true},
	{name: "branches 7", box: slices.Concat(categories(2, 4), reals(4), whole(1, 9)), f: branches, bound: 4},
	{name: "flaky zakharov 8", box: reals(8), f: zakharov, bound: 5, fails: func(z []float64) bool { return math.Sin(1e4*floats.Sum(z)) > 0.8 }},
	{name: "categorical trid 9", box: categories(9, 5), f: trid, bound: 5},
	{name: "noisy levy 10", box: reals(10), f: levy, bound: 10, noise: 0.1},
	{name: "mixed ackley 12", box: slices.Concat(reals(6), whole(4, 20), categories(2, 3)), f: ackley, bound: 15},
	{name: "wavy ellipsoid 12 rotated", box: reals(12), f: wavyEllipsoid, bound: 5, rotated: true},
	{name: "sum and product 15", box: reals(15), f: sumAndProduct, bound: 2},
	{name: "four of 20", box: reals(20), f: func(z []float64) float64 { return dixonPrice(z[:4]) + sphere(z[4:])/1000 }, bound: 5},
	{name: "two scales 30 rotated", box: reals(30), f: twoScales, bound: 5, rotated: true},
	{name: "scikit-learn neighbours", box: slices.Concat(whole(2, 30), reals(1), categories(2, 2)), model: "neighbours"},
	{name: "scikit-learn boosting", box: slices.Concat(reals(3), whole(1, 5), whole(1, 30), categories(1, 2)), model: "boosting"},
	{name: "scikit-learn perceptron", box: slices.Concat(reals(3), whole(1, 24), categories(1, 3)), model: "perceptron"},
}

var (
	bohachevsky = chained(func(v, next, _ float64) float64 {
		return v*v + 2*next*next + 0.7 - 0.3*math.Cos(3*math.Pi*v) - 0.4*math.Cos(4*math.Pi*next)
	})
	griewankRosenbrock = chained(func(v, next, _ float64) float64 {
		s := rosenbrock([]float64{v, next})
		return s/4000 + 1 - math.Cos(s)
	})
	skewedRastrigin = summed(func(v, t float64) float64 {
		return rastrigin([]float64{math.Pow(10, t/2) * max(3*wavy(v), wavy(v))})
	})
	wavyEllipsoid = summed(func(v, t float64) float64 { return math.Pow(1e4, t) * sq(wavy(v)) })
	twoScales     = summed(func(v, t float64) float64 { return (1 + 99*math.Round(t)) * math.Pow(math.Abs(v), 1.7) })
)

// wavy is nearly v, with slight waves at every scale.
func wavy(v float64) float64 {
	log := math.Log(math.Abs(v) + 1e-300)
	return v * math.Exp(0.049*(math.Sin(10*log)+math.Sin(7.9*log)))
}

func camel(z []float64) float64 {
	x, y := z[0]+0.0898420131, z[1]-0.7126564030
	return (4-2.1*x*x+sq(x*x)/3)*x*x + x*y + 4*(y*y-1)*y*y + 1.0316284534898774
}

func dropWave(z []float64) float64 {
	return 1 - (1+math.Cos(12*floats.Norm(z, 2)))/(sphere(z)/2+2)
}

func colville(z []float64) float64 {
	return rosenbrock(z[:2]) + sq(z[2]) + 90*sq(sq(z[2]+1)-z[3]-1) + 10.1*(sq(z[1])+sq(z[3])) + 19.8*z[1]*z[3]
}

func happyCat(z []float64) float64 {
	return math.Pow(math.Abs(sphere(z)-2*floats.Sum(z)), 0.25) + sphere(z)/float64(2*len(z))
}

// mesa is flat far from its optimum, and falls to it in 200 steps, like an error rate.
func mesa(z []float64) float64 { return math.Floor(200*math.Tanh(math.Sqrt(oval(z))/25)) / 200 }

// branches has two categories, each of which moves the best values of the other parameters.
func branches(z []float64) (sum float64) {
	for i, v := range z[2:] {
		sum += float64(i+1) * sq(v-1.5*math.Sin(float64(i+1)*z[i%2]))
	}
	return math.Log1p(sum) + 0.3*(math.Abs(z[0])+math.Abs(z[1]))
}

func sumAndProduct(z []float64) float64 {
	product := 1.0
	for _, v := range z {
		product *= math.Abs(v)
	}
	return floats.Norm(z, 1) + product
}

// foxholes is the deepest of ten narrow holes with long tails.
func foxholes(rng *rand.Rand, dimensions int) function {
	centres, widths := [][]float64{make([]float64, dimensions)}, []float64{0.1}
	for range 9 {
		centre := make([]float64, dimensions)
		for i := range centre {
			centre[i] = 8*rng.Float64() - 4
		}
		centres, widths = append(centres, centre), append(widths, 0.2+0.5*rng.Float64())
	}
	return func(z []float64) float64 {
		deepest := 0.0
		for i, centre := range centres {
			deepest = max(deepest, 1/(sq(floats.Distance(z, centre, 2))+widths[i]))
		}
		return 10 - deepest
	}
}
