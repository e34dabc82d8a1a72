package optimizers

import (
	"cmp"
	"slices"
)

// neighbours lists the other particles that one hears from. It is nil for the
// global topology, where that is all of them.
func (w *swarm[C]) neighbours(slot int) []int {
	n := len(w.Particles)
	var others []int
	switch w.topology {
	case Ring:
		for step := 1; step <= min(cmp.Or(w.reach, 1), n/2); step++ {
			others = append(others, (slot+n-step)%n)
			if 2*step < n {
				others = append(others, (slot+step)%n)
			}
		}
	case Similarity:
		others = w.mostSimilar(slot, cmp.Or(w.reach, 3))
	}
	return others
}

// mostSimilar compares the particles' latest scored candidates. Ties go round the ring.
func (w *swarm[C]) mostSimilar(slot, count int) []int {
	n, own := len(w.Particles), &w.Particles[slot].Current
	distances := make([]float64, n)
	var others []int
	for step := 1; step < n; step++ {
		other := (slot + step) % n
		others, distances[other] = append(others, other), 2 // beyond any real distance
		if theirs := &w.Particles[other].Current; !own.Score.Failed && !theirs.Score.Failed {
			distances[other] = w.embedding.Distance(own.Candidate, theirs.Candidate)
		}
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	return others[:min(count, len(others))]
}

func (w *swarm[C]) localBest(slot int, neighbours []int) *memory {
	if w.topology == Global {
		return &w.Particles[w.Leader].Best
	}
	best := &w.Particles[slot].Best
	for _, other := range neighbours {
		if theirs := &w.Particles[other].Best; theirs.Score.Better(best.Score) {
			best = theirs
		}
	}
	return best
}

func (w *swarm[C]) episodes(slot int, neighbours []int) []Ref {
	var latest []Ref
	for other := range w.Particles {
		if other != slot && (w.topology == Global || slices.Contains(neighbours, other)) {
			latest = append(latest, w.Particles[other].Previous)
		}
	}
	return refs(latest...)
}
