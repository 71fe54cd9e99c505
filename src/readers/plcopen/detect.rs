//! Tells which toolchain saved a file. Most do not say, so it goes by their habits.

use crate::iec::model::{Detection, Dialect, Order};
use crate::readers::st::stated_dialect;
use crate::readers::xml::{Node, attribute, child, children, descendants, elements};
use crate::value::fold_case;

/// The dates are those at which the editors' generators and libraries changed.
pub fn detect(root: Node) -> Detection {
    let stamp = |part, name| child(root, part).map(|node| attribute(node, name)).filter(|date| !date.is_empty());
    let date = stamp("contentHeader", "modificationDateTime").or_else(|| stamp("fileHeader", "creationDateTime"));
    let is_from = |month: &str| date.is_some_and(|date| date >= month);
    let is_configured = |name| descendants(root, "configuration").any(|node| attribute(node, "name") == name);
    let found = |dialect, order, rival: Option<Dialect>| Detection { dialect, order, rivals: Vec::from_iter(rival) };
    let comment = child(root, "contentHeader").and_then(|header| child(header, "Comment")?.text());
    if let Some(dialect) = comment.and_then(stated_dialect) {
        return found(dialect, Order::Document, None);
    }
    if is_codesys(root) {
        return found(Dialect::Codesys, Order::Document, None);
    }
    if descendants(root, "scaling").any(|scaling| attribute(scaling, "x") == "16") {
        let order = if is_from("2025-10") { Order::Interleaved } else { Order::Document };
        let is_late = is_from("2026-03");
        return found(
            if is_late { Dialect::Openplc4 } else { Dialect::Openplc },
            order,
            is_late.then_some(Dialect::Openplc),
        );
    }
    if is_configured("Config0") {
        let order = if is_from("2024") { Order::Document } else { Order::Position };
        return found(Dialect::Openplc, order, (!is_from("2024-07")).then_some(Dialect::Beremiz));
    }
    found(Dialect::Beremiz, Order::Position, (!is_configured("config")).then_some(Dialect::Openplc))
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
