// Package tree draws a run's experiments as a family tree, on the editor's camera.
package tree

import (
	"cmp"
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/core/report"
	"cultivar/core/report/figure"
	"cultivar/core/store"
	"cultivar/ui/camera"
)

// Sizes in the world.
const (
	cardWidth, cardHeight = 124, 40
	columnPitch, rowPitch = 176, 50
	bandPadding           = 18
	bandGap               = 64 // leaves room for the next band's name
	maxGridRows           = 40
)

// node is an experiment's place in the tree. Nodes are indexed by Seq.
type node struct {
	parent   int32 // the main one, or 0
	children int32
	// folded counts the descendants that are hidden under it.
	folded int32
	column int32
	band   int32
	y      float32 // of its centre
	shade  float32
	hidden bool
	onPath bool // to the best
}

// band is one branch or search: a strip of columns, each sorted from the top down.
type band struct {
	name    string
	columns [][]int32
	first   int32 // the number of its first column
	// top and bottom are its edges in the world.
	top, bottom float32
}

// layout places every experiment of a snapshot.
type layout struct {
	*store.Snapshot
	nodes []node
	bands []*band
	// bridges are the nodes whose parent is in another band.
	bridges []int32
	path    []int32
	columns int32
	height  float32
	// pitch is the distance between columns, which the tree widens while it is zoomed out.
	pitch float32
}

// arrange puts each experiment one column to the right of its main parent. In each
// column, children keep their parents' order, so no main edges cross, and sit as
// near their parents as they can. A column is only as tall as its nodes need, which
// keeps a long run a ribbon where a layout by subtrees would grow with its leaves.
func arrange(s *store.Snapshot, collapsed map[int]bool) *layout {
	l := &layout{Snapshot: s, nodes: make([]node, s.Len()+1), pitch: columnPitch}
	l.link(collapsed)
	top := float32(0)
	for index, members := range l.group() {
		b := l.bands[index]
		l.fill(b, members)
		l.stack(b, top)
		top, l.height, l.columns = b.bottom+bandGap, b.bottom, max(l.columns, b.first+int32(len(b.columns)))
	}
	for _, seq := range report.Path(s, s.Run.Best) {
		l.nodes[seq].onPath = true
		l.path = append(l.path, int32(seq))
	}
	return l
}

func (l *layout) link(collapsed map[int]bool) {
	ranking := figure.Rank(l.Snapshot)
	for e := range l.Outlines() {
		n := &l.nodes[e.Seq]
		n.shade = ranking.Shade(e.Fitness)
		if main := report.MainParent(l.Snapshot, e); main != 0 {
			parent := &l.nodes[main]
			parent.children++
			n.parent, n.column, n.hidden = int32(main), parent.column+1, parent.hidden || collapsed[main]
		}
	}
	for _, n := range slices.Backward(l.nodes) {
		if n.hidden {
			l.nodes[n.parent].folded += n.folded + 1
		}
	}
}

// group makes a band for each search, and returns the members of each. The baseline joins the first.
func (l *layout) group() (members [][]int32) {
	indexes := map[string]int32{}
	for e := range l.Outlines() {
		n, name := &l.nodes[e.Seq], e.Search
		if n.hidden {
			continue
		}
		if e.Seq == l.Run.Baseline && e.Seq < l.Len() {
			name = l.At(e.Seq + 1).Search
		}
		index, known := indexes[name]
		if !known {
			index = int32(len(members))
			indexes[name], members, l.bands = index, append(members, nil), append(l.bands, &band{name: name})
		}
		n.band, members[index] = index, append(members[index], int32(e.Seq))
		if n.parent != 0 && l.nodes[n.parent].band != index {
			l.bridges = append(l.bridges, int32(e.Seq))
		}
	}
	return members
}

// fill sorts a band's members into columns. If most have no relatives, as in a
// random search, those are set in a grid after the others, in the order proposed.
func (l *layout) fill(b *band, members []int32) {
	b.first = math.MaxInt32
	var loose []int32
	free := int32(0)
	for _, seq := range members {
		if n := &l.nodes[seq]; n.parent == 0 && n.children == 0 {
			loose = append(loose, seq)
		} else {
			free = max(free, n.column+1)
		}
	}
	if 2*len(loose) > len(members) {
		rows := min(maxGridRows, max(5, int(math.Sqrt(float64(len(loose))))/5*5))
		for i, seq := range loose {
			l.nodes[seq].column = free + int32(i/rows)
		}
	}
	for _, seq := range members {
		b.first = min(b.first, l.nodes[seq].column)
	}
	for _, seq := range members {
		index := int(l.nodes[seq].column - b.first)
		for len(b.columns) <= index {
			b.columns = append(b.columns, nil)
		}
		b.columns[index] = append(b.columns[index], seq)
	}
}

