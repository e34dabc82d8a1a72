package compare

import (
	"math/rand/v2"
	"testing"
)

func TestMedianIntervalCoversAsOftenAsItSays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 5, 11, 30} {
		const trials = 4000
		covered, claimed := 0.0, 0.0
		for range trials {
			values := make([]float64, n)
			for i := range values {
				values[i] = random.Float64() - 0.5
			}
			var low, high float64
			if _, low, high, claimed = Median(values); low <= 0 && 0 <= high {
				covered++
			}
		}
		if seen := covered / trials; seen < claimed-0.03 || seen > claimed+0.03 || n >= 5 && claimed < 0.9 {
			t.Errorf("with %d values it claims %.3f and covers %.3f", n, claimed, seen)
		}
	}
}
