package config

import (
	"fmt"
	"strings"
)

// suggest gives the remedy for a word that is none of the choices.
func suggest(word string, choices []string) string {
	if near := Nearest(word, choices); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of " + strings.Join(choices, ", ")
}

// Nearest returns the choice of which word is most likely a misspelling, or "".
func Nearest(word string, choices []string) string {
	nearest, least := "", max(1, len(word)/3)+1
	for _, choice := range choices {
		if d := distance([]rune(strings.ToLower(word)), []rune(strings.ToLower(choice))); d < least {
			nearest, least = choice, d
		}
	}
	return nearest
}

// distance counts the letters to add, drop, replace or swap to turn a into b.
func distance(a, b []rune) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
