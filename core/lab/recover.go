package lab

import (
	"cmp"
	"fmt"
	"strings"
	"syscall"

	"github.com/goccy/go-json"

	"cultivar/agents"
	"cultivar/core/ledger"
	"cultivar/core/store"
	"cultivar/sandbox/guard"
)

// intent is written down before a call, so that one cut short by a crash is charged.
type intent struct {
	Seq    int           `json:"seq"`
	Node   string        `json:"node"`
	Model  string        `json:"model"`
	Tokens int           `json:"tokens"`
	Price  *agents.Price `json:"price,omitempty"`
}

// chargeInterrupted charges each call that a crash cut short for its prompt, which
// is all that is known of it.
func chargeInterrupted(book *ledger.Book) error {
	var intents []intent
	err := book.EachCheckpoint(intentPrefix, func(_ string, state []byte) error {
		intents = append(intents, intent{})
		return json.Unmarshal(state, &intents[len(intents)-1])
	})
	for _, cut := range intents {
		call := store.Call{Model: cut.Model, Tokens: cut.Tokens, Error: "a crash cut it short; only its prompt is counted"}
		if cut.Price != nil {
			call.USD = new(cut.Price.Of(agents.Usage{Input: cut.Tokens}))
		}
		err = cmp.Or(err, book.RecordCall(cut.Seq, cut.Node, call))
	}
	book.DropCheckpoints(intentPrefix)
	return err
}

// recoverFolders undoes the work that a crash kept from being recorded.
func (l *Lab) recoverFolders() error {
	var recorded []string
	err := l.Ledger.Do(func(book *ledger.Book) error {
		return book.EachCheckpoint("", func(name string, state []byte) error {
			var reply Reply
			if strings.HasSuffix(name, "/"+replyName) && json.Unmarshal(state, &reply) == nil {
				recorded = append(recorded, l.Project.Path(reply.Folder))
			}
			return nil
		})
	})
	if err != nil || l.Scratch != "" { // a trial's record knows nothing of the project's runs
		return err
	}
	recoveries, err := l.vault.Recover(recorded...)
	for _, recovery := range recoveries {
		l.Logger(FromEngine, "").Infof("Undid interrupted work in %s: %s", recovery.Folder, guard.Describe(recovery.Reverted))
	}
	return err
}

// fullBelow is so little room that a failure is more likely the disk's than the candidate's.
const fullBelow = 256 << 10

// checkDisk keeps a full disk from being recorded as a candidate's or an agent's failure.
func (l *Lab) checkDisk() error {
	var disk syscall.Statfs_t
	if syscall.Statfs(l.Project.Root, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < fullBelow {
		return fmt.Errorf("%s: %w", l.Project.Root, syscall.ENOSPC)
	}
	return nil
}
