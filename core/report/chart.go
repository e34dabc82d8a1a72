package report

import (
	"fmt"
	"strings"

	"cultivar/core/project"
	"cultivar/core/report/figure"
	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// Chart builds the chart of a run that has a name, such as "fitness".
func Chart(p *project.Project, s *store.Snapshot, name string) (*plot.Plot, error) {
	var names []string
	for _, f := range figure.For(s) {
		if strings.EqualFold(f.Name, name) {
			return f.Build(figure.Source{Snapshot: s, Data: figure.DataOf(p)})
		}
		names = append(names, f.Name)
	}
	return nil, fmt.Errorf("run %d has no chart %q; use one of %s", s.Run.ID, name, strings.Join(names, ", "))
}
