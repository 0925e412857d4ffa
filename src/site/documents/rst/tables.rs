//! reStructuredText's four ways to write a table.

use std::collections::BTreeSet;

use super::lines::{dedented, item, marker};
use super::writer::Writer;
use crate::site::documents::excerpt::{STRIKE, UNSTRIKE};

struct Cell {
    lines: Vec<String>,
    columns: usize,
    rows: usize,
}

impl Cell {
    fn of(lines: Vec<String>) -> Self {
        Self { lines, columns: 1, rows: 1 }
    }
}

impl Writer {
    /// Converts a grid table or a simple table. Returns the number of lines consumed.
    pub fn drawn_table(&mut self, lines: &[String]) -> Option<usize> {
        if lines[0].starts_with("+-") && lines[0].ends_with("-+") {
            let table =
                &lines[..lines.iter().take_while(|line| line.starts_with(['+', '|'])).count()];
            match grid(table) {
                Some((rows, header_rows)) => self.table(rows, header_rows),
                None => self.code("", table),
            }
            return Some(table.len());
        }
        is_simple_border(&lines[0]).then(|| self.simple_table(lines))
    }

    fn simple_table(&mut self, lines: &[String]) -> usize {
        let top = lines[0].as_bytes();
        let starts: Vec<usize> =
            (0..top.len()).filter(|&at| at == 0 || top[at - 1..=at] == *b" =").collect();
        let (mut rows, mut header_rows, mut taken): (Vec<Vec<Cell>>, _, _) = (Vec::new(), 0, 1);
        while let Some(line) = lines.get(taken) {
            taken += 1;
            if is_simple_border(line) {
                if lines.get(taken).is_none_or(String::is_empty) {
                    break;
                }
                header_rows = rows.len();
            } else if !line.is_empty() && line.chars().all(|c| c == '-' || c == ' ') {
                if let Some(row) = rows.last_mut() {
                    join_underlined(row, line, &starts);
                }
            } else {
                let columns = columns_of(line);
                let ends = starts.iter().copied().skip(1).chain([usize::MAX]);
                let cut = |(&start, end): (&usize, usize)| {
                    columns.get(start..end.min(columns.len())).unwrap_or_default().concat()
                };
                let texts: Vec<String> = starts.iter().zip(ends).map(cut).collect();
                match rows.last_mut().filter(|_| texts[0].trim().is_empty()) {
                    Some(row) => {
                        row.iter_mut().zip(texts).for_each(|(cell, text)| cell.lines.push(text))
                    }
                    None => rows.push(texts.into_iter().map(|text| Cell::of(vec![text])).collect()),
                }
            }
        }
        self.table(rows, header_rows);
        taken
    }

    pub fn listed_table(&mut self, content: &[String], header_rows: usize) {
        let rows =
            items(content).into_iter().map(|row| items(&row).into_iter().map(Cell::of).collect());
        self.table(rows.collect(), header_rows);
    }

    pub fn comma_separated_table(
        &mut self,
        header: Option<&str>,
        content: &[String],
        header_rows: usize,
    ) {
        let text =
            Vec::from_iter(header.into_iter().chain(content.iter().map(String::as_str))).join("\n");
        let split = |text: &str, separator: char| -> Vec<String> {
            let mut is_quoted = false;
            let ends = |c| {
                is_quoted ^= c == '"';
                c == separator && !is_quoted
            };
            text.split(ends).map(|piece| piece.trim().to_owned()).collect()
        };
        let cell = |text: String| {
            Cell::of(
                text.trim_matches('"')
                    .replace("\"\"", "\"")
                    .lines()
                    .map(|line| line.trim().to_owned())
                    .collect(),
            )
        };
        let rows = split(&text, '\n').into_iter().filter(|row| !row.is_empty());
        self.table(
            rows.map(|row| split(&row, ',').into_iter().map(cell).collect()).collect(),
            header_rows + usize::from(header.is_some()),
        );
    }

    fn table(&mut self, rows: Vec<Vec<Cell>>, header_rows: usize) {
        self.html += "<table>";
        for (number, row) in rows.into_iter().enumerate() {
            self.html += "<tr>";
            for Cell { lines, columns, rows } in row {
                let lines: Vec<String> =
                    lines.iter().map(|line| line.trim_end().to_owned()).collect();
                let name = if number < header_rows { "th" } else { "td" };
                self.wrapped(
                    &format!("{name} colspan=\"{columns}\" rowspan=\"{rows}\""),
                    &dedented(&lines),
                );
            }
            self.html += "</tr>";
        }
        self.html += "</table>";
    }
}

