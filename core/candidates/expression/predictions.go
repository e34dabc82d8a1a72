package expression

import "math"

// Point is one row's target and a formula's value for it.
type Point struct {
	Measured, Predicted float64
	HeldOut             bool
}

// Target is the name of the column that formulas predict.
func (k *Kind) Target() string { return k.target }

// Predictions returns an encoded formula's values on a fair sample of at most limit
// rows. Rows on which it has no finite value are left out.
func (k *Kind) Predictions(encoded []byte, limit int) ([]Point, error) {
	_, f, err := k.decode(encoded)
	if err != nil {
		return nil, err
	}
	held := len(k.rows.Target) - k.fitRows
	fitted := min(k.fitRows, max(0, limit-min(held, limit/2)))
	held = min(held, max(0, limit-fitted))
	rows := k.rows.Slice(k.fitRows-fitted, k.fitRows+held)
	var points []Point
	for i, value := range predict(f, rows) {
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			points = append(points, Point{rows.Target[i], value, i >= fitted})
		}
	}
	return points, nil
}
