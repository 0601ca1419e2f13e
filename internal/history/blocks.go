package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/models"
)

// Both databases read all that they know of a word to look it up, so an index
// of entries would slow in step with the log. The full-text index holds blocks of
// entries instead, and a search reads the entries of the blocks that it names.
// The newest entries, too few to fill a block, are the tail.
const (
	blockEntries = 64
	blockBytes   = 64 << 10  // of words; it ends a block sooner
	largestBlock = 512 << 10 // results come later, and PostgreSQL indexes 1 MB at most
)

// tailStart returns the id that the tail's entries come after.
func tailStart(view models.View) (id models.OperationID, err error) {
	err = view.Scan("SELECT COALESCE(max(id), 0) FROM log_blocks", nil, &id)
	return id, err
}

// reblock brings the blocks up to date with entries that were added, replaced or removed.
func reblock(tx *models.Tx, changed []models.OperationID) error {
	start, err := tailStart(tx.View)
	if err != nil || len(changed) == 0 {
		return err
	}
	var done models.OperationID
	for _, id := range slices.Sorted(slices.Values(changed)) {
		if id > done && id <= start {
			if done, err = rebuildBlock(tx, id); err != nil {
				return err
			}
		}
	}
	if slices.Max(changed) <= start {
		return nil
	}
	return closeBlocks(tx)
}

// rebuildBlock makes again the block that an entry belongs in, and returns its id.
func rebuildBlock(tx *models.Tx, entry models.OperationID) (models.OperationID, error) {
	var block models.LogBlock
	err := tx.Scan(`SELECT id, (SELECT COALESCE(max(id), 0) FROM log_blocks WHERE id < $1), words
		FROM log_blocks WHERE id >= $1 ORDER BY id LIMIT 1`, []any{int64(entry)}, &block.ID, &block.After, &block.Words)
	if err != nil {
		return 0, err
	}
	entries, err := entriesBetween(tx.View, block.After, block.ID)
	words := wordsOf(entries)
	if err != nil || words == block.Words && len(entries) > 0 {
		return block.ID, err
	}
	if _, err := tx.Exec("DELETE FROM log_blocks WHERE id = $1", int64(block.ID)); err != nil || len(entries) == 0 {
		return block.ID, err
	}
	block.Words = words
	return block.ID, addBlocks(tx, block)
}

// closeBlocks makes as many blocks as the tail fills.
func closeBlocks(tx *models.Tx) error {
	after, err := tailStart(tx.View)
	if err != nil {
		return err
	}
	tail, err := entriesBetween(tx.View, after, lastID)
	var blocks []models.LogBlock
	first, size := 0, 0
	for i, entry := range tail {
		if size += len(entry.Words); i+1-first == blockEntries || size >= blockBytes {
			blocks = append(blocks, models.LogBlock{ID: entry.ID, After: after, Words: wordsOf(tail[first : i+1])})
			first, size, after = i+1, 0, entry.ID
		}
	}
	return errors.Join(err, addBlocks(tx, blocks...))
}

func addBlocks(tx *models.Tx, blocks ...models.LogBlock) error {
	var rows [][]any
	for _, block := range blocks {
		rows = append(rows, []any{block.ID, block.After, block.Words})
	}
	if err := tx.InsertRows("log_blocks (id, after, words)", rows, "DO NOTHING"); err != nil || len(rows) == 0 || tx.Postgres() {
		return err
	}
	// A search looks in every segment of the index, and FTS4's automerge passes over
	// commits as small as these. So merge in fours, a little more than was added.
	pages := 0
	for _, block := range blocks {
		pages += 16 * (1 + len(block.Words)/4096)
	}
	_, err := tx.Exec("INSERT INTO log_words (log_words) VALUES ($1)", fmt.Sprintf("merge=%d,4", pages))
	return err
}

func entriesBetween(view models.View, after, last models.OperationID) (entries []models.LogEntry, err error) {
	rows, err := view.Query("SELECT id, words FROM log_entries WHERE id > $1 AND id <= $2 ORDER BY id", int64(after), int64(last))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var entry models.LogEntry
		if err := rows.Scan((*int64)(&entry.ID), &entry.Words); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, rows.Err()
}

// wordsOf returns the different words of some entries, with a space before and after each.
func wordsOf(entries []models.LogEntry) string {
	var words strings.Builder
	words.WriteByte(' ')
	seen := make(map[string]struct{}, 8*len(entries))
	for _, entry := range entries {
		for word := range strings.FieldsSeq(entry.Words) {
			if _, again := seen[word]; !again && words.Len() < largestBlock {
				seen[word] = struct{}{}
				words.WriteString(word)
				words.WriteByte(' ')
			}
		}
	}
	return words.String()
}
