//! reStructuredText's four ways to write a table.

use std::ops::Range;

use super::lines::{Line, leading, span};
use super::tree::Builder;

type Rows = Vec<(Range<usize>, Vec<String>)>;

/// Parses a grid table or a simple table. Returns the number of lines consumed.
pub fn drawn(out: &mut Builder, lines: &[Line]) -> Option<usize> {
    let top = lines[0].text;
    if top.starts_with("+-") && top.ends_with("-+") {
        Some(grid(out, lines))
    } else {
        is_simple_border(&lines[0]).then(|| simple(out, lines))
    }
}

fn grid(out: &mut Builder, lines: &[Line]) -> usize {
    let table = &lines[..leading(lines, |line| line.text.starts_with(['+', '|']))];
    let mut rows = Rows::new();
    for row in table.split(|line| line.text.starts_with('+')).filter(|row| !row.is_empty()) {
        let mut cells = Vec::new();
        for line in row {
            extend(&mut cells, line.text.trim_matches('|').split('|'));
        }
        rows.push((span(row), cells));
    }
    out.table(rows, table.iter().any(|line| line.text.starts_with("+=")));
    table.len()
}

fn is_simple_border(line: &Line) -> bool {
    line.text.starts_with("==")
        && line.text.contains(' ')
        && line.text.chars().all(|c| c == '=' || c == ' ')
}

fn simple(out: &mut Builder, lines: &[Line]) -> usize {
    let top = lines[0];
    let starts: Vec<usize> = (0..top.text.len())
        .filter(|&at| at == 0 || top.text.as_bytes()[at - 1..=at] == *b" =")
        .collect();
    let mut rows = Rows::new();
    let mut borders = 0;
    let mut taken = 0;
    for (index, line) in lines.iter().enumerate() {
        taken = index + 1;
        if is_simple_border(line) {
            borders += 1;
            if borders > 1 && lines.get(taken).is_none_or(Line::is_blank) {
                break;
            }
        } else if line.text.contains(char::is_alphanumeric) {
            let margin = std::iter::repeat_n(' ', line.indent.saturating_sub(top.indent));
            let columns: Vec<char> = margin.chain(line.text.chars()).collect();
            let ends = starts.iter().copied().skip(1).chain([usize::MAX]);
            let cut = |(&start, end): (&usize, usize)| {
                String::from_iter(columns.get(start..end.min(columns.len())).unwrap_or_default())
            };
            // A short line has no cells past its end, however wide the table is.
            let reached = starts.iter().take_while(|start| **start < columns.len());
            let cells: Vec<String> = reached.zip(ends).map(cut).collect();
            if rows.is_empty() || cells.first().is_some_and(|cell| !cell.trim().is_empty()) {
                rows.push((line.range(), Vec::new()));
            }
            if let Some((range, row)) = rows.last_mut() {
                range.end = line.range().end;
                extend(row, cells.iter().map(String::as_str));
            }
        }
    }
    // An empty value still belongs to its key.
    rows.iter_mut().for_each(|(_, row)| row.resize(row.len().max(2), String::new()));
    out.table(rows, borders > 2);
    taken
}

/// The body of `.. list-table::`.
pub fn listed(out: &mut Builder, body: &[Line]) {
    let is_item = |line: &Line| matches!(line.text.split(' ').next(), Some("*" | "-" | "+"));
    let margin = body.iter().find(|line| is_item(line)).map(|line| line.indent);
    let mut rows = Rows::new();
    let mut cell_margin = None;
    for mut line in body.iter().copied() {
        if is_item(&line) && Some(line.indent) == margin {
            rows.push((line.range(), Vec::new()));
            (line, cell_margin) = (line.after(1), None);
        }
        let Some((range, cells)) = rows.last_mut().filter(|_| !line.is_blank()) else { continue };
        range.end = line.range().end;
        if is_item(&line) && *cell_margin.get_or_insert(line.indent) == line.indent {
            cells.push(line.after(1).text.to_owned());
        } else if let Some(cell) = cells.last_mut() {
            cell.extend(["\n", line.text]);
        }
    }
    out.table(rows, has_header_row(body));
}

/// The body of `.. csv-table::`.
pub fn comma_separated(out: &mut Builder, body: &[Line]) {
    let row = |line: Line| {
        let mut is_quoted = false;
        let cells = line.text.split(|c| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        });
        (line.range(), cells.map(|cell| cell.trim().trim_matches('"').to_owned()).collect())
    };
    const HEADER: &str = ":header:";
    let header = body.iter().find(|line| line.text.starts_with(HEADER));
    let data = body.iter().filter(|line| !line.is_blank() && !line.text.starts_with(':'));
    let data = data.filter(|line| header.is_none_or(|header| header.start < line.start));
    let lines = header.map(|line| line.after(HEADER.len())).into_iter().chain(data.copied());
    out.table(lines.map(row).collect(), header.is_some() || has_header_row(body));
}

fn has_header_row(body: &[Line]) -> bool {
    body.iter().any(|line| line.text.strip_prefix(":header-rows:").is_some_and(|n| n.trim() != "0"))
}

/// Adds one more line to each cell of a row.
fn extend<'t>(cells: &mut Vec<String>, line: impl Iterator<Item = &'t str>) {
    for (index, text) in line.map(str::trim).enumerate() {
        match cells.get_mut(index) {
            Some(cell) if !text.is_empty() => cell.extend(["\n", text]),
            Some(_) => {}
            None => cells.push(text.to_owned()),
        }
    }
}
