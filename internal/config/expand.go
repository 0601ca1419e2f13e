package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// reference matches $${, a whole reference, or the start of a malformed one.
var reference = regexp.MustCompile(`\$\$\{|\$\{(?:([A-Za-z_]\w*)(:-[^{}]*)?\})?`)

var errMalformed = errors.New("a ${ must start ${NAME} or ${NAME:-default}; write $${ for the two characters themselves")

// expand replaces ${NAME} and ${NAME:-default} as a shell would, and $${ with ${.
// Any other dollar sign stays, and what a variable holds is not looked at again.
func expand(text string) (string, error) {
	var first error
	expanded := reference.ReplaceAllStringFunc(text, func(match string) string {
		parts := reference.FindStringSubmatch(match)
		fallback, hasFallback := strings.CutPrefix(parts[2], ":-")
		content, set := os.LookupEnv(parts[1])
		switch {
		case match == "$${":
			return "${"
		case match == "${":
			first = cmp.Or(first, errMalformed)
		case !set && !hasFallback:
			first = cmp.Or(first, fmt.Errorf("the environment variable %s is not set; set it, or give a default as in ${%[1]s:-value}", parts[1]))
		}
		return cmp.Or(content, fallback)
	})
	return expanded, first
}
