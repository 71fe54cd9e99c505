//! Steps through the tokens of declarations, and cuts out the text that the compiler parses later.

use crate::diagnostic::Code;
use crate::iec::model::{Dialect, Fault, Passage, SourcePlace};
use crate::iec::tokens::{self, Lexeme, LexemeKind};
use crate::syntax::lexer::Token;

/// A fault has been noted, and the declaration at hand cannot be read on.
pub struct Stopped;

pub type Parsed<T = ()> = Result<T, Stopped>;

pub struct Cursor<'a> {
    passage: &'a Passage,
    dialect: Dialect,
    lexeme: Lexeme,
    /// Where the token before this one ended.
    pub consumed: usize,
    /// Those between that token and this.
    comments: Vec<Lexeme>,
    /// Within a body, whose pragmas are the compiler's to judge.
    pub in_body: bool,
    pub faults: Vec<Fault>,
}

impl<'a> Cursor<'a> {
    pub fn new(passage: &'a Passage, dialect: Dialect) -> Cursor<'a> {
        let (lexeme, comments, faults) =
            (Lexeme { kind: LexemeKind::Comment, start: 0, end: 0 }, Vec::new(), Vec::new());
        let mut cursor = Cursor { passage, dialect, lexeme, consumed: 0, comments, in_body: false, faults };
        cursor.advance();
        cursor
    }

    pub fn advance(&mut self) {
        self.consumed = self.lexeme.end;
        self.comments.clear();
        loop {
            self.lexeme = tokens::next(&self.passage.text, self.lexeme.end, self.dialect);
            match self.lexeme.kind {
                LexemeKind::Comment => self.comments.push(self.lexeme),
                LexemeKind::Pragma(need) if !self.in_body && tokens::is_conditional(&self.written()[1..]) => {
                    self.fault(Code::Unsupported, self.here(), format!("{need} is not supported in declarations"));
                }
                LexemeKind::Pragma(_) => {}
                _ => return,
            }
        }
    }

    /// The token so many after this one, as written.
    pub fn peek(&self, count: usize) -> &'a str {
        let text = &self.passage.text;
        let lexemes = std::iter::successors(Some(self.lexeme), |last| Some(tokens::next(text, last.end, self.dialect)));
        let mut tokens = lexemes.filter(|lexeme| !matches!(lexeme.kind, LexemeKind::Comment | LexemeKind::Pragma(_)));
        tokens.nth(count).map_or("", |lexeme| &text[lexeme.start..lexeme.end])
    }

