package history

import (
	"slices"

	"countersign/models"
)

// In each round, a search takes the newest blocks that have all of its words or
// the newest entries that pass its filters, whichever reach further back, checks
// those entries, and carries on below them. That finishes at once if anything
// asked for is rare, or if matches are common. Otherwise it stops after these
// rounds, and says where.
var searchRounds = []round{{blocks: 32, entries: 512}, {blocks: 96, entries: 1536}}

type round struct{ blocks, entries int }

// term is a word to look for, whole or as the start of longer ones.
type term struct {
	word   string
	prefix bool
}

// needle returns what an entry's words contain if they have the term.
func (t term) needle() string {
	if t.prefix {
		return " " + t.word
	}
	return " " + t.word + " "
}

func (q query) search(limit int) (matches, error) {
	named, err := q.named(limit + 1)
	if err != nil {
		return matches{}, err
	}
	start, err := tailStart(q.view)
	if err != nil {
		return matches{}, err
	}
	terms, err := q.terms(start)
	if err != nil || len(terms) == 0 {
		return upTo(limit, named), err
	}
	ids, stop, err := q.worded(terms, start, limit+1)
	if err != nil {
		return matches{}, err
	}
	if len(ids) > limit {
		ids, stop = ids[:limit], ids[limit-1]
	}
	ids, err = q.withoutHidden(ids, terms)
	ids = append(ids, slices.DeleteFunc(named, func(id models.OperationID) bool { return id < stop })...)
	slices.Sort(ids)
	slices.Reverse(ids)
	found := upTo(limit, slices.Compact(ids))
	if found.next == 0 {
		found.next = stop
	}
	return found, err
}

// named finds the operations that the text is a key, an id or a request id of.
func (q query) named(n int) ([]models.OperationID, error) {
	candidates := q.keyed(q.Text)
	if id, err := models.ParseOperationID(q.Text); err == nil {
		candidates = newSQL("? UNION SELECT CAST(? AS BIGINT)", candidates.expr(), int64(id))
	}
	if id, err := models.ParseRequestID(q.Text); err == nil {
		candidates = newSQL("? UNION SELECT operation_id FROM attempts WHERE id = ?", candidates.expr(), int64(id))
	}
	if q.Key != "" {
		candidates = newSQL("? INTERSECT SELECT id FROM (?) AS named", q.keyed(q.Key).expr(), candidates.expr())
	}
	return q.among(candidates, n).ids(q.view)
}

// terms takes a word that no operation has for the start of one. The tail begins after start.
func (q query) terms(start models.OperationID) ([]term, error) {
	const mostTerms, shortestPrefix = 16, 3
	var terms []term
	for word := range splitWords(q.Text) {
		if len(terms) == mostTerms {
			break
		}
		t := term{word: word}
		if len(word) >= shortestPrefix {
			whole, err := q.anyWith(t, start).ids(q.view)
			if err != nil {
				return nil, err
			}
			t.prefix = len(whole) == 0
		}
		terms = append(terms, t)
	}
	return terms, nil
}

// worded finds up to n entries that have every term. If it gives up before the
// end of the span, stop is the last id that it looked at.
func (q query) worded(terms []term, start models.OperationID, n int) (ids []models.OperationID, stop models.OperationID, err error) {
	if q.Key != "" {
		ids, err = q.listed(terms, q.keyed(q.Key), n).ids(q.view)
		return ids, 0, err
	}
	if ids, err = q.listed(terms, q.laned(2*n), n).ids(q.view); err != nil || len(ids) == n {
		return ids, 0, err
	}
	ids, err = q.within(terms, []models.LogBlock{{After: start, ID: q.high - 1}}, n).ids(q.view)
	q.high = min(q.high, start+1)
	for _, r := range q.rounds {
		if err != nil || len(ids) == n {
			break
		}
		var more []models.OperationID
		more, q.high, err = q.sift(terms, r, n-len(ids))
		if ids = append(ids, more...); q.high <= q.low {
			return ids, 0, err
		}
	}
	if len(ids) == n {
		return ids, 0, err
	}
	return ids, q.high, err
}

// sift is one round. It has looked at every entry from reach up, or has found n.
func (q query) sift(terms []term, r round, n int) (ids []models.OperationID, reach models.OperationID, err error) {
	r.blocks = max(r.blocks, n) // so that a single word always fills its page
	var blocks []models.LogBlock
	find := q.blocksWith(terms, r.blocks)
	if err := q.view.DB().Raw(find.text, find.values...).Scan(&blocks).Error; err != nil || len(blocks) == 0 {
		return nil, 0, err
	}
	if len(blocks) == r.blocks {
		reach = blocks[r.blocks-1].After + 1
	}
	const few = 8
	if len(blocks) > few && (q.Tool != "" || len(q.conditions().values) > 0) {
		entries, err := q.laned(r.entries).ids(q.view)
		if err != nil {
			return nil, 0, err
		}
		var entriesReach models.OperationID
		if len(entries) == r.entries {
			entriesReach = entries[r.entries-1]
		}
		if entriesReach <= reach {
			ids, err = q.listed(terms, newSQL("SELECT * FROM ? AS listed", q.view.IDs(entries)), n).ids(q.view)
			return ids, entriesReach, err
		}
	}
	for some := range slices.Chunk(blocks, 4*few) {
		more, err := q.within(terms, some, n-len(ids)).ids(q.view)
		if ids = append(ids, more...); err != nil || len(ids) == n {
			return ids, reach, err
		}
	}
	return ids, reach, nil
}
