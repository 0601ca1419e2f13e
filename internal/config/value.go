package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// value is one place in the file. Reading it as something that it is not
// records a mistake and gives the zero value, so readers need not check.
type value struct {
	file *file
	node *yaml.Node
	path string // as in servers.shop.timeout

	// unused marks the settings of a disabled server, whose variables need not be set.
	unused bool
}

// entry is one key of a mapping, with its value.
type entry struct {
	name       string
	key, value value
}

// settings says how to read each key that a mapping may have.
type settings map[string]func(value)

// into reads a setting into a field.
func into[T any](field *T, read func(value) T) func(value) {
	return func(v value) { *field = read(v) }
}

// optional is read for a field in which nil means "not said".
func optional[T any](read func(value) T) func(value) *T {
	return func(v value) *T { return new(read(v)) }
}

// listOf reads a list, and each of its items with read.
func listOf[T any](read func(value) T) func(value) []T {
	return func(v value) []T {
		if v.node.Kind != yaml.SequenceNode {
			if !isNull(v.node) {
				v.fail("this must be a list; write [a, b], or start each item's line with a dash")
			}
			return nil
		}
		var items []T
		for i, node := range v.node.Content {
			items = append(items, read(v.at(node, fmt.Sprintf("%s[%d]", v.path, i+1))))
		}
		return items
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (v value) at(node *yaml.Node, path string) value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	v.node, v.path = node, path
	return v
}

func (v value) fail(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if v.path != "" {
		text = v.path + ": " + text
	}
	v.file.mistakes = append(v.file.mistakes, mistake{v.node.Line, text})
}

// read reads a mapping whose keys are fixed, and returns the ones that it has.
// It reports whether all were read without a mistake: if not, a setting that
// seems to be missing may only be misspelt.
func (v value) read(known settings) (given map[string]value, clean bool) {
	before := len(v.file.mistakes)
	given = map[string]value{}
	for _, e := range v.entries() {
		read, ok := known[e.name]
		if !ok {
			e.key.fail("unknown key %q; %s", e.name, suggest(e.name, slices.Sorted(maps.Keys(known))))
			continue
		}
		given[e.name] = e.value
		read(e.value)
	}
	return given, len(v.file.mistakes) == before
}

// entries reads a mapping, with what YAML's << merges into it.
func (v value) entries() []entry { return v.merged(nil) }

func (v value) merged(within []*yaml.Node) []entry {
	switch {
	case isNull(v.node):
		return nil
	case v.node.Kind != yaml.MappingNode:
		v.fail(`this must be a set of "key: value" lines, with a space after each colon`)
		return nil
	case slices.Contains(within, v.node):
		v.fail("this is merged into itself; remove the <<")
		return nil
	}
	var own, inherited []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		key := v.at(pair[0], v.path)
		switch name := key.node.Value; {
		case key.node.ShortTag() == "!!merge":
			inherited = append(inherited, v.at(pair[1], v.path).sources(append(within, v.node))...)
		case key.node.Kind != yaml.ScalarNode:
			key.fail("a key must be plain text; put it in quotes")
		case lines[name] != 0:
			key.fail("%q is already set on line %d; keep one of the two", name, lines[name])
		default:
			lines[name] = key.node.Line
			own = append(own, entry{name, key, v.at(pair[1], strings.TrimPrefix(v.path+"."+name, "."))})
		}
	}
	for _, e := range inherited {
		if lines[e.name] == 0 {
			lines[e.name] = e.key.node.Line
			own = append(own, e)
		}
	}
	return own
}

// sources reads the value of a <<, which is a mapping or a list of them.
func (v value) sources(within []*yaml.Node) []entry {
	if v.node.Kind != yaml.SequenceNode {
		return v.merged(within)
	}
	var all []entry
	for _, node := range v.node.Content {
		all = append(all, v.at(node, v.path).merged(within)...)
	}
	return all
}
