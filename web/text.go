package web

import (
	"regexp"
	"strings"

	"github.com/a-h/templ"

	"countersign/internal/narrate"
)

// These are written by hand because a template would put white space between
// their parts. They are the only raw HTML in the console, and escape all text.

var hiddenCharacter = regexp.MustCompile(`⟨U\+[0-9A-F]{4,6}⟩`)

func marked(text string) string {
	return hiddenCharacter.ReplaceAllString(templ.EscapeString(text), `<mark class="hidden-character">$0</mark>`)
}

// foreign is text from an agent or a server, with its hidden characters made visible.
func foreign(text string) templ.Component { return templ.Raw(marked(narrate.Visible(text))) }

// sentence sets names, and others' words, apart from Countersign's own.
func sentence(parts narrate.Sentence) templ.Component {
	var html strings.Builder
	for _, part := range parts {
		switch text := marked(part.Text); {
		case part.Kind == narrate.Name:
			html.WriteString("<b>" + text + "</b>")
		case part.Kind == narrate.Plain:
			html.WriteString(text)
		case part.Word():
			html.WriteString(`<bdi class="word">` + text + "</bdi>")
		default:
			html.WriteString("<q>" + text + "</q>")
		}
	}
	return templ.Raw(html.String())
}
