package history

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	longestWord = 64   // bytes; the rest of a word is ignored, in the index and in a search
	mostWords   = 2000 // different ones, of one operation
)

// splitWords yields the runs of letters and digits in text, in lower case and
// without accents. In scripts that put no space between words, each character is one.
func splitWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := strings.ToLower(norm.NFKD.String(text))
		word := make([]byte, 0, longestWord+utf8.UTFMax)
		end := func() bool {
			more := len(word) == 0 || yield(string(word))
			word = word[:0]
			return more
		}
		for _, r := range text {
			switch {
			case r >= utf8.RuneSelf && unicode.IsMark(r):
			case !unicode.IsLetter(r) && !unicode.IsDigit(r):
				if !end() {
					return
				}
			case r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
				if !end() || !yield(string(r)) {
					return
				}
			case len(word) < longestWord:
				word = utf8.AppendRune(word, r)
			}
		}
		end()
	}
}

// indexWords returns the different words of text, with a space before and after each.
func indexWords(text string, seen map[string]struct{}) string {
	clear(seen)
	var words strings.Builder
	words.Grow(min(len(text), 1024) + 2)
	words.WriteByte(' ')
	for word := range splitWords(text) {
		if _, again := seen[word]; again {
			continue
		}
		words.WriteString(word)
		words.WriteByte(' ')
		if seen[word] = struct{}{}; len(seen) == mostWords {
			break
		}
	}
	return words.String()
}
