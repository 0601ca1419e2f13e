package models

// Seal is one block of the audit chain. It covers the events whose ids are
// above After, up to and including its own.
type Seal struct {
	ID     int64 `gorm:"autoIncrement:false"`
	After  int64
	Count  int64
	At     Instant // of its first event
	Digest []byte  // of Links
	Hash   []byte  // of the previous seal's Hash and the fields above
	Links  []byte  // each event's id and digest; dropped once retention has cleared them all
}
