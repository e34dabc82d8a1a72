package layout

import (
	"container/heap"
	"math"
	"slices"
)

const (
	clearance    = 6       // the least room between a wire and a node
	bendCost     = 3 * Gap // the extra length that is worth one corner less
	maxCrossings = 250_000 // of the streets searched for one wire
	// A diagram may search this many crossings, and more for each wire. That bounds the time
	// that a tangle takes; its other wires are plain curves.
	startingEffort = 2_000_000
	effortPerWire  = 1000
	effortPerBox   = 20
	effortPerStep  = 10
)

// router finds the way for wires. Detours follow streets that run beside the
// nodes nearby, and are found by A*.
type router struct {
	diagram  *Diagram
	effort   int // that is left
	xs, ys   []float64
	closed   []uint8 // for each crossing, a bit for each way out that is blocked
	cost     []float32
	parent   []int32
	open     frontier
	siblings []Port // the other wired outputs on the side that the wire leaves by
}

// The ways out of a crossing. A state is a crossing times four plus the way it was reached.
var ways = [4]Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}

func (r *router) route(wire *Wire, source, target *Box) {
	ahead := minus(wire.To.At, wire.From.At)
	faces := dot(ahead, wire.From.Way) > 0 && dot(ahead, wire.To.Way) < 0
	roomy := math.Abs(ahead.X)-wire.From.LabelWidth() >= min(math.Abs(ahead.Y)/3, 2*Gap)
	wire.Points = Curve(wire.From, wire.To)
	if r.effort += effortPerWire; r.effort < 0 || faces && roomy && r.clear(wire.Points, source, target) {
		return
	}
	r.siblings = slices.DeleteFunc(slices.Clone(source.Outputs), func(port Port) bool { return !port.Wired || port == wire.From || port.Way.Y != 0 })
	start, goal := r.doorstep(wire.From), r.doorstep(wire.To)
	if faces && dot(minus(goal, start), wire.From.Way) < 0 && dot(minus(goal, wire.From.At), wire.From.Way) >= Grid {
		start.X = goal.X // rather cut the label short than turn back
	}
	for _, margin := range []float64{NodeWidth + Gap, 6 * NodeWidth} {
		if path := r.search(start, goal, wire, span(start, goal).Grow(margin)); path != nil {
			wire.corners = straighten(slices.Concat([]Point{wire.From.At}, path, []Point{wire.To.At}))
			return
		}
	}
}

// doorstep is where a wire may first turn: past the port's label, if there is room.
func (r *router) doorstep(port Port) Point {
	length := float64(Grid)
	if port.Way.Y == 0 && port.Label != "" {
		length = snap(port.LabelWidth() + Grid*0.75)
	}
	for ; length > Grid/2; length -= Grid / 2 {
		if len(r.diagram.Within(span(along(port.At, port.Way, clearance), along(port.At, port.Way, length)).Grow(clearance-1))) == 0 {
			break
		}
	}
	return along(port.At, port.Way, length)
}

func (r *router) clear(points []Point, source, target *Box) bool {
	boxes := r.diagram.Within(bounds(points).Grow(clearance))
	r.effort -= len(boxes)
	for _, box := range boxes {
		keepOut := box.Grow(clearance)
		if box == source || box == target {
			keepOut = box.Grow(-1)
		}
		for i := 1; i < len(points); i++ {
			if keepOut.Overlaps(span(points[i-1], points[i])) {
				return false
			}
		}
	}
	return true
}

// survey lays out the streets of an area, and reports whether they are few enough to search.
func (r *router) survey(start, goal Point, area Rect) bool {
	boxes := r.diagram.Within(area.Grow(clearance))
	r.xs, r.ys = append(r.xs[:0], start.X, goal.X), append(r.ys[:0], start.Y, goal.Y)
	for _, box := range boxes {
		r.xs = append(r.xs, snap(box.Left-Grid), snap(box.Right+Grid))
		r.ys = append(r.ys, snap(box.Top-Grid), snap(box.Bottom+Grid))
	}
	r.xs, r.ys = streets(r.xs, area.Left, area.Right), streets(r.ys, area.Top, area.Bottom)
	crossings := len(r.xs) * len(r.ys)
	if r.effort -= min(crossings, maxCrossings) + effortPerBox*len(boxes); crossings > maxCrossings {
		return false
	}
	r.closed, r.cost, r.parent = zeroed(r.closed, crossings), zeroed(r.cost, 4*crossings), zeroed(r.parent, 4*crossings)
	for _, box := range boxes {
		if keepOut := box.Grow(clearance); !keepOut.Contains(start) && !keepOut.Contains(goal) {
			r.block(keepOut)
		}
	}
	return true
}

func streets(lines []float64, from, to float64) []float64 {
	lines = slices.DeleteFunc(lines, func(line float64) bool { return line < from || line > to })
	slices.Sort(lines)
	return slices.Compact(lines)
}

