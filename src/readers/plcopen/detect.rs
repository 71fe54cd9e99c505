//! Tells which toolchain saved a file. Most do not say, so it goes by their habits.

use crate::iec::model::{Detection, Dialect, Order};
use crate::readers::xml::{Node, attribute, child, children, descendants, elements};
use crate::value::fold_case;

pub fn detect(root: Node) -> Detection {
    let (dialect, order) =
        if is_codesys(root) { (Dialect::Codesys, Order::Document) } else { (Dialect::Beremiz, Order::Position) };
    Detection { dialect, order, rivals: Vec::new() }
}

fn is_codesys(root: Node) -> bool {
    let product = child(root, "fileHeader").map(|header| fold_case(attribute(header, "productName")));
    let product = product.unwrap_or_default();
    let signed = descendants(root, "data").any(|data| attribute(data, "name").contains("3s-software.com"));
    // Failing a signature, CODESYS shows by its namespace and by placing everything at 0,0.
    let placed = |position: Node| attribute(position, "x") != "0" || attribute(position, "y") != "0";
    let drawn = || descendants(root, "body").flat_map(elements).flat_map(elements);
    let looks_like_it = root.tag_name().namespace().is_some_and(|uri| uri.ends_with("tc6_0200"))
        && !["beremiz", "openplc"].iter().any(|name| product.contains(name))
        && !drawn().flat_map(|element| children(element, "position")).any(placed);
    signed || looks_like_it || ["codesys", "twincat"].iter().any(|name| product.contains(name))
}