fn is_simple_border(line: &str) -> bool {
    line.starts_with("==") && line.contains(' ') && line.chars().all(|c| c == '=' || c == ' ')
}

/// In a simple table, dashes that span several columns merge the cells above them.
fn join_underlined(row: &mut Vec<Cell>, dashes: &str, starts: &[usize]) {
    for at in (1..row.len().min(starts.len()))
        .rev()
        .filter(|at| dashes.as_bytes().get(starts[*at] - 1) == Some(&b'-'))
    {
        let right = row.remove(at);
        row[at - 1].columns += right.columns;
        row[at - 1].lines.iter_mut().zip(right.lines).for_each(|(left, right)| *left += &right);
    }
}

fn items(mut lines: &[String]) -> Vec<Vec<String>> {
    let mut items = Vec::new();
    while let Some(first) = lines.first() {
        let (body, length) = marker(first).map_or((Vec::new(), 1), |(_, rest)| item(rest, lines));
        items.extend((!body.is_empty()).then_some(body));
        lines = &lines[length..];
    }
    items
}

/// Splits a line into character columns. The strike-out marks take up no column.
fn columns_of(line: &str) -> Vec<String> {
    let mut columns: Vec<String> = Vec::new();
    for c in line.chars() {
        match columns.last_mut().filter(|_| [STRIKE, UNSTRIKE].contains(&c)) {
            Some(last) => last.push(c),
            None => columns.push(c.to_string()),
        }
    }
    columns
}

/// Returns the rows and the number of header rows, or `None` if the grid's borders do not line up.
fn grid(table: &[String]) -> Option<(Vec<Vec<Cell>>, usize)> {
    let lines: Vec<Vec<String>> = table.iter().map(|line| columns_of(line)).collect();
    let width = lines[0].len();
    lines.iter().all(|line| line.len() == width).then_some(())?;
    let is = |row: usize, column: usize, marks: &str| {
        lines[row][column].starts_with(|c| marks.contains(c))
    };
    // A cell's edges are followed from its top left corner.
    let corner_across = |top: usize, left: usize| {
        let rights = (left + 1..width)
            .take_while(|right| is(top, *right, "-=+"))
            .filter(|right| is(top, *right, "+"));
        rights
            .filter_map(|right| {
                let mut bottoms = (top + 1..lines.len())
                    .take_while(|bottom| is(*bottom, right, "|+") && is(*bottom, left, "|+"));
                let closes = |bottom: &usize| {
                    is(*bottom, right, "+")
                        && is(*bottom, left, "+")
                        && (left..right).all(|column| is(*bottom, column, "-=+"))
                };
                Some((bottoms.find(closes)?, right))
            })
            .next()
    };
    let mut corners = BTreeSet::from([(0, 0)]);
    let mut boxes = BTreeSet::new();
    while let Some((top, left)) = corners.pop_first() {
        if let Some((bottom, right)) = corner_across(top, left) {
            boxes.insert((top, left, bottom, right));
            corners.extend([(top, right), (bottom, left)]);
        }
    }
    let tops: Vec<usize> =
        BTreeSet::from_iter(boxes.iter().map(|cell| cell.0)).into_iter().collect();
    let lefts = BTreeSet::from_iter(boxes.iter().map(|cell| cell.1));
    let mut rows: Vec<Vec<Cell>> = tops.iter().map(|_| Vec::new()).collect();
    for (top, left, bottom, right) in boxes {
        let row = tops.partition_point(|other| *other < top);
        rows[row].push(Cell {
            lines: lines[top + 1..bottom]
                .iter()
                .map(|line| line[left + 1..right].concat())
                .collect(),
            columns: lefts.range(left..right).count(),
            rows: tops.partition_point(|other| *other < bottom) - row,
        });
    }
    let header_end = table.iter().position(|line| line.starts_with("+=")).unwrap_or(0);
    (!rows.is_empty()).then(|| (rows, tops.partition_point(|top| *top < header_end)))
}
