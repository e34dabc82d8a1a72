package store

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func outlined(s *Snapshot) (text []string) {
	for e := range s.Outlines() {
		text = append(text, fmt.Sprint(e.Seq, s.Score(e.Seq), e.Status, e.Fitness, e.Parents, e.Search, e.Operator, e.Generation, e.Slot, e.Verdict, e.Retired,
			e.Infeasible, e.Unconfirmed, e.Inherited, e.Evaluation, e.Elapsed, e.RunTokens, e.RunUSD))
	}
	return text
}

func TestAFeedThatHoldsFewExperimentsStillReachesAll(t *testing.T) {
	root := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	writer, err := OpenWriter(root)
	check(err)
	defer writer.Close()
	var reader *Reader
	var last *Snapshot
	rapid.Check(t, func(t *rapid.T) {
		journal, err := writer.Create(Run{State: Running})
		check(err)
		check(journal.Commit())
		if reader == nil {
			reader, err = OpenReader(root)
			check(err)
		}
		feed, count, flag := reader.follow(journal.Run.ID, 2), rapid.IntRange(0, 9), rapid.Bool()
		var was []string
		last = &Snapshot{}
		for range 3 {
			for i := range 5 {
				e := &Experiment{
					ID: fmt.Sprint("e", count.Draw(t, "id")), Status: StatusScored, Fitness: float64(count.Draw(t, "fitness")), Parents: rapid.SliceOfN(count, 0, 3).Draw(t, "parents"),
					Search: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "search"), Infeasible: flag.Draw(t, "infeasible"), Inherited: flag.Draw(t, "inherited"),
					Generation: i, Slot: i + 1, Evaluation: i + 2, Elapsed: 7, RunTokens: i + 3, RunUSD: 0.5, Title: "kept in the record",
				}
				if i < 3 {
					check(journal.Add(e))
				} else {
					e.Seq = rapid.IntRange(1, journal.Run.Experiments).Draw(t, "seq")
					_, err := journal.Update(e.Seq, func(old *Experiment) { e.ID, *old = old.ID, *e })
					check(err)
				}
			}
			check(journal.Commit())
			next, err := feed.Poll()
			check(err)
			whole, err := reader.Snapshot(journal.Run.ID)
			check(err)
			if !slices.Equal(outlined(next), outlined(whole)) || !slices.Equal(outlined(last), was) || len(next.Experiments) != 2 {
				t.Fatalf("followed %q\nread whole %q", outlined(next), outlined(whole))
			}
			for i, e := range slices.Collect(next.All()) {
				if !reflect.DeepEqual(e, whole.Experiments[i]) || !reflect.DeepEqual(e, next.At(i+1)) {
					t.Fatalf("experiment %d is %v and %v, not %v", i+1, e, next.At(i+1), whole.Experiments[i])
				}
			}
			was, last = outlined(next), next
		}
	})

	check(reader.Close())
	last.older.shelf.forget(1)
	if all := slices.Collect(last.All()); len(all) != last.Len() || !strings.Contains(all[0].Error, "cannot be read") {
		t.Errorf("without its record the snapshot has %d experiments, the first being %v", len(all), all[0])
	}
}
