// Package present is the one place that turns a stored operation into what
// people see: in the console, the API, exports, search and notifications.
//
// Everything it returns is masked, but for [Operation.Reveal]. Its strings have
// hidden characters made visible, and its JSON keeps them. Nothing is escaped
// for markup.
package present

import (
	"bytes"
	"strings"

	"countersign/internal/catalog"
	"countersign/internal/narrate"
	"countersign/internal/rawjson"
	"countersign/internal/redact"
	"countersign/models"
)

// Operation shows one stored operation.
type Operation struct {
	stored    *models.Operation
	paths     []string
	arguments rawjson.Value
	masker    *redact.Masker
}

// Of readies an operation, whole or [models.Brief]. It masks the paths that
// were configured when it was called and those in tools now, so that adding one
// covers the past and removing one uncovers nothing. Tools may be nil.
func Of(op *models.Operation, tools *catalog.Snapshot) *Operation {
	paths := op.RedactPaths()
	if tools != nil {
		tool := tools.Tool(op.Server, op.Tool)
		if paths = append(paths, tool.Redact...); tool.Verify != nil { // its answers are kept as evidence
			paths = append(paths, tools.Tool(op.Server, tool.Verify.Tool).Redact...)
		}
	}
	// The value of set_secret is one. That of transfer_token is an amount.
	if redact.SecretName(op.Tool) && !strings.HasSuffix(strings.ToLower(op.Tool), "token") {
		paths = append(paths, "value")
	}
	return masked(op, paths)
}

func masked(op *models.Operation, paths []string) *Operation {
	arguments, masker := redact.Call(op.Arguments, paths)
	return &Operation{op, paths, arguments, masker}
}

// Arguments returns the arguments with their order and digits.
func (o *Operation) Arguments() rawjson.Value { return o.arguments }

// Result returns the server's answer, or nil if there is none.
func (o *Operation) Result() rawjson.Value { return o.masker.JSON(o.stored.Result) }

// Reason says why the operation is in its state.
func (o *Operation) Reason() string { return o.Text(o.stored.Reason) }

// Text readies other text about the operation, such as a note or its alert.
func (o *Operation) Text(text string) string { return narrate.Visible(o.masker.Text(text)) }

func (o *Operation) action() narrate.Action {
	op := o.stored
	return narrate.Describe(narrate.Call{
		Server: op.Server, Tool: op.Tool, Title: op.Title, Say: op.Say, Arguments: o.arguments,
		Partial: len(op.Excerpt) > 0 && bytes.Equal(op.Excerpt, op.Arguments),
	})
}

// Indented lays masked JSON out for reading, with hidden characters as escapes.
func Indented(v rawjson.Value) string {
	const largest = 256 << 10 // indenting deep nesting multiplies its size
	if len(v) <= largest {
		v = v.Indent()
	}
	return narrate.VisibleJSON(string(v))
}
