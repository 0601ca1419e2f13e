package history

import (
	"context"
	"time"

	"countersign/models"
)

const (
	minute = models.Instant(time.Minute / time.Microsecond)
	hour   = 60 * minute

	prevented = "prevented" // the one tally that is not named after a state
)

// Counts says what happened in a stretch of time.
type Counts struct {
	Start time.Time
	// States counts each operation once: under the state that it is in now, at
	// the time of its outcome, or of its first attempt if it has none yet.
	States map[models.State]int
	// Prevented counts the repeats that ran nothing: retries that were replayed,
	// joined or blocked, and held duplicates that were denied or given the earlier result.
	Prevented int
}

// Calls returns how many operations there were.
func (c Counts) Calls() (n int) {
	for _, count := range c.States {
		n += count
	}
	return n
}

func (c *Counts) add(name string, n int) {
	if name == prevented {
		c.Prevented += n
	} else if n != 0 {
		c.States[models.State(name)] += n
	}
}

// Activity is what the overview shows.
type Activity struct {
	Steps []Counts // oldest first, empty ones included
	Total Counts
	// TimeToDecision is the median wait of the latest thousand held calls that a
	// person decided, of which there were Decisions.
	TimeToDecision time.Duration
	Decisions      int
	Behind         bool
}

// Activity counts the last n steps of time, of which the last holds the present.
// A step is whole minutes, and starts at a multiple of itself since 1970 in UTC.
func (l *Log) Activity(ctx context.Context, step time.Duration, n int) (Activity, error) {
	if step < time.Minute || step%time.Minute != 0 || n < 1 || n > 1000 {
		return Activity{}, models.Refuse(models.ErrInvalid, "A chart has 1 to 1000 steps of whole minutes.")
	}
	activity := Activity{Behind: l.feed.CatchUp(ctx)}
	size, now := models.Instant(step.Microseconds()), l.store.Now()
	since := now - now%size - models.Instant(n-1)*size
	activity.Total = newCounts(since)
	for i := range models.Instant(n) {
		activity.Steps = append(activity.Steps, newCounts(since+i*size))
	}
	width := minute
	if size%hour == 0 {
		width = hour
	}
	var sums []struct {
		Step, Count int
		Name        string
	}
	view := l.read(ctx)
	err := view.DB().Raw(`SELECT (start - ?) / ? AS step, name, CAST(sum(count) AS BIGINT) AS count FROM log_tallies
		WHERE width = ? AND start >= ? AND start <= ? GROUP BY 1, 2`, since, size, width, since, now).Scan(&sums).Error
	if err != nil {
		return activity, err
	}
	for _, sum := range sums {
		activity.Steps[sum.Step].add(sum.Name, sum.Count)
		activity.Total.add(sum.Name, sum.Count)
	}
	activity.TimeToDecision, activity.Decisions, err = timeToDecision(view, since)
	return activity, err
}

func newCounts(start models.Instant) Counts {
	return Counts{Start: start.Time(), States: map[models.State]int{}}
}

// count sums the minutes that a period touches, by the hour where it covers one.
func count(view models.View, since, until models.Instant) (Counts, error) {
	since -= since % minute
	firstHour := since + (hour-since%hour)%hour
	lastHour := max(until-until%hour, firstHour)
	var sums []struct {
		Name  string
		Count int
	}
	const part = "SELECT name, count FROM log_tallies WHERE width = ? AND start >= ? AND start < ?"
	err := view.DB().Raw("SELECT name, CAST(sum(count) AS BIGINT) AS count FROM ("+part+" UNION ALL "+part+" UNION ALL "+part+") AS parts GROUP BY name",
		minute, since, min(firstHour, until), hour, firstHour, lastHour, minute, lastHour, until).Scan(&sums).Error
	counts := newCounts(since)
	for _, sum := range sums {
		counts.add(sum.Name, sum.Count)
	}
	return counts, err
}

func prevents(event *models.Event, op *models.Operation) bool {
	switch event.Kind {
	case models.EventReplayed, models.EventJoined, models.EventBlocked, models.EventUsedEarlier:
		return true
	case models.EventDenied:
		return op != nil && op.Suspect
	}
	return false
}

type tally struct {
	width, start models.Instant
	name         string
}

// tallies holds changes to counts.
type tallies map[tally]int

func (t tallies) add(name string, at models.Instant, n int) {
	t[tally{minute, at - at%minute, name}] += n
	t[tally{hour, at - at%hour, name}] += n
}

func (t tallies) rows() (rows [][]any) {
	for key, n := range t {
		if n != 0 {
			rows = append(rows, []any{key.width, key.start, key.name, n})
		}
	}
	return rows
}
