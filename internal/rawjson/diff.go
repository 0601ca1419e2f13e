package rawjson

import (
	"bytes"
	"fmt"
)

// Difference is one field in which two values differ. A or B is nil where that
// side lacks the field.
type Difference struct {
	Path string // such as items[2].sku
	A, B Value
}

// Diff lists the innermost fields in which a and b differ, in a's order.
func Diff(a, b Value) []Difference { return diff(nil, "", a, b) }

func diff(found []Difference, path string, a, b Value) []Difference {
	switch {
	case bytes.Equal(a, b):
	case a.IsObject() && b.IsObject():
		if path != "" {
			path += "."
		}
		right := b.Object()
		unmatched := make(map[string]Value, len(right))
		for _, member := range right {
			unmatched[member.Name] = member.Value
		}
		for _, member := range a.Object() {
			found = diff(found, path+member.Name, member.Value, unmatched[member.Name])
			delete(unmatched, member.Name)
		}
		for _, member := range right {
			found = diff(found, path+member.Name, nil, unmatched[member.Name])
		}
	case a.IsArray() && b.IsArray():
		left, right := a.Items(), b.Items()
		for i := range max(len(left), len(right)) {
			found = diff(found, fmt.Sprintf("%s[%d]", path, i), itemAt(left, i), itemAt(right, i))
		}
	case !Same(a, b):
		found = append(found, Difference{path, a, b})
	}
	return found
}

func itemAt(items []Value, i int) Value {
	if i < len(items) {
		return items[i]
	}
	return nil
}