    pub fn written(&self) -> &'a str {
        &self.passage.text[self.lexeme.start..self.lexeme.end]
    }

    pub fn start(&self) -> usize {
        self.lexeme.start
    }

    pub fn at_end(&self) -> bool {
        self.lexeme.kind == LexemeKind::Plain(Token::End)
    }

    pub fn at_word(&self) -> bool {
        self.lexeme.kind == LexemeKind::Plain(Token::Word)
    }

    pub fn sees(&self, wanted: &str) -> bool {
        self.written().eq_ignore_ascii_case(wanted)
    }

    pub fn sees_any(&self, wanted: &[&str]) -> bool {
        is_among(self.written(), wanted)
    }

    pub fn take(&mut self, wanted: &str) -> bool {
        let found = self.sees(wanted);
        if found {
            self.advance();
        }
        found
    }

    pub fn require(&mut self, wanted: &str) -> Parsed {
        if self.take(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    pub fn require_end(&mut self) {
        while self.take(";") {}
        if !self.at_end() {
            self.expected("the end of the declaration");
        }
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        let name = self.written();
        if !self.at_word() {
            return Err(self.expected("a name"));
        }
        self.advance();
        Ok(name)
    }

    /// Names with dots between them.
    pub fn path(&mut self) -> Parsed<Vec<&'a str>> {
        let mut names = vec![self.name()?];
        while self.take(".") {
            names.push(self.name()?);
        }
        Ok(names)
    }

    /// `%IX0.3` or `%I*`, in capitals.
    pub fn address(&mut self) -> Parsed<String> {
        let address = self.written().to_uppercase();
        if self.lexeme.kind != LexemeKind::Address {
            return Err(self.expected("an address, such as %IX0.0"));
        }
        self.advance();
        Ok(if self.take("*") { address + "*" } else { address })
    }

    /// The text up to one of `ends` outside brackets, or to whatever no expression can hold.
    pub fn expression(&mut self, ends: &[&str]) -> Parsed<Passage> {
        let (start, mut depth) = (self.start(), 0_usize);
        while !(self.at_end() || self.sees_any(&[";", ":"]) || is_closing(self.written())) {
            match self.written() {
                _ if depth == 0 && self.sees_any(ends) => break,
                "(" | "[" => depth += 1,
                ")" | "]" if depth == 0 => break,
                ")" | "]" => depth -= 1,
                _ => {}
            }
            self.advance();
        }
        if self.start() == start { Err(self.expected("a value")) } else { Ok(self.text(start, self.consumed)) }
    }

    pub fn text(&self, start: usize, end: usize) -> Passage {
        self.passage.slice(start..end)
    }

    pub fn written_since(&self, start: usize) -> &'a str {
        &self.passage.text[start..self.consumed.max(start)]
    }

    pub fn here(&self) -> SourcePlace {
        let start = if self.at_end() { self.consumed.saturating_sub(1) } else { self.lexeme.start };
        self.passage.place(start, self.lexeme.end.min(start + 40))
    }

    /// The comment after the last token, on its line.
    pub fn trailing_comment(&self) -> Option<String> {
        self.comments.first().filter(|comment| !self.starts_line(comment)).and_then(|comment| self.prose(comment))
    }

    /// The comments on lines of their own before this token.
    pub fn leading_comment(&self) -> Option<String> {
        let own = self.comments.iter().skip_while(|comment| self.consumed > 0 && !self.starts_line(comment));
        own.filter_map(|comment| self.prose(comment)).reduce(|above, line| above + "\n" + &line)
    }

    fn starts_line(&self, comment: &Lexeme) -> bool {
        self.passage.text[self.consumed..comment.start].contains('\n')
    }

    fn prose(&self, comment: &Lexeme) -> Option<String> {
        let text = &self.passage.text[comment.start..comment.end];
        let text = text.get(2..text.len() - if text.starts_with("//") { 0 } else { 2 })?;
        let text = text.trim_matches(|c: char| c.is_whitespace() || "*/=-".contains(c));
        (!text.is_empty()).then(|| text.into())
    }

    pub fn fault(&mut self, code: Code, place: SourcePlace, message: String) -> Stopped {
        self.faults.push(Fault { code, place, message });
        Stopped
    }

    pub fn expected(&mut self, what: &str) -> Stopped {
        let found: String = self.written().chars().take_while(|&c| c != '\n').take(40).collect();
        let message = match self.lexeme.kind {
            LexemeKind::Plain(Token::BadLiteral(cause)) => format!("cannot read `{found}`: {cause}"),
            LexemeKind::Plain(Token::End) => format!("expected {what}, but the text ends"),
            _ => format!("expected {what}, found `{found}`"),
        };
        self.fault(Code::BadProgram, self.here(), message)
    }

    /// After a fault: passes the next `;`, unless something ends before it.
    pub fn recover(&mut self) {
        while !self.at_end() && !is_closing(self.written()) && !self.take(";") {
            self.advance();
        }
    }
}

pub fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// A variable may be called `end_stop`, so these are listed.
pub fn is_closing(word: &str) -> bool {
    const CLOSED: &str = "VAR STRUCT UNION TYPE PROGRAM FUNCTION FUNCTION_BLOCK CLASS INTERFACE METHOD PROPERTY GET SET \
                          ACTION STEP TRANSITION RESOURCE CONFIGURATION NAMESPACE";
    let closed = word.split_at_checked(4).filter(|(end, _)| end.eq_ignore_ascii_case("END_"));
    // These three are also common names, as in `end_step`; they count only in capitals.
    closed.is_some_and(|(_, what)| match is_among(what, &["STEP", "GET", "SET"]) {
        true => word.bytes().all(|byte| !byte.is_ascii_lowercase()),
        false => CLOSED.split_whitespace().any(|known| known.eq_ignore_ascii_case(what)),
    })
}
