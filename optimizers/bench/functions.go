package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Each function has its least value, 0, at the origin.
type function func(z []float64) float64

// summed adds a term for each coordinate; t runs from 0 to 1 along them.
func summed(term func(v, t float64) float64) function {
	return func(z []float64) (sum float64) {
		for i, v := range z {
			sum += term(v, float64(i)/float64(max(1, len(z)-1)))
		}
		return sum
	}
}

// chained adds a term for each coordinate and the next.
func chained(term func(v, next, i float64) float64) function {
	return func(z []float64) (sum float64) {
		for i := range z[1:] {
			sum += term(z[i], z[i+1], float64(i))
		}
		return sum
	}
}

func sq(v float64) float64 { return v * v }

var (
	sphere     = summed(func(v, _ float64) float64 { return v * v })
	ellipsoid  = summed(func(v, t float64) float64 { return math.Pow(1e6, t) * v * v })
	oval       = summed(func(v, t float64) float64 { return math.Pow(100, t) * v * v })
	powers     = summed(func(v, t float64) float64 { return math.Pow(math.Abs(v), 2+4*t) })
	absolute   = summed(func(v, t float64) float64 { return (1 + 4*t) * math.Abs(v) })
	terraces   = summed(func(v, t float64) float64 { return math.Pow(100, t) * sq(math.Round(2*v)/2) })
	steps      = summed(func(v, _ float64) float64 { return sq(math.Round(v)) })
	rastrigin  = summed(func(v, _ float64) float64 { return v*v + 10*(1-math.Cos(2*math.Pi*v)) })
	rosenbrock = chained(func(v, next, _ float64) float64 { return 100*sq(next+1-sq(v+1)) + v*v })
	levy       = summed(func(v, _ float64) float64 { return sq(v/4) * (1 + 10*sq(math.Sin(math.Pi*(1+v/4)+1))) })
	styblinski = summed(func(v, _ float64) float64 {
		v -= 2.903534027771178
		return (v*v*v*v-16*v*v+5*v)/2 + 39.16616570377142
	})
	schwefel = summed(func(v, _ float64) float64 {
		v += 420.9687463599820
		inside := max(-500, min(500, v))
		return 418.9828872724338 - inside*math.Sin(math.Sqrt(math.Abs(inside))) + sq(v-inside)/100
	})
	alpine      = summed(func(v, _ float64) float64 { return math.Abs(v*math.Sin(v) + 0.1*v) })
	weierstrass = summed(func(v, _ float64) (sum float64) {
		for k := range 12 {
			sum += math.Exp2(-float64(k)) * (1 - math.Cos(2*math.Pi*math.Pow(3, float64(k))*v))
		}
		return sum
	})
	// sector is ten times steeper on one side of each axis.
	sector   = summed(func(v, _ float64) float64 { return sq(max(10*v, -v)) })
	schaffer = chained(func(v, next, _ float64) float64 {
		s := math.Hypot(v, next)
		return math.Sqrt(s) * (1 + sq(math.Sin(50*math.Pow(s, 0.2))))
	})
)

func cigar(z []float64) float64  { return sq(z[0]) + 1e6*sphere(z[1:]) }
func discus(z []float64) float64 { return 1e6*sq(z[0]) + sphere(z[1:]) }
func ridge(z []float64) float64  { return sq(z[0]) + 100*math.Sqrt(sphere(z[1:])) }

// slope goes on falling where its first coordinate is negative, so that is for failures to fence off.
func slope(z []float64) float64 { return 3*z[0] + powers(z) }

func ackley(z []float64) float64 {
	n := float64(len(z))
	waves := summed(func(v, _ float64) float64 { return math.Cos(2 * math.Pi * v) })(z)
	return -20*math.Expm1(-0.2*math.Sqrt(sphere(z)/n)) - math.E*math.Expm1(waves/n-1)
}

func griewank(z []float64) float64 {
	product := 1.0
	for i, v := range z {
		product *= math.Cos(v / math.Sqrt(float64(i+1)))
	}
	return sphere(z)/4000 + 1 - product
}

