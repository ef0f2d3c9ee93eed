//! A table with aligned columns, as plain text or as Markdown.

use super::escape;

pub struct Table {
    /// The heading, then the body.
    rows: Vec<Vec<String>>,
    /// So many columns on the left hold words. The rest hold numbers and are set to the right.
    word_columns: usize,
}

impl Table {
    pub fn new<S: ToString>(heading: impl IntoIterator<Item = S>, word_columns: usize) -> Self {
        let mut table = Self { rows: Vec::new(), word_columns };
        table.push(heading);
        table
    }

    /// Adds a row of plain text, which is escaped when the table is rendered.
    pub fn push<S: ToString>(&mut self, row: impl IntoIterator<Item = S>) {
        self.rows.push(row.into_iter().map(|cell| cell.to_string()).collect());
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    pub fn text(&self) -> String {
        let rows = self.padded(escape::line);
        rows.iter().map(|row| row.join("  ").trim_end().to_owned() + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.padded(escape::markdown);
        let rule = rows[0].iter().enumerate().map(|(column, cell)| {
            let dashes = "-".repeat(cell.chars().count().max(2) - 1);
            dashes + if column < self.word_columns { "-" } else { ":" }
        });
        let rule = rule.collect();
        rows.insert(1, rule);
        rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
    }

    /// A cell wider than this does not widen its column, so one long name cannot bloat every row.
    const WIDEST: usize = 40;

    fn padded(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let escaped = |row: &Vec<String>| row.iter().map(|cell| escape(cell)).collect::<Vec<_>>();
        let mut rows: Vec<_> = self.rows.iter().map(escaped).collect();
        for column in 0..rows[0].len() {
            let widths = rows.iter().filter_map(|row| Some(row.get(column)?.chars().count()));
            let width = widths.filter(|&width| width <= Self::WIDEST).max().unwrap_or(0);
            for cell in rows.iter_mut().filter_map(|row| row.get_mut(column)) {
                *cell = if column < self.word_columns {
                    format!("{cell:<width$}")
                } else {
                    format!("{cell:>width$}")
                };
            }
        }
        rows
    }
}
