//! Markdown that stays within a size, and says what it had to leave out.

use crate::report::escape;
use crate::report::table::Table;

/// Kept free for the closing note, in bytes.
const NOTE_BYTES: usize = 480;
const NOTE_END: &str = ". `--format csv` lists every change.\n";
const MORE: &str = "; and more";
/// A longer table starts folded, unless it is of harm.
const MOST_OPEN_ROWS: usize = 25;
const TABLE_HEADING_LINES: usize = 2;

/// Sections get room in the order in which they are added.
pub struct Page {
    text: String,
    room: usize,
    cuts: Vec<String>,
}

impl Page {
    pub fn new(most_bytes: usize, mut opening: String) -> Self {
        opening.truncate(opening.floor_char_boundary(most_bytes.saturating_sub(NOTE_BYTES)));
        let room = most_bytes.saturating_sub(opening.len() + NOTE_BYTES);
        Self { text: opening, room, cuts: Vec::new() }
    }

    /// `text` is Markdown, and ends its last line.
    pub fn paragraph(&mut self, text: &str) {
        if text.len() < self.room {
            self.room -= text.len() + 1;
            self.text.extend(["\n", text]);
        }
    }

    /// Of plain text. It takes at most a quarter of the room.
    pub fn list(&mut self, title: &str, items: &[String]) {
        let lines: Vec<String> =
            items.iter().map(|i| format!("- {}", escape::markdown(i))).collect();
        self.section(title, ["", ""], &lines, self.room / 4);
    }

    pub fn table(&mut self, title: &str, table: &Table) {
        let (heading, rows) = split(table);
        if rows.len() <= MOST_OPEN_ROWS {
            return self.section(title, [&heading, ""], &rows, self.room);
        }
        let fold = format!("<details><summary>{} rows</summary>\n\n{heading}", rows.len());
        self.section(title, [&fold, "\n</details>\n"], &rows, self.room);
    }

    /// It is never folded, and leaves up to a quarter of the room for the lines that will follow.
    pub fn harm_table(&mut self, title: &str, table: &Table, following: &[String]) {
        let (heading, rows) = split(table);
        let wanted = following.iter().map(|line| line.len() + 1).sum::<usize>() + NOTE_BYTES;
        self.section(title, [&heading, ""], &rows, self.room - wanted.min(self.room / 4));
    }

    /// No line may start with a backtick.
    pub fn code(&mut self, title: &str, lead: &str, lines: &[String]) {
        self.section(title, [&format!("{lead}\n\n```\n"), "```\n"], lines, self.room);
    }

    fn section(&mut self, title: &str, [start, end]: [&str; 2], lines: &[String], room: usize) {
        let mut text = format!("\n### {title}\n\n{start}");
        let mut shown = 0;
        for line in lines {
            if text.len() + line.len() + end.len() >= room {
                break;
            }
            text.extend([line, "\n"]);
            shown += 1;
        }
        if shown > 0 {
            self.room -= text.len() + end.len();
            self.text.extend([&text, end]);
        }
        if shown < lines.len() {
            self.cuts.push(format!("{} of {} rows of “{title}”", lines.len() - shown, lines.len()));
        }
    }

    pub fn finish(self) -> String {
        if self.cuts.is_empty() {
            return self.text;
        }
        let mut note = "\n**Cut to fit:** ".to_owned();
        let mut cuts = self.cuts.iter().peekable();
        let spare = NOTE_BYTES - NOTE_END.len() - MORE.len();
        while let Some(cut) = cuts.next_if(|cut| note.len() + cut.len() + 2 <= spare) {
            note.extend([cut, "; "]);
        }
        let rest = if cuts.peek().is_some() { MORE } else { "" };
        [&self.text, note.trim_end_matches("; "), rest, NOTE_END].concat()
    }
}

/// A table's heading, and its rows.
fn split(table: &Table) -> (String, Vec<String>) {
    let markdown = table.markdown();
    let heading = markdown.split_inclusive('\n').take(TABLE_HEADING_LINES).collect();
    (heading, markdown.lines().skip(TABLE_HEADING_LINES).map(str::to_owned).collect())
}
