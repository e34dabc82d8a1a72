package layout

import (
	"cmp"
	"math"
	"slices"

	"cultivar/core/workflow"
)

// aspect is the shape, width over height, that an arrangement aims at.
const aspect = 1.25

// An item is a node while it is being arranged.
type item struct {
	*Box
	index         int // in the graph
	next, earlier []*item
	neighbours    []*item
	visit         int // its place in a depth-first walk, from 1
	done          bool
	column, lane  int
	at            Point
}

// Arrange returns a position for each node, in the graph's order, such that none
// overlap and, unflipped, they read like text: to the right, then in the next row.
func Arrange(catalog workflow.Catalog, g *workflow.Graph) []Point {
	var blocks []block
	g = g.Clone()
	for _, node := range g.Nodes {
		node.Position = Point{} // or rounding would make sizes depend on where the nodes were
	}
	area, widest := 0.0, 0.0
	for _, part := range parts(link(Measure(catalog, g), g.Edges)) {
		b := bestBlock(columns(part))
		blocks = append(blocks, b)
		area, widest = area+(b.width+Gap)*(b.height+Gap), max(widest, b.width)
	}
	positions := make([]Point, len(g.Nodes))
	var corner Point
	limit, bottom := max(widest, math.Sqrt(area*aspect)), 0.0
	for _, b := range blocks {
		if corner.X+b.width > limit {
			corner = Point{Y: bottom + Gap}
		}
		for _, it := range slices.Concat(b.columns...) {
			positions[it.index] = along(corner, it.at, 1)
		}
		corner.X, bottom = snap(corner.X+b.width+Gap), max(bottom, snap(corner.Y+b.height))
	}
	return positions
}

// link returns the nodes with notes first, then starts, each with its successors in port order.
func link(d *Diagram, edges []workflow.Edge) []*item {
	items, of := make([]*item, len(d.Boxes)), map[*Box]*item{}
	for i, box := range d.Boxes {
		items[i] = &item{Box: box, index: i}
		of[box] = items[i]
	}
	height := func(edge workflow.Edge) float64 {
		port, _ := d.Box(edge.Source).Output(edge.Label)
		return port.At.Y
	}
	edges = slices.DeleteFunc(slices.Clone(edges), func(e workflow.Edge) bool { return d.Box(e.Source) == nil || d.Box(e.Target) == nil })
	slices.SortStableFunc(edges, func(a, b workflow.Edge) int { return cmp.Compare(height(a), height(b)) })
	for _, edge := range edges {
		source, target := of[d.Box(edge.Source)], of[d.Box(edge.Target)]
		source.next = append(source.next, target)
		source.neighbours, target.neighbours = append(source.neighbours, target), append(target.neighbours, source)
	}
	slices.SortStableFunc(items, func(a, b *item) int { return a.precedence() - b.precedence() })
	return items
}

func (it *item) precedence() int {
	switch {
	case it.Shape == Note:
		return 0
	case it.Spec.NoInput:
		return 1
	case len(it.next) == len(it.neighbours): // nothing leads here
		return 2
	}
	return 3
}

// parts splits the items into those that wires join, keeping their order.
func parts(items []*item) (parts [][]*item) {
	partOf := map[*item]int{}
	var claim func(*item)
	claim = func(it *item) {
		if _, claimed := partOf[it]; !claimed {
			partOf[it] = len(parts) - 1
			for _, neighbour := range it.neighbours {
				claim(neighbour)
			}
		}
	}
	for _, it := range items {
		if _, claimed := partOf[it]; !claimed {
			parts = append(parts, nil)
			claim(it)
		}
		parts[partOf[it]] = append(parts[partOf[it]], it)
	}
	return parts
}

