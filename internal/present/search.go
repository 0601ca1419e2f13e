package present

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// SearchText returns the words by which an operation can be found: its names,
// its action in both tenses, and up to 4 KiB of its arguments' values. None of
// that changes with its state. A [models.Brief] operation is enough.
func (o *Operation) SearchText() string {
	const longest, longestValue = 4 << 10, 1 << 10
	op, action := o.stored, o.action()
	text := make([]byte, 0, 256+min(len(o.arguments), longest))
	for _, words := range [...]string{op.Client, op.Server, op.Tool, action.Words()} {
		text = append(append(text, words...), ' ')
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(o.arguments), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for end := len(text) + longest; len(text) < end; {
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		within, position := dec.StackIndex(dec.StackDepth())
		isName := within == jsontext.KindBeginObject && position%2 == 1
		if kind := token.Kind(); !isName && (kind == jsontext.KindString || kind == jsontext.KindNumber) {
			value := token.String()
			text = append(append(text, value[:min(len(value), longestValue)]...), ' ')
		}
	}
	return string(bytes.ToValidUTF8(text, nil))
}
