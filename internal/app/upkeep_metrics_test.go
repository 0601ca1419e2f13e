package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"countersign/internal/testkit"
)

// scrape returns the status of /metrics, and its values by name and labels.
func (o office) scrape(token string) (status int, values map[string]float64) {
	o.t.Helper()
	request, err := http.NewRequestWithContext(o.t.Context(), http.MethodGet, o.URL+"/metrics", nil)
	testkit.Must(o.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	testkit.Must(o.t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return response.StatusCode, nil
	}
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(response.Body)
	testkit.Must(o.t, err)
	values = map[string]float64{}
	for _, family := range families {
		samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		testkit.Must(o.t, err)
		for _, sample := range samples {
			values[sample.Metric.String()] = float64(sample.Value)
		}
	}
	return http.StatusOK, values
}

func TestMetricsOfARealShift(t *testing.T) {
	t.Parallel()
	o := openOffice(t, "")
	o.workAShift()
	o.Clock.Advance(10 * time.Minute)

	for _, token := range []string{"", o.Token("bot")} {
		if status, _ := o.scrape(token); status != http.StatusUnauthorized {
			t.Errorf("without a user's token, /metrics answers %d", status)
		}
	}
	_, values := o.scrape(o.ana.Token)
	for series, want := range map[string]float64{
		`calls_total{outcome="succeeded", server="shop"}`:        2,
		`calls_total{outcome="replayed", server="shop"}`:         1,
		`calls_total{outcome="failed", server="shop"}`:           1,
		`calls_total{outcome="outcome_unknown", server="shop"}`:  2,
		`calls_total{outcome="approval_pending", server="shop"}`: 3,
		`added_latency_seconds_count`:                            9,
		`approval_queue_depth`:                                   1,
		`unknown_outcomes`:                                       1,
		`server_up{server="shop"}`:                               1,
		`store_up`:                                               1,
	} {
		if got := values["countersign_"+series]; got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
	for _, series := range []string{"approval_queue_age_seconds", "unknown_outcome_age_seconds"} {
		if got := values["countersign_"+series]; got < 600 || got > 1200 {
			t.Errorf("after ten minutes, %s is %v", series, got)
		}
	}
}
