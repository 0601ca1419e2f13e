package history

import (
	"slices"

	"countersign/models"
)

// Intersecting two long lists takes time in proportion to the log, so a search
// does not. In each round it takes the newest candidates of every word and of
// the filters, checks those of the sparsest, and carries on below them. That
// finishes at once if anything asked for is rare, or if matches are common.
// Otherwise it stops after these rounds, and says where.
var searchRounds = []int{1024, 4096}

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
	terms, err := q.terms()
	if err != nil || len(terms) == 0 {
		return upTo(limit, named), err
	}
	ids, stop, err := q.worded(terms, limit+1)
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

// terms takes a word that no operation has for the start of one.
func (q query) terms() ([]term, error) {
	const mostTerms, shortestPrefix = 16, 3
	var terms []term
	for word := range splitWords(q.Text) {
		if len(terms) == mostTerms {
			break
		}
		whole, err := q.anyWith(word).ids(q.view)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term{word, len(whole) == 0 && len(word) >= shortestPrefix})
	}
	return terms, nil
}

// worded finds up to n entries that have every term. If it gives up before the
// end of the span, stop is the last id that it looked at.
func (q query) worded(terms []term, n int) (ids []models.OperationID, stop models.OperationID, err error) {
	if q.Key != "" {
		ids, err = q.having(terms, q.keyed(q.Key), n).ids(q.view)
		return ids, 0, err
	}
	if ids, err = q.having(terms, q.laned(4*n), n).ids(q.view); err != nil || len(ids) == n {
		return ids, 0, err
	}
	ids = nil
	for _, size := range q.rounds {
		candidates, err := q.sparsest(terms, size)
		if err != nil {
			return nil, 0, err
		}
		more, err := q.having(terms, newSQL("SELECT * FROM ? AS listed", q.view.IDs(candidates)), n-len(ids)).ids(q.view)
		if ids = append(ids, more...); err != nil || len(ids) == n || len(candidates) < size {
			return ids, 0, err
		}
		q.high = candidates[size-1]
	}
	return ids, q.high, nil
}

// sparsest returns the newest candidates of whichever source reaches furthest back with them.
func (q query) sparsest(terms []term, size int) ([]models.OperationID, error) {
	// Longer words tend to be rarer, and a rare one ends the look.
	terms = slices.SortedStableFunc(slices.Values(terms), func(a, b term) int { return len(b.word) - len(a.word) })
	var sources []sql
	for _, t := range terms {
		sources = append(sources, q.with(t, size))
	}
	var best []models.OperationID
	for _, source := range append(sources, q.laned(size)) {
		ids, err := source.ids(q.view)
		if err != nil || len(ids) < size {
			return ids, err
		}
		if best == nil || ids[size-1] < best[size-1] {
			best = ids
		}
	}
	return best, nil
}

// having selects the n newest of some candidates that have every term and pass the filters.
func (q query) having(terms []term, candidates sql, n int) sql {
	where := newSQL("lane IN (?)", q.lanes().expr())
	where.andIf(q.Tool != "", "tool = ?", q.Tool)
	for _, t := range terms { // a word has no character that LIKE treats specially
		where.andIf(true, "words LIKE ?", "%"+t.needle()+"%")
	}
	return newSQL(`WITH c (id) AS (?) SELECT id FROM c WHERE ? AND (SELECT ? FROM log_entries WHERE id = c.id) ORDER BY id DESC LIMIT ?`,
		candidates.expr(), q.contains("id"), where.expr(), n)
}

// with selects the n newest entries that have a term.
func (q query) with(t term, n int) sql {
	if q.view.Postgres() {
		return newSQL("SELECT id FROM (? OFFSET 0) AS found WHERE ? ORDER BY id DESC LIMIT ?", tsquery(t).expr(), q.contains("id"), n)
	}
	return newSQL("? AND ? ORDER BY docid DESC LIMIT ?", match(t).expr(), q.contains("docid"), n)
}

// anyWith selects one entry that has a word, if there is one.
func (q query) anyWith(word string) sql {
	if q.view.Postgres() {
		return newSQL("SELECT 1 FROM (?) AS found HAVING count(*) > 0", tsquery(term{word: word}).expr())
	}
	return newSQL("? ORDER BY docid DESC LIMIT 1", match(term{word: word}).expr())
}

// A word is lower-case letters and digits, so in neither database can it be syntax.

func match(t term) sql {
	if t.prefix {
		t.word += "*"
	}
	return newSQL("SELECT docid FROM log_words WHERE log_words MATCH ?", t.word)
}

func tsquery(t term) sql {
	if t.prefix {
		t.word += ":*"
	}
	return newSQL("SELECT id FROM log_entries WHERE log_words(words) @@ CAST(? AS TSQUERY)", t.word)
}