// columns puts each item to the right of all that lead to it, but for the wires that close loops.
func columns(part []*item) (columns [][]*item) {
	var finished []*item
	var visits int
	var walk func(*item)
	walk = func(it *item) {
		visits++
		it.visit = visits
		for _, next := range it.next {
			if next.visit == 0 {
				walk(next)
			}
			if next.done {
				next.earlier = append(next.earlier, it)
			}
		}
		it.done, finished = true, append(finished, it)
	}
	for _, it := range part {
		if it.visit == 0 {
			walk(it)
		}
	}
	for _, it := range slices.Backward(finished) {
		for _, earlier := range it.earlier {
			it.column = max(it.column, earlier.column+1)
		}
		if it.column == len(columns) {
			columns = append(columns, nil)
		}
		columns[it.column] = append(columns[it.column], it)
	}
	return columns
}

// A block is one part, its columns wrapped into rows.
type block struct {
	columns       [][]*item
	width, height float64
}

// bestBlock wraps at the width that lets the part be shown largest.
func bestBlock(columns [][]*item) block {
	const shortest = 4
	best, smallest, cuts := len(columns), math.Inf(1), countCuts(columns)
	for perRow := len(columns); perRow >= shortest; perRow -= 1 + perRow/16 {
		b := wrapped(columns, cuts, perRow)
		if size := max(b.width, b.height*aspect); size < smallest*0.97 {
			best, smallest = perRow, size
		}
	}
	return wrapped(columns, cuts, best)
}

// countCuts returns, for each column, how many wires a new row that starts with it would cut.
func countCuts(columns [][]*item) []int {
	cuts := make([]int, len(columns)+1)
	for _, it := range slices.Concat(columns...) {
		for _, next := range it.next {
			cuts[min(it.column, next.column)+1]++
			cuts[max(it.column, next.column)+1]--
		}
	}
	for i := 1; i < len(cuts); i++ {
		cuts[i] += cuts[i-1]
	}
	return cuts
}

// rows ends a row a little early if that keeps a loop whole, and leaves no end node on a row alone.
func rows(columns [][]*item, cuts []int, perRow int) (rows [][][]*item) {
	for first := 0; first < len(columns); {
		end := min(first+perRow, len(columns))
		if end == len(columns)-1 && columns[end][0].Shape == Terminal {
			end++
		}
		for earlier := end - 1; 3*(earlier-first) >= 2*perRow; earlier-- {
			if cuts[earlier] < cuts[end] {
				end = earlier
			}
		}
		rows, first = append(rows, columns[first:end]), end
	}
	return rows
}

func wrapped(columns [][]*item, cuts []int, perRow int) block {
	b := block{columns: columns}
	top := 0.0
	for _, row := range rows(columns, cuts, perRow) {
		laneTops := []float64{top}
		for _, height := range assignLanes(row) {
			laneTops = append(laneTops, laneTops[len(laneTops)-1]+height+Gap)
		}
		x := 0.0
		for _, column := range row {
			width := 0.0
			if x > 0 {
				x += Grid * float64(min(len(column)-1, 2)) // for the wires that fan out
			}
			for _, it := range column {
				it.at = Point{X: x, Y: laneTops[it.lane]}
				width, b.width = max(width, it.Width()+it.LabelRoom()), max(b.width, x+it.Width())
			}
			if x += width + Gap; len(column) > 1 {
				x += Grid // for the wires that join again
			}
		}
		b.height = laneTops[len(laneTops)-1] - Gap
		top = b.height + Gap + Grid
	}
	return b
}

// assignLanes keeps each item level with the highest that leads to it, where
// there is room, and returns the height of each lane.
func assignLanes(row [][]*item) (heights []float64) {
	for _, column := range row {
		for _, it := range column {
			it.lane = -1
			for _, earlier := range it.earlier {
				if earlier.column >= row[0][0].column && (it.lane < 0 || earlier.lane < it.lane) {
					it.lane = earlier.lane
				}
			}
		}
		slices.SortFunc(column, func(a, b *item) int { return cmp.Or(max(a.lane, 0)-max(b.lane, 0), a.visit-b.visit) })
		free := 0
		for _, it := range column {
			it.lane = max(it.lane, free)
			if free = it.lane + 1; free > len(heights) {
				heights = append(heights, 0)
			}
			heights[it.lane] = max(heights[it.lane], it.Height())
		}
	}
	return heights
}