func zeroed[T any](buffer []T, size int) []T {
	buffer = slices.Grow(buffer[:0], size)[:size]
	clear(buffer)
	return buffer
}

// block closes every street that enters a rectangle.
func (r *router) block(keepOut Rect) {
	left, _ := slices.BinarySearch(r.xs, keepOut.Left+1e-6)
	right, _ := slices.BinarySearch(r.xs, keepOut.Right)
	top, _ := slices.BinarySearch(r.ys, keepOut.Top+1e-6)
	bottom, _ := slices.BinarySearch(r.ys, keepOut.Bottom)
	width := len(r.xs)
	for y := top; y < bottom; y++ {
		for x := max(left-1, 0); x < min(right, width-1); x++ {
			r.closed[y*width+x] |= 1 << 0
			r.closed[y*width+x+1] |= 1 << 2
		}
	}
	for y := max(top-1, 0); y < min(bottom, len(r.ys)-1); y++ {
		for x := left; x < right; x++ {
			r.closed[y*width+x] |= 1 << 1
			r.closed[(y+1)*width+x] |= 1 << 3
		}
	}
}

func (r *router) place(state int) Point {
	return Point{X: r.xs[state/4%len(r.xs)], Y: r.ys[state/4/len(r.xs)]}
}

func (r *router) search(start, goal Point, wire *Wire, area Rect) []Point {
	if !r.survey(start, goal, area) {
		return nil
	}
	first := 4*(slices.Index(r.ys, start.Y)*len(r.xs)+slices.Index(r.xs, start.X)) + slices.Index(ways[:], wire.From.Way)
	r.cost[first], r.open = 1, append(r.open[:0], lead{state: first})
	for len(r.open) > 0 {
		state := r.open.take()
		if r.place(state) == goal && ways[state%4] != wire.To.Way {
			path := []Point{goal}
			for ; state != first; state = int(r.parent[state]) {
				path = append(path, r.place(int(r.parent[state])))
			}
			slices.Reverse(path)
			return path
		}
		r.effort -= effortPerStep
		r.expand(state, goal)
	}
	return nil
}

func (r *router) expand(state int, goal Point) {
	crossing, came, here := state/4, state%4, r.place(state)
	for way, step := range ways {
		x, y := crossing%len(r.xs)+int(step.X), crossing/len(r.xs)+int(step.Y)
		if way == (came+2)%4 || r.closed[crossing]&(1<<way) != 0 || x < 0 || y < 0 || x >= len(r.xs) || y >= len(r.ys) {
			continue
		}
		next, there := 4*(y*len(r.xs)+x)+way, Point{X: r.xs[x], Y: r.ys[y]}
		cost := r.cost[state] + float32(dot(minus(there, here), step))
		if way != came {
			cost += bendCost
		}
		if step.Y != 0 && r.cutsSibling(here, there) {
			cost += 2.5 * bendCost
		}
		if r.cost[next] != 0 && r.cost[next] <= cost {
			continue
		}
		r.cost[next], r.parent[next] = cost, int32(state)
		// Overrating what is left a little settles the many ties between equal streets.
		left := 1.15 * (math.Abs(goal.X-there.X) + math.Abs(goal.Y-there.Y))
		if goal.X != there.X && goal.Y != there.Y {
			left += bendCost
		}
		r.open.add(lead{next, cost + float32(left)})
	}
}

// cutsSibling reports whether an upright street crosses another wire of the same node as it sets out.
func (r *router) cutsSibling(from, to Point) bool {
	return slices.ContainsFunc(r.siblings, func(port Port) bool {
		ahead := dot(minus(from, port.At), port.Way)
		return ahead > 0 && ahead < 3*Gap && min(from.Y, to.Y) < port.At.Y && port.At.Y <= max(from.Y, to.Y)
	})
}

// straighten keeps only the points at which a line turns.
func straighten(points []Point) []Point {
	corners := points[:1]
	for i := 1; i < len(points)-1; i++ {
		before, here, after := corners[len(corners)-1], points[i], points[i+1]
		if (before.X != here.X || here.X != after.X) && (before.Y != here.Y || here.Y != after.Y) {
			corners = append(corners, here)
		}
	}
	return append(corners, points[len(points)-1])
}

type lead struct {
	state    int
	estimate float32
}

// frontier is a heap of leads. add and take avoid the allocations of heap.Push and heap.Pop.
type frontier []lead

func (f *frontier) Len() int           { return len(*f) }
func (f *frontier) Less(i, j int) bool { return (*f)[i].estimate < (*f)[j].estimate }
func (f *frontier) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *frontier) Push(any)           {}

func (f *frontier) Pop() any {
	*f = (*f)[:len(*f)-1]
	return nil
}

func (f *frontier) add(next lead) {
	*f = append(*f, next)
	heap.Push(f, nil)
}

func (f *frontier) take() int {
	best := (*f)[0].state
	heap.Pop(f)
	return best
}
