package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"countersign/models"
)

// printTable prints rows to standard output, in aligned columns.
func printTable(rows [][]string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

// when is an instant as a table shows it.
func when(at models.Instant) string {
	if at == 0 {
		return "never"
	}
	return at.Time().UTC().Format("2006-01-02 15:04 UTC")
}

// printable keeps others' text from moving the cursor or starting a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
