package history

// ShortenSearches makes a log give up on a search after a few candidates.
func ShortenSearches(l *Log) { l.rounds = []int{10, 40} }
