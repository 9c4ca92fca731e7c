//! Rows of text in aligned columns.

use maud::{Markup, html};

use crate::escape;

/// Rows of text in left-aligned columns. In Markdown and HTML the first row is the header.
#[derive(Debug, Clone, Default)]
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl<Row: IntoIterator<Item: Into<String>>> FromIterator<Row> for Table {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut table = Self::default();
        rows.into_iter().for_each(|row| table.push(row));
        table
    }
}

impl Table {
    /// A table with its first row.
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::from_iter([header])
    }

    /// Adds a row.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// The table, with `indent` spaces before each line.
    pub fn text(&self, indent: usize) -> String {
        let width = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max()
        };
        let widths: Vec<usize> = (0..).map_while(width).collect();
        let line = |row: &Vec<String>| {
            let padded = |(cell, &width)| format!("{cell:width$}  ");
            let cells: String = row.iter().zip(&widths).map(padded).collect();
            format!("{:indent$}{}\n", "", cells.trim_end())
        };
        self.rows.iter().map(line).collect()
    }

    /// The table in GitHub's Markdown, with every cell as plain text.
    pub fn markdown(&self) -> String {
        let line = |row: &Vec<String>| {
            let cells: Vec<String> = row.iter().map(|cell| escape::markdown(cell)).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let Some((header, body)) = self.rows.split_first() else {
            return String::new();
        };
        let rule = format!("|{}\n", "---|".repeat(header.len()));
        line(header) + &rule + &body.iter().map(line).collect::<String>()
    }

    /// Each cell carries its column's name, so that a narrow screen can show a row as a card.
    pub(crate) fn html(&self) -> Markup {
        html! {
            @if let Some((header, body)) = self.rows.split_first() {
                table {
                    thead { tr { @for name in header { th scope="col" { (escape::printable(name)) } } } }
                    tbody { @for row in body {
                        tr { @for (cell, name) in row.iter().zip(header) {
                            td data-column=(escape::printable(name)) { (escape::printable(cell)) }
                        } }
                    } }
                }
            }
        }
    }
}
