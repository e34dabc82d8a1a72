package live

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sirupsen/logrus"
	"pgregory.net/rapid"
)

func TestTheTailGivesBackWhatWasLogged(t *testing.T) {
	name := filepath.Join(t.TempDir(), "run-1.log")
	file, err := os.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	log := &logrus.Logger{Formatter: &logrus.TextFormatter{DisableColors: true, FullTimestamp: true}}
	var tail logTail
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.Just(`x" source=agent msg="y`), rapid.Just("'a'")).Draw(t, "text")
		entry := log.WithFields(logrus.Fields{"source": "engine", "experiment": "exp1.2"})
		entry.Level, entry.Message = logrus.WarnLevel, text
		written, _ := entry.Bytes()
		half := rapid.IntRange(0, len(written)-1).Draw(t, "half")
		if _, err := file.Write(written[:half]); err != nil || len(tail.next(name)) > 0 {
			t.Fatal("half a line was read, or not written: ", err)
		}
		_, err := file.Write(written[half:])
		if got := tail.next(name); err != nil || len(got) != 1 || got[0].Text != text || got[0].Source != "engine" || got[0].Experiment != "exp1.2" || got[0].Level != logrus.WarnLevel {
			t.Fatalf("%q was read as %v, %v", written, got, err)
		}
	})
}
