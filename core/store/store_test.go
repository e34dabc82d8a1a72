package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cultivar/core/store"
)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t interface{ Fatal(...any) }, root string) (*store.Writer, *store.Journal) {
	writer, err := store.OpenWriter(root)
	must(t, err)
	journal, err := writer.Create(store.Run{State: store.Running})
	must(t, err)
	must(t, journal.Commit())
	return writer, journal
}

// TestFeedFollowsAnySequenceOfWrites also requires the chain to verify after each, and old snapshots never to change.
func TestFeedFollowsAnySequenceOfWrites(t *testing.T) {
	root := filepath.Join(t.TempDir(), "odd ?#%& name")
	writer, _ := begin(t, root)
	defer writer.Close()
	reader, err := store.OpenReader(root)
	must(t, err)
	defer reader.Close()
	rapid.Check(t, func(t *rapid.T) {
		journal, err := writer.Create(store.Run{State: store.Running})
		must(t, err)
		feed, was, last := reader.Follow(journal.Run.ID), "", &store.Snapshot{}
		for range rapid.IntRange(1, 3).Draw(t, "commits") {
			for range rapid.IntRange(0, 8).Draw(t, "writes") {
				must(t, write(t, journal))
			}
			must(t, journal.Commit())
			next, err := feed.Poll()
			must(t, err)
			whole, err := reader.Snapshot(journal.Run.ID)
			must(t, err)
			if !reflect.DeepEqual(next, whole) || was != "" && describe(last) != was {
				t.Fatalf("followed:\n%s\nread whole:\n%s", describe(next), describe(whole))
			}
			was, last = describe(next), next
		}
	})
	must(t, reader.Verify())
}

func describe(s *store.Snapshot) (text string) {
	for _, e := range s.Experiments {
		text += fmt.Sprintln(*e)
	}
	return text
}

func write(t *rapid.T, journal *store.Journal) error {
	text, fitness := rapid.String().Draw(t, "text"), rapid.Float64().Draw(t, "fitness")
	name := rapid.SampledFrom([]string{"a", "a/", "a/b", "ab", "a\x1f"}).Draw(t, "name")
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); {
	case kind == 0 || journal.Run.Experiments == 0:
		return journal.Add(&store.Experiment{ID: "e", Status: store.StatusPending, Error: text})
	case kind == 1:
		_, err := journal.Update(rapid.IntRange(1, journal.Run.Experiments).Draw(t, "seq"), func(e *store.Experiment) {
			e.Status, e.Fitness, e.Candidate = store.StatusScored, fitness, []byte(`{"x":1}`)
		})
		return err
	case kind == 2:
		return journal.AddNote(1, store.Note{Comment: text})
	case kind == 3:
		journal.SaveCheckpoint(name, []byte("state "+text))
	case kind == 4:
		journal.DropCheckpoints(name)
	}
	return journal.AddGeneration(store.Generation{Best: fitness})
}

func smallRecord(t *testing.T) (root, file string) {
	root = t.TempDir()
	writer, journal := begin(t, root)
	for range 200 {
		must(t, journal.Add(&store.Experiment{ID: "e", Status: store.StatusScored, Fitness: 1, Error: strings.Repeat("x", 500)}))
	}
	journal.SaveCheckpoint("main", []byte("{}"))
	must(t, errors.Join(journal.AddNote(1, store.Note{Comment: "a"}), journal.Commit(), journal.Commit(), writer.Close()))
	return root, filepath.Join(root, ".cultivar", "record.db")
}

func verify(root string) error {
	reader, err := store.OpenReader(root)
	if err != nil {
		return err
	}
	defer reader.Close()
	return reader.Verify()
}

func TestVerifyFindsWhatWasAltered(t *testing.T) {
	for statement, want := range map[string]string{
		"UPDATE experiments SET fitness = 0 WHERE key & 255 = 7": "not those that were committed",
		"DELETE FROM notes":                     "not those that were committed",
		"UPDATE checkpoints SET state = '[]'":   "not those that were committed",
		"DELETE FROM chain WHERE key & 255 = 2": "broken at commit 2",
		"DELETE FROM chain WHERE key & 255 = 3": "ends at commit 2 of 3",
		"PRAGMA user_version = 2":               "install a newer Cultivar",
	} {
		root, file := smallRecord(t)
		db, err := sql.Open("sqlite", file)
		must(t, err)
		_, err = db.Exec(statement)
		must(t, errors.Join(err, db.Close()))
		if err := verify(root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", statement, err)
		}
	}
}

func TestTruncatedRecordIsNeverTakenForANewOne(t *testing.T) {
	for _, size := range []int64{0, 50, 4096, 60_000} {
		root, file := smallRecord(t)
		must(t, os.MkdirAll(filepath.Join(root, ".cultivar", "logs", "run-1.log"), 0o755))
		must(t, os.Truncate(file, size))
		writer, err := store.OpenWriter(root)
		if err == nil {
			err = errors.Join(writer.Close(), errors.New("it opened"))
		}
		if !strings.Contains(err.Error(), "restore it from a backup") {
			t.Errorf("at %d bytes: %v", size, err)
		}
		must(t, os.Rename(file, file+".damaged"))
		writer, _ = begin(t, root)
		must(t, writer.Close())
	}
}

func TestRunOfADeadControllerShowsAsStopped(t *testing.T) {
	root, _ := smallRecord(t)
	reader, err := store.OpenReader(root)
	must(t, err)
	defer reader.Close()
	for _, controlled := range []bool{false, true} {
		if controlled {
			writer, err := store.OpenWriter(root)
			must(t, err)
			defer writer.Close()
		}
		if run, err := reader.Latest(); err != nil || run.State != store.Stopped {
			t.Errorf("with a new controller %v: %s, %v", controlled, run.State, err)
		}
	}
}