// stack gives a band's nodes their heights, below top.
func (l *layout) stack(b *band, top float32) {
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for _, column := range b.columns {
		if len(column) > 0 {
			l.spread(column)
			low, high = min(low, l.nodes[column[0]].y), max(high, l.nodes[column[len(column)-1]].y)
		}
	}
	shift := top + bandPadding + cardHeight/2 - low
	for _, column := range b.columns {
		for _, seq := range column {
			l.nodes[seq].y += shift
		}
	}
	b.top, b.bottom = top, top+high-low+cardHeight+2*bandPadding
}

func (l *layout) frame(b *band) camera.Rect {
	side := (l.pitch-columnPitch)/2 + cardWidth/2 + bandPadding
	return camera.Box(float32(b.first)*l.pitch-side, b.top, float32(len(b.columns)-1)*l.pitch+2*side, b.bottom-b.top)
}

// wanted is the height that a node would take if it were alone.
func (l *layout) wanted(seq int32) float32 {
	n := &l.nodes[seq]
	if parent := &l.nodes[n.parent]; n.parent != 0 && parent.band == n.band {
		return parent.y
	}
	return 0
}

// spread moves a column's nodes apart as little as it can: runs that would
// overlap are pooled, and each pool is centred on what its members want.
func (l *layout) spread(column []int32) {
	slices.SortFunc(column, func(a, b int32) int { return cmp.Or(cmp.Compare(l.wanted(a), l.wanted(b)), cmp.Compare(a, b)) })
	type pool struct{ sum, size float64 }
	var pools []pool
	for row, seq := range column {
		next := pool{float64(l.wanted(seq)) - float64(row)*rowPitch, 1}
		for len(pools) > 0 && pools[len(pools)-1].sum/pools[len(pools)-1].size >= next.sum/next.size {
			last := pools[len(pools)-1]
			pools, next = pools[:len(pools)-1], pool{last.sum + next.sum, last.size + next.size}
		}
		pools = append(pools, next)
	}
	row := 0
	for _, p := range pools {
		for range int(p.size) {
			l.nodes[column[row]].y = float32(math.Round(p.sum/p.size)) + float32(row)*rowPitch
			row++
		}
	}
}

func (l *layout) shows(seq int) bool { return seq > 0 && seq < len(l.nodes) && !l.nodes[seq].hidden }

func (l *layout) card(seq int32) camera.Rect {
	n := &l.nodes[seq]
	return camera.Box(float32(n.column)*l.pitch-cardWidth/2, n.y-cardHeight/2, cardWidth, cardHeight)
}

// eachColumn visits the runs of nodes whose cards touch a part of the world.
func (l *layout) eachColumn(within camera.Rect, visit func(seqs []int32)) {
	from := int(math.Ceil(float64((within.Min.X - cardWidth/2) / l.pitch)))
	to := int(math.Floor(float64((within.Max.X + cardWidth/2) / l.pitch)))
	for _, b := range l.bands {
		if !l.frame(b).Overlaps(within) {
			continue
		}
		for index := max(from-int(b.first), 0); index <= min(to-int(b.first), len(b.columns)-1); index++ {
			column := b.columns[index]
			visit(column[l.rowAt(column, within.Min.Y-cardHeight/2):l.rowAt(column, within.Max.Y+cardHeight/2)])
		}
	}
}

// rowAt counts the nodes of a column that are above a height.
func (l *layout) rowAt(column []int32, y float32) int {
	row, _ := slices.BinarySearchFunc(column, y, func(seq int32, y float32) int { return cmp.Compare(l.nodes[seq].y, y) })
	return row
}

// nearest returns the node closest to a point, of those that touch a part of the world, or 0.
func (l *layout) nearest(to fyne.Position, within camera.Rect) (nearest int32) {
	least := float32(math.MaxFloat32)
	l.eachColumn(within, func(seqs []int32) {
		for _, seq := range seqs {
			if distance := camera.Distance(l.card(seq).Center(), to); distance < least {
				nearest, least = seq, distance
			}
		}
	})
	return nearest
}
