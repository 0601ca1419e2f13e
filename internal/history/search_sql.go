package history

import (
	"strings"

	"countersign/models"
)

// having is the condition that an entry has every term and passes the filters.
func (q query) having(terms []term) sql {
	where := sql{text: "TRUE"}
	where.andIf(q.Tool != "", "tool = ?", q.Tool)
	where.andIf(len(q.conditions().values) > 0, "lane IN (?)", q.lanes().expr())
	return newSQL("? AND ?", where.expr(), q.has(terms...).expr())
}

// has is the condition that the words of an entry or a block have every term.
func (q query) has(terms ...term) sql {
	where, contains := sql{text: "TRUE"}, "instr(words, ?) > 0"
	if q.view.Postgres() {
		contains = "strpos(words, ?) > 0"
	}
	for _, t := range terms {
		where.andIf(true, contains, t.needle())
	}
	return where
}

// listed selects the n newest of some candidates that have every term and pass the filters.
func (q query) listed(terms []term, candidates sql, n int) sql {
	return newSQL(`WITH c (id) AS (?) SELECT id FROM c WHERE ? AND (SELECT ? FROM log_entries WHERE id = c.id) ORDER BY id DESC LIMIT ?`,
		candidates.expr(), q.contains(), q.having(terms).expr(), n)
}

// within is [query.listed] for the entries of some blocks. It keeps a planner from
// reading a whole lane or tool by its index.
func (q query) within(terms []term, blocks []models.LogBlock, n int) sql {
	ranges := sql{text: "VALUES "}
	for _, block := range blocks {
		ranges.text += "(CAST(? AS BIGINT), CAST(? AS BIGINT)),"
		ranges.values = append(ranges.values, int64(max(block.After+1, q.low)), int64(min(block.ID+1, q.high)))
	}
	ranges.text = strings.TrimSuffix(ranges.text, ",")
	from := "CROSS JOIN log_entries NOT INDEXED WHERE id >= low AND id < high AND"
	if q.view.Postgres() {
		from = "CROSS JOIN LATERAL (SELECT * FROM log_entries WHERE id >= low AND id < high OFFSET 0) AS e WHERE"
	}
	return newSQL("WITH r (low, high) AS (?) SELECT id FROM r "+from+" ? ORDER BY id DESC LIMIT ?", ranges.expr(), q.having(terms).expr(), n)
}

// blocksWith selects the n newest blocks that have every term, and may have entries in the span.
func (q query) blocksWith(terms []term, n int) sql {
	top := newSQL("(SELECT COALESCE(min(id), ?) FROM log_blocks WHERE id >= ?)", int64(lastID), int64(q.high-1))
	if q.view.Postgres() {
		// Its index gives matches in no order, so all must be read. If they are common, the newest blocks have enough.
		span := newSQL("id >= ? AND id <= ?", int64(q.low), top.expr()).expr()
		return newSQL(`WITH newest AS MATERIALIZED (SELECT id, after, ? AS fits FROM (SELECT * FROM log_blocks WHERE ? ORDER BY id DESC LIMIT ?) AS b),
			tally AS (SELECT count(*) < ? OR count(*) FILTER (WHERE fits) >= ? AS enough FROM newest)
			SELECT id, after FROM newest WHERE fits AND (SELECT enough FROM tally)
			UNION ALL SELECT id, after FROM (? OFFSET 0) AS found WHERE ? AND NOT (SELECT enough FROM tally) ORDER BY id DESC LIMIT ?`,
			q.has(terms...).expr(), span, 2*n, 2*n, n, tsquery(terms...).expr(), span, n)
	}
	return newSQL("SELECT id, after FROM log_blocks WHERE id IN (? AND docid >= ? AND docid <= ? ORDER BY docid DESC LIMIT ?) ORDER BY id DESC",
		match(terms...).expr(), int64(q.low), top.expr(), n)
}

// anyWith selects a row if any entry has a term. It asks the index last, since
// a common word is slowest to look up and is sure to be among the newest entries.
func (q query) anyWith(t term, start models.OperationID) sql {
	indexed := newSQL("EXISTS (? ORDER BY docid DESC)", match(t).expr())
	if q.view.Postgres() {
		indexed = newSQL("(SELECT count(*) > 0 FROM (?) AS found)", tsquery(t).expr())
	}
	return newSQL(`SELECT 1 WHERE EXISTS (SELECT 1 FROM (SELECT words FROM log_entries
		WHERE id > COALESCE((SELECT after FROM log_blocks WHERE id = ?), 0) ORDER BY id DESC LIMIT ?) AS newest WHERE ?) OR ?`,
		start, 4*blockEntries, q.has(t).expr(), indexed.expr())
}

// A word is lower-case letters and digits, so in neither database can it be syntax.

func match(terms ...term) sql {
	return newSQL("SELECT docid FROM log_words WHERE log_words MATCH ?", spell(terms, "*", " "))
}

func tsquery(terms ...term) sql {
	return newSQL("SELECT id, after FROM log_blocks WHERE log_words(words) @@ CAST(? AS TSQUERY)", spell(terms, ":*", " & "))
}

func spell(terms []term, prefixMark, and string) string {
	words := make([]string, len(terms))
	for i, t := range terms {
		if words[i] = t.word; t.prefix {
			words[i] += prefixMark
		}
	}
	return strings.Join(words, and)
}
