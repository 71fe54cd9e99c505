//! `//` comments. Each ends with its line of the file, though YAML folds lines into one.

use std::ops::Range;

use super::Text;
use super::lexer::{Lexer, Token, is_keyword};

/// A `//` comment that directly follows a value.
pub struct Remark {
    /// Where that value ends.
    pub after: usize,
    /// From the slashes to the end of the comment.
    pub range: Range<usize>,
}

fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut lexer = Lexer::new(text);
    std::iter::repeat_with(move || lexer.next_token()).take_while(|(token, _)| *token != Token::End)
}

pub fn remarks(text: &str) -> impl Iterator<Item = Remark> {
    tokens(text).filter(|(token, range)| ends_value(*token, &text[range.clone()])).filter_map(|(_, range)| {
        let comment = text[range.end..].trim_start_matches([' ', '\t']);
        let start = text.len() - comment.len();
        let end = || start + comment.find('\n').unwrap_or(comment.len());
        comment.starts_with("//").then(|| Remark { after: range.end, range: start..end() })
    })
}

fn ends_value(token: Token, written: &str) -> bool {
    match token {
        Token::Word => {
            !is_keyword(written) || ["TRUE", "FALSE", "END_IF"].iter().any(|end| end.eq_ignore_ascii_case(written))
        }
        Token::Symbol(symbol) => matches!(symbol, ")" | "]"),
        _ => true,
    }
}

/// The text with the line ends that YAML folded into spaces put back, where a comment needs them.
///
/// A line of prose below a comment stays part of it, as when an editor wraps a long line: after a
/// value, a name could never have gone on with the expression.
pub fn unfold(text: Text) -> Text {
    if !text.value.contains("//") || !text.span.text().contains('\n') {
        return text;
    }
    let mut value = String::from(&*text.value);
    let folds = folds(&text);
    folds.iter().for_each(|&at| value.replace_range(at..=at, "\n"));
    // In a CASE, a name can go on with the expression: `OF`, `END_CASE`, or a label after `OF`.
    if tokens(&value).any(|(_, range)| value[range].eq_ignore_ascii_case("END_CASE")) {
        return Text { value: value.into(), span: text.span };
    }
    let mut wrapped = Vec::new();
    let mut taken = 0;
    for Remark { range, .. } in remarks(&value) {
        let mut end = range.end;
        while end >= taken && folds.binary_search(&end).is_ok() && starts_with_name(&value[end..]) {
            wrapped.push(end);
            end += 1 + value[end + 1..].find('\n').unwrap_or(value.len() - end - 1);
        }
        taken = taken.max(end);
    }
    wrapped.into_iter().for_each(|at| value.replace_range(at..=at, " "));
    Text { value: value.into(), span: text.span }
}

fn starts_with_name(text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    let (token, range) = lexer.next_token();
    let is_operator = text[range.clone()].eq_ignore_ascii_case("IN") && lexer.next_token().0 == Token::Symbol("[");
    token == Token::Word && !is_operator && !is_keyword(&text[range.clone()]) && text[..range.start].trim().is_empty()
}

/// The spaces in the value that stand for line ends of the file, in order.
fn folds(text: &Text) -> Vec<usize> {
    let mut visible = text.value.char_indices().filter(|(_, c)| !c.is_whitespace());
    let lines = visible_per_line(text.span.text()).into_iter();
    let ends = lines.filter_map(|count| visible.nth(count.checked_sub(1)?)).map(|(at, c)| at + c.len_utf8());
    let fold_after = |end: usize| {
        let rest = &text.value[end..];
        let gap = &rest[..rest.len() - rest.trim_start().len()];
        (gap.ends_with(' ') && !gap.contains('\n')).then(|| end + gap.len() - 1)
    };
    ends.filter_map(fold_after).collect()
}

/// For each line of a YAML scalar as written, how many characters other than white space it gives.
fn visible_per_line(written: &str) -> Vec<usize> {
    let quote = written.chars().next().filter(|first| matches!(first, '"' | '\''));
    let mut chars = written.chars().skip(usize::from(quote.is_some()));
    let (mut counts, mut count) = (Vec::new(), 0);
    while let Some(c) = chars.next() {
        count += usize::from(match (c, quote) {
            ('\n', _) => {
                counts.push(std::mem::take(&mut count));
                false
            }
            ('\'', Some('\'')) => chars.next().is_some(),
            ('\\', Some('"')) => escape_is_visible(&mut chars),
            _ => !c.is_whitespace(),
        });
    }
    counts
}

/// Takes what follows a backslash. Of a surrogate pair, the second half counts.
fn escape_is_visible(chars: &mut impl Iterator<Item = char>) -> bool {
    let digits = match chars.next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        other => return other.is_some_and(|c| !c.is_whitespace() && !"tnvfrN_LP".contains(c)),
    };
    let code = u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).unwrap_or(0);
    char::from_u32(code).map_or(code >= 0xDC00, |c| !c.is_whitespace())
}
