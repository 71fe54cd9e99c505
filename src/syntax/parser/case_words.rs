//! Tells the word `CASE` from a name `case`, in one pass over the tokens.
//!
//! Mostly the next token decides: `case x` cannot be a name, and `case * x` must be one. What could
//! be either, such as `case - 1`, is the word only if an `OF` is left over for it.

use rustc_hash::FxHashSet;

use super::infix_operator;
use crate::syntax::lexer::{Lexer, Token};

/// The words `case` within one pair of brackets that have met no `OF` yet.
#[derive(Default)]
struct Waiting {
    certain: usize,
    doubtful: Vec<usize>,
}

enum CaseReading {
    Word,
    Name,
    Either,
}

/// The bytes at which a `CASE` expression starts.
pub fn find(text: &str) -> FxHashSet<usize> {
    let (mut lexer, mut found) = (Lexer::new(text), FxHashSet::default());
    let (mut waiting, mut outer) = (Waiting::default(), Vec::new());
    let (mut before, mut after_operand) = (Token::End, false);
    loop {
        let (token, range) = lexer.next_token();
        let is = |words: &[&str]| words.iter().any(|word| text[range.clone()].eq_ignore_ascii_case(word));
        after_operand = match token {
            Token::End => return found,
            Token::Symbol("(" | "[") => {
                outer.push(std::mem::take(&mut waiting));
                false
            }
            Token::Symbol(")" | "]") => {
                waiting = outer.pop().unwrap_or_default();
                true
            }
            Token::Symbol(_) => false,
            Token::Word if matches!(before, Token::Symbol("." | "#")) => true,
            Token::Word if after_operand && is(&["OF"]) => {
                match waiting.certain.checked_sub(1) {
                    Some(rest) => waiting.certain = rest,
                    None => found.extend(waiting.doubtful.pop()),
                }
                false
            }
            Token::Word if after_operand => is(&["END_IF", "END_CASE"]),
            Token::Word if is(&["CASE"]) => match reading(text, lexer.clone(), waiting.certain > 0) {
                CaseReading::Word => {
                    waiting.certain += 1;
                    found.insert(range.start);
                    false
                }
                CaseReading::Either => {
                    waiting.doubtful.push(range.start);
                    true
                }
                CaseReading::Name => true,
            },
            Token::Word => !is(&["NOT", "IF", "ELSE"]),
            _ => true,
        };
        before = token;
    }
}

/// `lexer` stands just after the word, which `in_subject` says is between another `CASE` and its `OF`.
fn reading(text: &str, mut lexer: Lexer, in_subject: bool) -> CaseReading {
    let (next, range) = lexer.next_token();
    let (written, then) = (&text[range], lexer.next_token().0);
    let is = |word: &str| written.eq_ignore_ascii_case(word);
    match next {
        Token::Symbol("(") => CaseReading::Word,
        Token::Symbol("-" | "+") => CaseReading::Either,
        Token::Symbol(_) | Token::End | Token::Stray => CaseReading::Name,
        Token::Word if infix_operator(written).is_some() && then == Token::Symbol("(") => CaseReading::Either,
        Token::Word if infix_operator(written).is_some() => CaseReading::Name,
        Token::Word if is("END_CASE") || (is("IN") && then == Token::Symbol("[")) => CaseReading::Either,
        Token::Word if ["THEN", "ELSIF", "ELSE", "END_IF"].into_iter().any(is) => CaseReading::Name,
        Token::Word if is("OF") && in_subject => CaseReading::Name,
        _ => CaseReading::Word,
    }
}
