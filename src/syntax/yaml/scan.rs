//! Finds where each YAML value starts and ends, in one linear pass, by libyaml's rules.
//!
//! It also makes a copy of the text for serde_yaml, with every byte in its place, in which what
//! serde_yaml would misread is masked. Aliases are masked too, so that it never expands one.

use std::ops::Range;
use std::sync::Arc;

use super::surrogates::join_surrogates;
use super::traps;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};
use crate::syntax::MAX_NESTING;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Scalar,
    /// A plain scalar that serde_yaml sees masked, so only the source has its text.
    Masked,
    Anchor,
    Dash,
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: TokenKind,
    start: u32,
    end: u32,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Tokenized {
    pub tokens: Vec<Token>,
    pub masked: Vec<u8>,
}

/// Fails only on what must not reach serde_yaml; lesser errors go to `found`.
pub fn scan(source: &Arc<Source>, found: &mut Diagnostics) -> Result<Tokenized, Diagnostic> {
    let text = traps::mask_characters(source)?;
    let (tokens, indents) = (Vec::new(), Vec::new());
    let mut scanner = Scanner { source, found, text, tokens, indents, at: 0, line: 0, flow: 0, key: None, searched: 0 };
    while scanner.skip_blanks_and_comments() {
        scanner.token()?;
        if scanner.indents.len() + scanner.flow > MAX_NESTING {
            return Err(traps::too_deep().at(&Span::new(source, scanner.at - 1..scanner.at)));
        }
    }
    Ok(Tokenized { tokens: scanner.tokens, masked: scanner.text })
}

struct Scanner<'a> {
    source: &'a Arc<Source>,
    found: &'a mut Diagnostics,
    text: Vec<u8>,
    tokens: Vec<Token>,
    /// The column of each open block collection.
    indents: Vec<usize>,
    at: usize,
    /// Where the present line starts.
    line: usize,
    /// How many brackets are open.
    flow: usize,
    /// The column of what would be a key on this line, if a colon came.
    key: Option<usize>,
    /// How far the search for split expressions has come, so that no text is searched twice.
    searched: usize,
}

