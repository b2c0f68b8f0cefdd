package table

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// maxCaption is how many filled lines may stand above a sheet's header.
const maxCaption = 20

// readSheet reads CSV or TSV. Spreadsheets pick the separator by the user's
// locale, so it is the one under which a header and its rows appear.
func (d *document) readSheet(text string) error {
	var refusal error = &problem{1, "it has no header with a status column (such as Status or 状态) above its rows"}
	for _, separator := range "\t;,|" {
		lines, err := splitSheet(text, separator)
		header := findHeader(lines)
		if header < 0 {
			continue
		}
		if err == nil {
			err = checkWidths(lines[header:])
		}
		if err != nil {
			return err
		}
		if header > 0 && !strings.HasPrefix(lines[0].cell(0), "sep=") {
			d.Title = strings.TrimLeft(lines[0].cell(0), "# ")
		}
		d.Rows = readGrid(lines[header:], "", legend{})
		if len(d.Rows) > 0 {
			return nil
		}
		refusal = &problem{lines[header].number, "it has a header, and no row with a name or an id below it"}
	}
	return refusal
}

// splitSheet returns the lines that hold anything. With an error, it returns those before it.
func splitSheet(text string, separator rune) (lines []tableLine, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	// A quote inside a bare value is only a character. One that is never closed
	// would swallow the rows below it, which is caught below.
	r.LazyQuotes = true
	for len(lines) <= maxRows+maxCaption {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
		number, _ := r.FieldPos(0)
		for i, c := range cells {
			if strings.Count(c, "\n") > 0 && isUnclosed(text[:r.InputOffset()], c, separator) {
				return lines, &problem{number, "a quotation mark is opened and not closed"}
			}
			cells[i] = strings.TrimSpace(c)
		}
		if line := (tableLine{number, cells}); line.filled() > 0 {
			lines = append(lines, line)
		}
	}
	return lines, errTooManyRows
}

// isUnclosed reports whether a value of several lines, from the record that
// read ends with, is not written there as CSV quotes it.
func isUnclosed(read, value string, separator rune) bool {
	const longestRecord = 1 << 20
	quoted := `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
	return strings.ContainsRune(value, separator) && strings.LastIndex(read[max(0, len(read)-longestRecord):], quoted) < 0
}

// findHeader returns the first line that names a status column or, if none
// does, the first with several cells. It returns -1 if there is no such line.
func findHeader(lines []tableLine) int {
	lines = lines[:min(len(lines), maxCaption)]
	named := slices.IndexFunc(lines, func(t tableLine) bool {
		return t.filled() > 1 && namesStatus(t) && !strings.HasSuffix(t.cell(0), ":")
	})
	if named >= 0 {
		return named
	}
	first := slices.IndexFunc(lines, func(t tableLine) bool { return t.filled() > 1 })
	if first < 0 || len(layOut(lines[first:], nil).statuses) == 0 {
		return -1
	}
	return first
}

// isSheetHeader reports whether a line of a file with no telling name heads a sheet.
func isSheetHeader(line string) bool {
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("\t;,\"", r) })
	return len(cells) > 1 && namesStatus(tableLine{cells: cells})
}

// checkWidths refuses a line with values beyond the header's last column: its
// cells have slipped, so that its status cannot be told.
func checkWidths(lines []tableLine) error {
	width := len(lines[0].cells)
	if isRemark(lines[0].cell(width - 1)) {
		return nil // only the remark ran over
	}
	for _, line := range lines {
		if len(line.cells) > width && strings.Join(line.cells[width:], "") != "" {
			return &problem{line.number, "it has more values than the header has columns; put quotes round a value that holds the separator"}
		}
	}
	return nil
}
