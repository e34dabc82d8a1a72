package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// cholesky is a lower factor, packed by rows. Unlike gonum's it grows and shrinks
// by a row in place, and gives the same bits however it came to its size.
type cholesky struct {
	n    int
	data []float64
}

func (c *cholesky) row(i int) []float64 { return c.data[i*(i+1)/2:][:i+1] }

// extend adds a row of the matrix, diagonal last, and overwrites it. A pivot is
// never let fall below floor, which treats a redundant point as slightly noisy.
func (c *cholesky) extend(row []float64, floor float64) {
	known := row[:c.n]
	c.forward(known)
	row[c.n] = math.Sqrt(max(row[c.n]-floats.Dot(known, known), floor))
	c.data = append(c.data, row[:c.n+1]...)
	c.n++
}

func (c *cholesky) truncate(n int) { c.n, c.data = n, c.data[:n*(n+1)/2] }

// forward overwrites b with L⁻¹b, using as many rows as b has.
func (c *cholesky) forward(b []float64) {
	for i := range b {
		row := c.row(i)
		b[i] = (b[i] - floats.Dot(row[:i], b[:i])) / row[i]
	}
}

// backward overwrites b with L⁻ᵀb.
func (c *cholesky) backward(b []float64) {
	for i := len(b) - 1; i >= 0; i-- {
		row := c.row(i)
		b[i] /= row[i]
		floats.AddScaled(b[:i], -b[i], row[:i])
	}
}

// inverse returns the lower triangle of the matrix's inverse.
func (c *cholesky) inverse() [][]float64 {
	columns := square(c.n) // of L⁻¹
	for j, column := range columns {
		column[j] = 1 / c.row(j)[j]
		for i := j + 1; i < c.n; i++ {
			row := c.row(i)
			column[i] = -floats.Dot(row[j:i], column[j:i]) / row[i]
		}
	}
	inverse := square(c.n)
	for i := range inverse {
		for j := range i + 1 {
			inverse[i][j] = floats.Dot(columns[i][i:], columns[j][i:])
		}
	}
	return inverse
}

func square(n int) [][]float64 {
	rows, data := make([][]float64, n), make([]float64, n*n)
	for i := range rows {
		rows[i] = data[i*n:][:n]
	}
	return rows
}
