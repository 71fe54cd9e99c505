//! Reads XML within limits, and finds things in it whatever their namespace.

use std::sync::Arc;

use roxmltree::{Document, Error};

use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::iec::model::{Passage, SourcePlace};
use crate::syntax::MAX_NESTING;

pub type Node<'x> = roxmltree::Node<'x, 'x>;

/// The parser's time grows as the square of an element's attributes, and of the namespaces in scope.
const MAX_ATTRIBUTES: usize = 256;

/// An element's start tag, in the first of a project's sources.
pub fn place_of(node: Node) -> SourcePlace {
    let range = node.range();
    let length = node.document().input_text()[range.clone()].find('>').map_or(range.len(), |at| at + 1);
    SourcePlace { file: 0, start: range.start, end: range.start + length }
}

pub fn parse(source: &Arc<Source>) -> Result<Document<'_>, Diagnostic> {
    check_limits(source)?;
    Document::parse(&source.text).map_err(|error| malformed(source, &error))
}

fn check_limits(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let text = &source.text;
    let (mut at, mut open) = (0, Vec::new());
    while let Some(start) = text[at..].find('<').map(|offset| at + offset) {
        let rest = &text[start..];
        let refuse = |code, message| Err(Diagnostic::new(code, message).at(&Span::new(source, start..start + 1)));
        if rest.starts_with("<!DOCTYPE") {
            return refuse(Code::Xml, "a DOCTYPE can define entities, and is refused: PLCopen XML has none".into());
        }
        let opaque = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((_, close)) = opaque.iter().find(|(opening, _)| rest.starts_with(opening)) {
            at = start + rest.find(close).unwrap_or(rest.len());
            continue;
        }
        let (markup, attributes) = whole_tag(rest);
        at = start + markup.len();
        if rest.starts_with("</") {
            open.pop();
            continue;
        }
        let namespaces = open.last().unwrap_or(&0) + markup.matches("xmlns").count();
        if attributes.max(namespaces) > MAX_ATTRIBUTES {
            return refuse(Code::Limit, format!("attributes or namespaces are beyond the limit of {MAX_ATTRIBUTES}"));
        }
        if open.len() == MAX_NESTING {
            return refuse(Code::Limit, format!("elements are nested beyond the limit of {MAX_NESTING}"));
        }
        if !markup.ends_with("/>") {
            open.push(namespaces);
        }
    }
    Ok(())
}

/// The tag at the start of the text, and how many attributes it has.
fn whole_tag(text: &str) -> (&str, usize) {
    let (mut quote, mut attributes) = (None, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (&text[..=at], attributes),
            (None, b'"' | b'\'') => (quote, attributes) = (Some(byte), attributes + 1),
            (Some(opening), _) if opening == byte => quote = None,
            _ => {}
        }
    }
    (text, attributes)
}

fn malformed(source: &Arc<Source>, error: &Error) -> Diagnostic {
    let (text, position) = (&source.text, error.pos());
    let line_start: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let columns = text[line_start..].chars().take(position.col as usize - 1);
    let at = line_start + columns.map(char::len_utf8).sum::<usize>();
    let end = text.trim_end().len();
    let cut_short = matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream)
        || (text[at..].find('>').is_none() && text.contains('<') && !text.contains("</project>"));
    let (message, at) = match error {
        Error::NoRootNode => ("the file holds no XML element".into(), 0),
        _ if cut_short => ("the XML ends too soon: the file is cut short".into(), end.saturating_sub(1)),
        _ => (format!("the XML is malformed: {}", error.to_string().replace(&format!(" at {position}"), "")), at),
    };
    Diagnostic::new(Code::Xml, message).at(&Span::new(source, at..at + 1))
}

pub fn tag<'x>(node: Node<'x>) -> &'x str {
    node.tag_name().name()
}

pub fn elements(node: Node) -> impl Iterator<Item = Node> {
    node.children().filter(Node::is_element)
}

pub fn children<'x>(node: Node<'x>, name: &'static str) -> impl Iterator<Item = Node<'x>> {
    elements(node).filter(move |&child| tag(child) == name)
}

pub fn child<'x>(node: Node<'x>, name: &'static str) -> Option<Node<'x>> {
    children(node, name).next()
}

pub fn descendants<'x>(node: Node<'x>, name: &'static str) -> impl Iterator<Item = Node<'x>> {
    node.descendants().filter(move |&inner| tag(inner) == name)
}

/// Empty if it is missing.
pub fn attribute<'x>(node: Node<'x>, name: &str) -> &'x str {
    node.attribute(name).unwrap_or_default().trim()
}

pub fn flag(node: Node, name: &str) -> bool {
    ["true", "1"].iter().any(|yes| attribute(node, name).eq_ignore_ascii_case(yes))
}

/// The text in a child element, unless it is blank.
pub fn prose(node: Node, name: &'static str) -> Option<String> {
    passage_in(node, name).map(|passage| passage.text.trim().to_owned())
}

/// The text in a child element, unless it is blank.
pub fn passage_in(node: Node, name: &'static str) -> Option<Passage> {
    child(node, name).map(passage).filter(|passage| !passage.text.trim().is_empty())
}

/// The text in an element of the first of a project's sources, with its markup and entities resolved.
pub fn passage(element: Node) -> Passage {
    let mut passage = Passage::empty(0);
    for node in element.descendants() {
        if node.is_text() {
            append(&mut passage, node);
        } else if matches!(tag(node), "br" | "p" | "div") {
            passage.push("\n", node.range().start);
        }
    }
    passage
}

fn append(passage: &mut Passage, node: Node) {
    let file = node.document().input_text();
    let (mut at, mut in_cdata) = (node.range().start, false);
    for c in node.text().unwrap_or_default().chars() {
        let rest = |at: usize| file.get(at..).unwrap_or_default();
        while let Some(after) = rest(at).strip_prefix(if in_cdata { "]]>" } else { "<![CDATA[" }) {
            (at, in_cdata) = (file.len() - after.len(), !in_cdata);
        }
        passage.push(c.encode_utf8(&mut [0; 4]), at);
        let entity = (!in_cdata && rest(at).starts_with('&')).then(|| rest(at).find(';')).flatten();
        at += entity.map_or(c.len_utf8(), |end| end + 1);
    }
}
