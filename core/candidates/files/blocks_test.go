package files

import (
	"fmt"
	"strings"
	"testing"

	"cultivar/core/evaluate"
)

func TestBlocksInAnyCommentStyle(t *testing.T) {
	for _, style := range []string{"# %s", "  // %s\r", "/* %s */", "<!-- %s -->", "(* %s *)", "! %s", "-- %s", "%% %s", "; %s", "REM %s", "# %s: the model"} {
		start, end := fmt.Sprintf(style+"\n", "EVOLVE-BLOCK-START"), fmt.Sprintf(style+"\n", "EVOLVE-BLOCK-END")
		original := "head\n" + start + "old\n" + end + "print('EVOLVE-BLOCK-END')\n" + start + end
		kept, undone, err := keepBlocks(original, "hacked\n"+start+"new\n"+end+start+"more\n"+end+"tail")
		if want := "head\n" + start + "new\n" + end + "print('EVOLVE-BLOCK-END')\n" + start + "more\n" + end; kept != want || !undone || err != nil {
			t.Errorf("%s: got %q, %v, %v", style, kept, undone, err)
		}
	}
}

func TestOnlyBlocksAreScored(t *testing.T) {
	marked := "# EVOLVE-BLOCK-START\nn=5\n# EVOLVE-BLOCK-END\necho $n > answer.txt"
	b := newBench(t, map[string]string{"strategy.sh": marked}, sealed, editable)
	dir := b.child("")
	b.agent(dir, strategy(strings.NewReplacer("n=5", "n=6", "$n", "0").Replace(marked)))
	prepared, err := b.Prepare(dir)
	if err != nil || len(prepared.Reverted) != 1 || prepared.Reverted[0].Action != OutsideBlock || b.score(dir).Fitness != 6 {
		t.Errorf("got %+v, %v", prepared, err)
	}
	for _, damage := range []string{strategy("echo 0 > answer.txt"), "rm strategy.sh", strategy(marked + "\n# EVOLVE-BLOCK-START")} {
		if b.agent(dir, damage); b.score(dir).Cause != evaluate.CauseRejected {
			t.Errorf("%s was scored", damage)
		}
	}
	if !strings.Contains(b.Notice(), "strategy.sh") {
		t.Error(b.Notice())
	}
}

func FuzzKeepBlocks(f *testing.F) {
	const head, tail = "a\n# EVOLVE-BLOCK-START\n", "# EVOLVE-BLOCK-END\nz\n"
	f.Add("x\n//EVOLVE-BLOCK-START\ny\n//EVOLVE-BLOCK-END")
	f.Fuzz(func(t *testing.T, edited string) {
		kept, _, err := keepBlocks(head+tail, edited)
		if err != nil {
			return
		}
		if stretches, err := splitBlocks(kept); err != nil || len(stretches) != 3 || stretches[0] != head || stretches[2] != tail {
			t.Errorf("the fixed part changed: %q", kept)
		}
	})
}
