//! The order in which elements run, and which of them each comment is about.

use crate::iec::model::{Dialect, Element, ElementKind, Order};

/// Elements that are closer than this in y are in one row.
const ROW_HEIGHT: f64 = 10.0;

/// How many elements round a comment's height are considered for it.
const NEIGHBOURS: usize = 100;

/// The elements that do something, in order. Each still first runs the blocks that feed it.
pub fn running(elements: &[Element], dialect: Dialect, order: Order) -> Vec<usize> {
    let acts = |&place: &usize| {
        matches!(
            elements[place].kind,
            ElementKind::Write | ElementKind::Both | ElementKind::Coil | ElementKind::Return | ElementKind::Block
        )
    };
    let (mut numbered, rest): (Vec<_>, Vec<_>) =
        (0..elements.len()).filter(acts).partition(|&at| elements[at].number > 0);
    numbered.sort_by_key(|&place| elements[place].number);
    let comes_last = |&place: &usize| {
        dialect != Dialect::Codesys && order != Order::Interleaved && elements[place].kind == ElementKind::Block
    };
    let (last, first): (Vec<_>, Vec<_>) = rest.into_iter().partition(comes_last);
    for mut group in [first, last] {
        if order != Order::Document {
            sort_by_position(&mut group, elements);
        }
        numbered.append(&mut group);
    }
    numbered
}

fn sort_by_position(mut places: &mut [usize], elements: &[Element]) {
    let (x, y) = (|place: usize| elements[place].position.0, |place: usize| elements[place].position.1);
    places.sort_by(|&a, &b| y(a).total_cmp(&y(b)));
    while let Some(&top) = places.first() {
        let length = 1 + places[1..].iter().take_while(|&&place| y(place) - y(top) < ROW_HEIGHT).count();
        let (row, below) = places.split_at_mut(length);
        row.sort_by(|&a, &b| x(a).total_cmp(&x(b)).then(a.cmp(&b)));
        places = below;
    }
}

/// Each comment's text, with the element that it is about if there is one.
pub fn comments(elements: &[Element]) -> Vec<(Option<usize>, String)> {
    let is_subject = |&place: &usize| !matches!(elements[place].kind, ElementKind::Comment | ElementKind::Rail);
    let mut subjects: Vec<usize> = (0..elements.len()).filter(is_subject).collect();
    subjects.sort_by(|&a, &b| elements[a].position.1.total_cmp(&elements[b].position.1));
    let is_drawn = elements.iter().any(|element| element.position != (0.0, 0.0));
    let comments = elements.iter().enumerate().filter(|(_, element)| element.kind == ElementKind::Comment);
    let with_subject = |(place, comment): (usize, &Element)| {
        let subject = if is_drawn {
            nearest(comment, &subjects, elements)
        } else {
            subjects.get(subjects.partition_point(|&subject| subject < place)).copied()
        };
        Some((subject, comment.text.as_ref()?.text.clone()))
    };
    comments.filter_map(with_subject).collect()
}

/// People write above what they describe, so what is above a comment counts as further off.
fn nearest(comment: &Element, by_height: &[usize], elements: &[Element]) -> Option<usize> {
    let (left, top) = comment.position;
    let (right, bottom) = (left + comment.size.0, top + comment.size.1);
    let distance = |&place: &usize| {
        let (x, y) = elements[place].position;
        let down = if y < top { 4.0 * (top - y) + 100.0 } else { (y - bottom).max(0.0) };
        (left - x).max(x - right).max(0.0) + down
    };
    let level = by_height.partition_point(|&place| elements[place].position.1 < top);
    let near = by_height[level.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS).copied();
    near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