impl Scanner<'_> {
    /// Zero past the end.
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\t' | b'\n' | 0)
    }

    fn find(&self, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
        self.text[from..].iter().position(|&byte| wanted(byte)).map_or(self.text.len(), |offset| from + offset)
    }

    fn line_end(&self, from: usize) -> usize {
        self.find(from, |byte| byte == b'\n')
    }

    fn advance(&mut self, to: usize) {
        if let Some(offset) = self.text[self.at..to].iter().rposition(|&byte| byte == b'\n') {
            (self.line, self.key) = (self.at + offset + 1, None);
        }
        self.at = to;
    }

    fn push(&mut self, kind: TokenKind, range: Range<usize>) {
        self.tokens.push(Token { kind, start: range.start as u32, end: range.end as u32 });
        self.advance(range.end);
    }

    /// Whether there is more to read.
    fn skip_blanks_and_comments(&mut self) -> bool {
        loop {
            self.advance(self.find(self.at, |byte| !byte.is_ascii_whitespace()));
            if self.byte(self.at) != b'#' {
                return self.at < self.text.len();
            }
            self.at = self.line_end(self.at);
        }
    }

    fn is_document_marker(&self, at: usize) -> bool {
        (at == 0 || self.text[at - 1] == b'\n')
            && matches!(self.text.get(at..at + 3), Some(b"---" | b"..."))
            && self.is_blank(at + 3)
    }

    /// The least column of a line that goes on with a value.
    fn inner_column(&self) -> usize {
        self.indents.last().map_or(0, |indent| indent + 1)
    }

    fn open_block(&mut self, column: usize) {
        if self.flow == 0 && column >= self.inner_column() {
            self.indents.push(column);
        }
        self.key = None;
        self.at += 1;
    }

    fn token(&mut self) -> Result<(), Diagnostic> {
        let (at, column) = (self.at, self.at - self.line);
        while self.flow == 0 && self.indents.pop_if(|indent| *indent > column).is_some() {}
        let stands_alone = self.is_blank(at + 1);
        match self.byte(at) {
            _ if self.is_document_marker(at) => return self.document_marker(),
            b'%' if column == 0 && self.tokens.is_empty() => self.erase(self.line_end(at)),
            b'!' if let Some(length) = traps::standard_tag(&self.text[at..]) => self.tag(at + length),
            b'-' if stands_alone => {
                self.push(TokenKind::Dash, at..at);
                self.open_block(column);
            }
            b'?' if stands_alone || self.flow > 0 => self.open_block(column),
            b':' if stands_alone || self.flow > 0 => self.open_block(self.key.unwrap_or(column)),
            b',' => self.at += 1,
            b']' | b'}' => {
                self.flow = self.flow.saturating_sub(1);
                self.push(TokenKind::Close, at..at + 1);
            }
            b'|' | b'>' if self.flow == 0 => self.block_scalar(),
            0xC2 | b'`'
                if self.text[self.line..at].iter().rev().all(|&byte| byte == b' ')
                    && let Some(error) = traps::pasted(self.source, at) =>
            {
                return Err(error);
            }
            first => {
                self.key.get_or_insert(column);
                self.node(first);
            }
        }
        Ok(())
    }

    fn node(&mut self, first: u8) {
        let at = self.at;
        match first {
            b'[' | b'{' => {
                self.flow += 1;
                self.push(TokenKind::Open, at..at + 1);
            }
            b'&' => {
                let end = self.find(at + 1, |byte| byte.is_ascii_whitespace() || b",[]{}:?%@`".contains(&byte));
                // libyaml takes only ASCII names.
                self.text[at + 1..end].fill(b'_');
                self.push(TokenKind::Anchor, at..end);
            }
            b'\'' | b'"' => self.quoted_scalar(first),
            _ => self.plain_scalar(),
        }
    }

    fn erase(&mut self, end: usize) {
        self.text[self.at..end].fill(b' ');
        self.at = end;
    }

    /// A tag says nothing here. Before a key it becomes an anchor that nothing uses, which keeps the key's indent.
    fn tag(&mut self, end: usize) {
        let (start, next) = (self.at, self.find(end, |byte| byte != b' '));
        if self.text[start..end] == *b"!!merge" && matches!(self.text.get(next..next + 4), Some(b"'<<'" | b"\"<<\"")) {
            (self.text[next], self.text[next + 3]) = (b' ', b' ');
        }
        let line_has_anchor = self.tokens.last().is_some_and(|token| token.kind == TokenKind::Anchor);
        if self.flow > 0 || line_has_anchor || matches!(self.byte(next), b'&' | b'\n' | b'#') {
            return self.erase(end);
        }
        self.key.get_or_insert(start - self.line);
        self.text[start..end].fill(b'_');
        (self.text[start], self.at) = (b'&', end);
    }

    /// Markers before and after the document mean nothing; one between two is an error.
    fn document_marker(&mut self) -> Result<(), Diagnostic> {
        let marker = self.at;
        self.erase(marker + 3);
        if !self.tokens.is_empty() && self.skip_blanks_and_comments() && !self.is_document_marker(self.at) {
            let error = Diagnostic::new(Code::Yaml, "a second YAML document starts here, but a file holds one diagram");
            return Err(error.at(&Span::new(self.source, marker..marker + 3)).help("remove this line"));
        }
        Ok(())
    }

    fn quoted_scalar(&mut self, quote: u8) {
        let mut end = self.at + 1;
        while end < self.text.len() {
            match self.text[end] {
                b'\\' if quote == b'"' => end += 2,
                b'\'' if quote == b'\'' && self.byte(end + 1) == quote => end += 2,
                byte if byte == quote => break,
                _ => end += 1,
            }
        }
        let range = self.at..(end + 1).min(self.text.len());
        self.push(TokenKind::Scalar, range.clone());
        if quote == b'"' {
            join_surrogates(&mut self.text[range]);
        }
    }

    /// Its token is the text below the `|` or `>`, or that sign if there is none.
    fn block_scalar(&mut self) {
        let header = &self.text[self.at + 1..self.find(self.at + 1, |byte| !b"+-123456789".contains(&byte))];
        let stated = header.iter().find(|byte| byte.is_ascii_digit()).map(|digit| usize::from(digit - b'0'));
        let mut indent = stated.map(|more| self.indents.last().unwrap_or(&0) + more);
        let mut least = self.inner_column().max(1);
        let (mut content, mut end) = (None, self.line_end(self.at));
        while end < self.text.len() {
            let first = self.find(end + 1, |byte| byte != b' ');
            let (column, line_end) = (first - end - 1, self.line_end(first));
            least = least.max(column);
            if first < line_end {
                if column < *indent.get_or_insert(least) {
                    break;
                }
                content.get_or_insert(first..first).end = line_end;
            }
            end = line_end;
        }
        self.push(TokenKind::Scalar, content.unwrap_or(self.at..self.at + 1));
        self.advance(end);
    }

    fn plain_scalar(&mut self) {
        let start = self.at;
        let mut end = self.plain_end(start + 1);
        let mut masked = traps::is_misread(&self.text[start..end]);
        if masked {
            self.text[start] = b'_';
        }
        let mut unchecked = start;
        while let Some((hash, error)) = traps::split_literal(self.source, unchecked..end) {
            self.found.push(error);
            self.text[hash] = b'_';
            (masked, unchecked, end) = (true, hash, self.plain_end(hash));
        }
        if self.flow > 0 && start >= self.searched {
            let (searched, split) = traps::split_expression(self.source, start..end);
            self.searched = searched;
            if let Some((whole_end, error)) = split {
                self.found.push(error);
                self.text[start..whole_end]
                    .iter_mut()
                    .filter(|byte| b",[]".contains(byte))
                    .for_each(|byte| *byte = b'_');
                (masked, end) = (true, self.plain_end(whole_end));
            }
        }
        // libyaml fails at the colon of `{IN:}`. Without it, this is a key that lacks a value.
        if self.flow > 0 && end > start + 1 && self.text[end - 1] == b':' && b",]}".contains(&self.byte(end)) {
            self.text[end - 1] = b' ';
            end = start + self.text[start..end].trim_ascii_end().len();
        }
        self.push(if masked { TokenKind::Masked } else { TokenKind::Scalar }, start..end);
    }

    /// Where a plain scalar that reaches to `end` ends.
    fn plain_end(&self, mut end: usize) -> usize {
        let (mut at, mut line) = (end, None);
        loop {
            match self.byte(at) {
                0 => return end,
                b' ' | b'\t' => {}
                b'\n' => line = Some(at + 1),
                b'#' if at > end => return end,
                b':' if self.is_blank(at + 1) => return end,
                b',' | b'[' | b']' | b'{' | b'}' if self.flow > 0 => return end,
                _ => {
                    if let Some(line) = line.take()
                        && (self.is_document_marker(at) || (self.flow == 0 && at - line < self.inner_column()))
                    {
                        return end;
                    }
                    end = at + 1;
                }
            }
            at += 1;
        }
    }
}
