package format

import "strings"

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "`", "\\`", "\n", " ")

// Markdown keeps text text, in a paragraph or a table's cell.
func Markdown(text string) string { return markdownEscaper.Replace(Printable(text)) }

// Table returns rows of text as a Markdown table.
func Table(head []string, rows [][]string) string {
	table := "| " + strings.Join(head, " | ") + " |\n" + strings.Repeat("|---", len(head)) + "|\n"
	for _, row := range rows {
		for _, cell := range row {
			table += "| " + Markdown(cell) + " "
		}
		table += "|\n"
	}
	return table
}
