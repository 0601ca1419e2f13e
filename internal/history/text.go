package history

import (
	"bytes"
	"slices"
	"strings"

	"countersign/internal/catalog"
	"countersign/internal/present"
	"countersign/models"
)

// searchText returns what a search can find of an operation. All of it is masked,
// so that a search cannot confirm a guess at a secret. Of a result it takes only
// the words with a digit, which are the ids that the provider gave.
func searchText(op *models.Operation, tools *catalog.Snapshot) string {
	const digits = "0123456789"
	shown := present.Of(op, tools)
	text := []string{shown.SearchText()}
	if bytes.ContainsAny(op.Result, digits) {
		for word := range strings.FieldsSeq(shown.ResultText()) {
			if strings.ContainsAny(word, digits) {
				text = append(text, word)
			}
		}
	}
	return strings.Join(text, " ")
}

// withoutHidden drops the matches that rest on a field which the config has
// masked since they were indexed.
func (q query) withoutHidden(ids []models.OperationID, terms []term) ([]models.OperationID, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var found []*models.Operation
	if err := q.view.DB().Select("id, server, tool, redact").Where("id IN ?", q.view.IDs(ids)).Find(&found).Error; err != nil {
		return nil, err
	}
	for _, op := range found {
		then := op.RedactPaths()
		if !slices.ContainsFunc(q.tools.Tool(op.Server, op.Tool).Redact, func(path string) bool { return !slices.Contains(then, path) }) {
			continue
		}
		whole, err := q.view.Operation(op.ID)
		if err != nil {
			return nil, err
		}
		words := indexWords(searchText(whole, q.tools), map[string]struct{}{})
		if slices.ContainsFunc(terms, func(t term) bool { return !strings.Contains(words, t.needle()) }) {
			ids = slices.DeleteFunc(ids, func(id models.OperationID) bool { return id == op.ID })
		}
	}
	return ids, nil
}
