package report

import (
	"cmp"
	"fmt"
	"strings"

	"cultivar/core/report/plot"
	"cultivar/core/store"
)

// Entry is a long text under a title: a prompt, a reply or an evaluator's output.
type Entry struct {
	Title, Text string
	Failed      bool
}

// Conversation lists the prompts and replies in an experiment's notes.
func Conversation(notes []store.Note) (entries []Entry) {
	for i, note := range notes {
		call := note.Call
		if call == nil {
			continue
		}
		reply := fmt.Sprintf("%s, %s, %s, cost %s", cmp.Or(call.Model, call.Backend), plot.Seconds.Format(call.Duration.Seconds()),
			Count(call.Tokens, "token"), Cost(spentOn(notes[i:i+1])))
		entries = append(entries,
			Entry{Title: strings.TrimSuffix("Prompt: "+note.Node, ": "), Text: call.Prompt},
			Entry{Title: "Reply: " + reply, Text: strings.TrimSpace(call.Reply + "\n" + call.Error), Failed: call.Error != ""})
	}
	return entries
}

// Output lists what the evaluator printed, each time it ran.
func Output(notes []store.Note) (entries []Entry) {
	titles := map[store.Purpose]string{
		store.ForScore: "Evaluation", store.FromCache: "Not evaluated", store.ForRepeat: "Repeat", store.ForHoldout: "Holdout", store.ForCheck: "Second-stage check",
	}
	for _, note := range notes {
		if e := note.Evaluation; e != nil {
			outcome := cmp.Or(string(e.Result.Cause), Number(e.Result.Fitness))
			text := strings.TrimSpace(e.Result.Output + "\n" + e.Result.Error)
			entries = append(entries, Entry{Title: titles[e.Purpose] + ": " + outcome, Text: text, Failed: e.Result.Failed()})
		}
	}
	return entries
}

// spentOn totals the calls in some notes, as a run would.
func spentOn(notes []store.Note) (spent store.Run) {
	for _, note := range notes {
		if call := note.Call; call != nil {
			spent.Calls++
			spent.Tokens += call.Tokens
			if call.USD == nil {
				spent.Unpriced++
			} else {
				spent.USD += *call.USD
			}
		}
	}
	return spent
}
