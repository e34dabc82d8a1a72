//go:build integration

package files

import "testing"

// It also sets up the example's environment, with the installers that the machine has.
func TestIntegrationDiabetesExample(t *testing.T) {
	const ridge = "from sklearn.linear_model import Ridge\nStrategy.__init__ = lambda self, params: setattr(self, 'model', Ridge(0.1))"
	example{"diabetes", span{3000, 6000}, span{2000, 4000}, []attempt{
		{appended: ridge, score: span{2000, 4000}},
		{appended: "from sklearn.datasets import load_diabetes; load_diabetes()", failure: "may learn only from"},
	}}.check(t)
}
