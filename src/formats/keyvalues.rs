//! KeyValues text: gameinfo.txt, Steam's manifests, a model's properties, a map's entities.
//!
//! Order and repeated keys are kept. Keys ignore case, and a backslash is an ordinary character.

use anyhow::{Result, bail, ensure};

const DEEPEST_NESTING: usize = 32;
const MOST_ENTRIES: usize = 2_000_000;
/// An error shows no more of a key than this many characters.
const LONGEST_KEY_SHOWN: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// Keys are in lower case. A block with no key before it has an empty one.
    entries: Vec<(String, Value)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Text(String),
    Block(Block),
}

impl Block {
    /// The keys that have text, with it.
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.entries.iter().filter_map(|(key, value)| match value {
            Value::Text(text) => Some((key.as_str(), text.as_str())),
            Value::Block(_) => None,
        })
    }

    /// The keys that have a block, with it.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, &Block)> {
        self.entries.iter().filter_map(|(key, value)| match value {
            Value::Block(block) => Some((key.as_str(), block)),
            Value::Text(_) => None,
        })
    }

    /// The last text under a lower-case key.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.texts().rfind(|(name, _)| *name == key).map(|(_, text)| text)
    }

    /// That text as a finite number, if it is one.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.text(key)?.trim().parse().ok().filter(|number: &f32| number.is_finite())
    }

    /// The first block under a lower-case key, at any depth.
    pub fn find(&self, key: &str) -> Option<&Block> {
        self.blocks()
            .find_map(|(name, block)| if name == key { Some(block) } else { block.find(key) })
    }
}

pub fn parse(text: &str) -> Result<Block> {
    parse_with(text, false)
}

/// For Steam's own files, in which a backslash escapes a quote or another backslash.
pub fn parse_escaped(text: &str) -> Result<Block> {
    parse_with(text, true)
}

fn parse_with(text: &str, has_escapes: bool) -> Result<Block> {
    let mut parser = Parser { rest: text, entries: 0, has_escapes };
    parser.block(0).map_err(|error| {
        let line = text[..text.len() - parser.rest.len()].split('\n').count();
        error.context(format!("line {line}"))
    })
}

fn unescaped(text: &str) -> String {
    text.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join(r"\")
}

enum Token<'a> {
    Open,
    Close,
    Word(&'a str),
    End,
}

struct Parser<'a> {
    rest: &'a str,
    entries: usize,
    has_escapes: bool,
}

impl<'a> Parser<'a> {
    fn block(&mut self, depth: usize) -> Result<Block> {
        ensure!(depth <= DEEPEST_NESTING, "blocks nest deeper than the limit of {DEEPEST_NESTING}");
        let mut block = Block::default();
        loop {
            let (key, value) = match self.token()? {
                Token::End if depth > 0 => bail!("a block is never closed"),
                Token::End => return Ok(block),
                Token::Close if depth == 0 => bail!("a brace closes nothing"),
                Token::Close => return Ok(block),
                Token::Open => ("", Token::Open),
                Token::Word(key) => (key, self.token()?),
            };
            let value = match value {
                Token::Open => Value::Block(self.block(depth + 1)?),
                Token::Word(text) if self.has_escapes => Value::Text(unescaped(text)),
                Token::Word(text) => Value::Text(text.to_owned()),
                Token::Close | Token::End => {
                    bail!("the key {:?} has no value", format!("{key:.LONGEST_KEY_SHOWN$}"))
                }
            };
            self.entries += 1;
            ensure!(self.entries <= MOST_ENTRIES, "more keys than the limit of {MOST_ENTRIES}");
            block.entries.push((key.to_ascii_lowercase(), value));
        }
    }

    fn token(&mut self) -> Result<Token<'a>> {
        self.skip_blanks();
        let (token, rest) = match self.rest.as_bytes().first() {
            None => (Token::End, ""),
            Some(b'{') => (Token::Open, &self.rest[1..]),
            Some(b'}') => (Token::Close, &self.rest[1..]),
            Some(b'"') => match self.quoted() {
                Some((word, rest)) => (Token::Word(word), rest),
                None => bail!("a quote is never closed"),
            },
            Some(_) => {
                let end = self.rest.find(|c| c <= ' ' || matches!(c, '"' | '{' | '}'));
                let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
                (Token::Word(word), rest)
            }
        };
        self.rest = rest;
        Ok(token)
    }

    /// The text after the opening quote, up to the closing one, and what follows that.
    fn quoted(&self) -> Option<(&'a str, &'a str)> {
        let (text, mut is_escaped) = (&self.rest[1..], false);
        let end = text.bytes().position(|byte| {
            let closes = byte == b'"' && !is_escaped;
            is_escaped = self.has_escapes && byte == b'\\' && !is_escaped;
            closes
        })?;
        Some((&text[..end], &text[end + 1..]))
    }

    /// Space, comments, and platform conditions such as `[$WIN32]`, which are all taken as true.
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(|c| c <= ' ');
            let end = if self.rest.starts_with("//") {
                '\n'
            } else if self.rest.starts_with("[$") || self.rest.starts_with("[!$") {
                ']'
            } else {
                return;
            };
            self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest);
        }
    }
}
