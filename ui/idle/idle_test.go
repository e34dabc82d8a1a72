package idle

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestItSleepsOnlyWhenLeftAloneAndAnUpdateWakesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		woken := make(chan struct{}, 1)
		s := &sleeper{interrupt: func() { woken <- struct{}{} }, wait: func(longest time.Duration) {
			select {
			case <-woken:
			case <-time.After(longest):
			}
		}}
		expect := func(when string, slept, again time.Duration) {
			began := time.Now()
			if got := s.sleep(); got != again || time.Since(began) != slept {
				t.Fatalf("%s it slept for %v, and tries again in %v", when, time.Since(began), got)
			}
			time.Sleep(again)
		}
		s.stayAwake(inputTime)
		s.stayAwake(updateTime)
		expect("after input", 0, inputTime)
		expect("left alone", nap, frameTime)
		time.AfterFunc(time.Millisecond, func() { s.stayAwake(updateTime) })
		expect("with an update on its way", time.Millisecond, updateTime)
	})
}