func zakharov(z []float64) float64 {
	weighted := 0.0
	for i, v := range z {
		weighted += float64(i+1) * v / 2
	}
	return sphere(z) + sq(weighted) + sq(sq(weighted))
}

func dixonPrice(z []float64) float64 {
	at := func(v, i float64) float64 { return v + math.Exp2(math.Exp2(-i)-1) }
	return sq(z[0]) + chained(func(v, next, i float64) float64 { return (i + 2) * sq(2*sq(at(next, i+1))-at(v, i)) })(z)
}

func branin(z []float64) float64 {
	x, y := z[0]+math.Pi, z[1]+2.275
	return sq(y-5.1*sq(x/math.Pi)/4+5*x/math.Pi-6) + 10*(1-1/(8*math.Pi))*(math.Cos(x)+1)
}

func goldsteinPrice(z []float64) float64 {
	x, y := z[0], z[1]-1
	return (1+sq(x+y+1)*(19-14*x+3*x*x-14*y+6*x*y+3*y*y))*(30+sq(2*x-3*y)*(18-32*x+12*x*x+48*y-36*x*y+27*y*y)) - 3
}

func beale(z []float64) float64 {
	x, y := z[0]+3, z[1]+0.5
	return sq(1.5-x+x*y) + sq(2.25-x+x*y*y) + sq(2.625-x+x*y*y*y)
}

func salomon(z []float64) float64 {
	r := floats.Norm(z, 2)
	return 1 - math.Cos(2*math.Pi*r) + r/10
}

func largest(z []float64) float64 { return floats.Norm(z, math.Inf(1)) }

func trid(z []float64) float64 {
	return sq(z[0]) + sq(z[len(z)-1]) + chained(func(v, next, _ float64) float64 { return sq(next - v) })(z)
}

func runningSums(z []float64) float64 { return sphere(floats.CumSum(make([]float64, len(z)), z)) }

func powell(z []float64) (sum float64) {
	for v := range slices.Chunk(z, 4) {
		sum += sq(v[0]+10*v[1]) + 5*sq(v[2]-v[3]) + sq(sq(v[1]-2*v[2])) + 10*sq(sq(v[0]-v[3]))
	}
	return sum
}

func bentCigar(z []float64) float64 { return sq(z[0]) + 1e4*(sq(z[1]-sq(z[0])/10)+sphere(z[2:])) }

func rippledOval(z []float64) float64 {
	return summed(func(v, t float64) float64 {
		return math.Pow(100, t) * v * v * math.Exp(0.3*math.Sin(8*math.Log(math.Abs(v)+1e-300)))
	})(z)
}

// twoFunnels has Rastrigin's ripples on a narrow funnel and on a wider, shallower one.
func twoFunnels(z []float64) float64 {
	decoy := summed(func(v, _ float64) float64 { return 1 + 0.7*sq(v-2) })(z)
	return rastrigin(z) + min(0, decoy-sphere(z))
}

// wells is the deepest of a dozen bell-shaped wells, scattered with no trend between them.
func wells(rng *rand.Rand, dimensions int) function {
	type well struct {
		centre, widths []float64
		depth          float64
	}
	all := make([]well, 12)
	for i := range all {
		all[i].depth = 10
		for range dimensions {
			all[i].centre = append(all[i].centre, min(1, float64(i))*(8*rng.Float64()-4))
			all[i].widths = append(all[i].widths, (0.5+rng.Float64())*math.Sqrt(float64(dimensions)))
		}
		if i > 0 {
			all[i].depth = 3 + 6*rng.Float64()
		}
	}
	return func(z []float64) float64 {
		deepest, gap := 0.0, make([]float64, len(z))
		for _, w := range all {
			floats.Div(floats.SubTo(gap, z, w.centre), w.widths)
			deepest = max(deepest, w.depth*math.Exp(-sphere(gap)/2))
		}
		return 10 - deepest
	}
}
