package mcpclient

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestBackoffGrowsAndIsForgottenAfterAGoodRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pauses []time.Duration
		ended := time.Now()
		retry(t.Context(), func() bool {
			if pauses = append(pauses, time.Since(ended)); len(pauses) == 10 {
				time.Sleep(time.Hour)
			}
			ended = time.Now()
			return len(pauses) < 11
		})
		if got, want := fmt.Sprint(pauses), "[0s 250ms 500ms 1s 2s 4s 8s 16s 30s 30s 250ms]"; got != want {
			t.Errorf("the pauses are %s, want %s", got, want)
		}
	})
}
