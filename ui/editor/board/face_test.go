package board

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"cultivar/ui/style/styletest"
)

func TestATitleBreaksAtASpaceOrWithinChinese(t *testing.T) {
	styletest.New(t)
	for title, want := range map[string][]string{
		"Score  it":            {"Score it"},
		"Score the best child": {"Score the", "best child"},
		"评估最好的候选":              {"评估最好", "的候选"},
	} {
		room := max(fyne.MeasureText(want[0], titleSize, bold).Width, fyne.MeasureText(want[len(want)-1], titleSize, bold).Width) + 1
		if got := twoLines(title, room, titleSize); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
