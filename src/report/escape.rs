//! Keeps the names in users' files from being read as markup or terminal codes.

/// One line for a terminal, a log or XML. XML forbids U+FFFE and U+FFFF as well as control characters.
pub fn line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// Text within a line of Markdown, in a table or out of one. An invisible character after `@`
/// and `#` keeps GitHub from linking to a user or an issue.
pub fn markdown(text: &str) -> String {
    let characters: Vec<char> = line(text).chars().collect();
    let mut escaped = String::with_capacity(text.len());
    for (index, &character) in characters.iter().enumerate() {
        let is_word = |at: Option<usize>| {
            at.and_then(|at| characters.get(at)).is_some_and(|c| c.is_alphanumeric())
        };
        let is_inside_a_word = is_word(index.checked_sub(1)) && is_word(Some(index + 1));
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '@' | '#' => escaped.extend(['\\', character, '\u{2060}']),
            '_' | '>' if is_inside_a_word => escaped.push(character),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '>' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// One argument of a command for the user to paste into a shell.
pub fn argument(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+./:".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", line(text).replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_ordinary_names_readable_and_disarms_the_rest() {
        assert_eq!(markdown("ntre_rise_ctg 12>L3>14"), "ntre_rise_ctg 12>L3>14");
        assert_eq!(markdown("<b>|[x](y)\n_z_"), r"&lt;b\>\|\[x\](y) \_z\_");
    }

    #[test]
    fn an_argument_stays_one_word() {
        assert_eq!(argument("out/de_void"), "out/de_void");
        assert_eq!(argument("a b; it's"), r"'a b; it'\''s'");
    }
}
