//! Tells what kind a widget is, reads the options that all kinds share, and builds those that hold others.

use super::Compiler;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::panel::style::{Style, StyleRule};
use crate::panel::{ACROSS, DOWN, FrameStyle, Group, Widget, WidgetId, WidgetKind};
use crate::syntax::panel::{Align, Options};
use crate::syntax::{Name, Text, Yaml};

/// Each kind, with the option that its short form gives. `text` is last, since it is also an option of others.
const KINDS: [(&str, &str); 20] = [
    ("column", "items"),
    ("row", "items"),
    ("box", "items"),
    ("space", "size"),
    ("notice", "text"),
    ("lamp", "value"),
    ("button", "label"),
    ("switch", "value"),
    ("number", "value"),
    ("slider", "value"),
    ("bar", "value"),
    ("trend", "values"),
    ("field", "setting"),
    ("banner", "text"),
    ("legend", "text"),
    ("list", "over"),
    ("menu", "over"),
    ("board", "over"),
    ("panel", "block"),
    ("text", "text"),
];

pub(super) const ALIGNS: [(&str, Align); 4] =
    [("left", Align::Start), ("center", Align::Middle), ("centre", Align::Middle), ("right", Align::End)];

const MAX_WIDGETS: usize = 10_000;
const MAX_DEPTH: usize = 64;

fn framed(frame: FrameStyle, mut style: Style) -> Style {
    style.0.insert(0, StyleRule { frame: Some(frame), ..StyleRule::default() });
    style
}

impl Compiler<'_> {
    /// `along` is the direction of the row or column that it is in.
    fn widget(&mut self, yaml: &Yaml, along: usize) -> WidgetId {
        let entries = match yaml {
            Yaml::Scalar(text) if text.value.eq_ignore_ascii_case("legend") => {
                &[(text.clone().into(), Yaml::Empty(text.span.clone()))]
            }
            _ => self.decoder().entries(yaml, "a widget, such as `text: Hello`"),
        };
        if entries.is_empty() && matches!(yaml, Yaml::Scalar(_) | Yaml::List(..)) {
            return self.add(Widget::default());
        }
        self.widget_from(Options::new("a widget", entries, yaml.span()), along)
    }

    pub(super) fn widget_from(&mut self, mut options: Options, along: usize) -> WidgetId {
        let id = self.add(Widget::default());
        if id >= MAX_WIDGETS || self.depth == MAX_DEPTH {
            if self.found.0.iter().all(|error| error.code != Code::Limit) {
                let message = format!("a panel may have {MAX_WIDGETS} widgets, nested {MAX_DEPTH} deep");
                self.found.push(Diagnostic::new(Code::Limit, message).at(&options.span));
            }
        } else if let Some(kind) = self.open(&mut options) {
            self.depth += 1;
            self.panel.widgets[id] = self.build(kind, &mut options, along);
            self.depth -= 1;
            options.finish(&mut self.found);
        }
        id
    }

    fn add(&mut self, widget: Widget) -> WidgetId {
        self.panel.widgets.push(widget);
        self.panel.widgets.len() - 1
    }

    /// Finds the kind, and puts the options that stand under it with those that stand beside it.
    fn open(&mut self, options: &mut Options) -> Option<&'static str> {
        let Some((kind, short)) = KINDS.into_iter().find(|(kind, _)| options.has(kind)) else {
            let kinds = KINDS.map(|(kind, _)| kind);
            let near = options.names().find_map(|name| Some((name.span.clone(), did_you_mean(&name.text, kinds)?)));
            let (span, help) = near.unwrap_or((options.span.clone(), format!("the kinds are {}", kinds.join(", "))));
            self.report(&span, format!("{} needs a kind of widget", options.owner), help);
            return None;
        };
        let (name, value) = options.take_entry(kind)?;
        if options.owner == "a widget" {
            options.owner = format!("a {kind}");
        }
        options.span = name.span.clone();
        let added = match value {
            Yaml::Empty(_) => Vec::new(),
            Yaml::Map(entries, _) if !matches!(*entries, [(_, Yaml::Empty(_))]) => entries.to_vec(),
            _ => vec![(Name::from(Text { value: short.into(), span: name.span }), value)],
        };
        for (name, value) in added {
            self.settle(options.add(name, value).map_err(Into::into));
        }
        Some(kind)
    }

    fn build(&mut self, kind: &str, options: &mut Options, along: usize) -> Widget {
        let mut widget = Widget {
            when: self.condition(options.take("when")),
            title: self.text_option(options, "title"),
            size: ["width", "height"].map(|key| options.take(key).map(|size| self.integer(&size))),
            floats: self.flag(options, "float").unwrap_or(false),
            ..Widget::default()
        };
        let grows = self.flag(options, "grow");
        widget.grows = [ACROSS, DOWN].map(|way| grows.map_or(kind == "trend", |grows| grows && way == along));
        widget.kind = match kind {
            "column" | "box" => self.group(options, DOWN),
            "row" => self.group(options, ACROSS),
            "space" => self.space(options, &mut widget, along),
            "banner" => self.banner(options),
            "panel" => {
                let items = options.require("block").and_then(|block| self.placed_panel(&block)).into_iter().collect();
                WidgetKind::Group(Group { along: DOWN, items, gap: 0, align: Align::Start })
            }
            "list" => self.list(options),
            "menu" => self.menu(options),
            "board" => self.board(options),
            _ => self.leaf(kind, options),
        };
        widget.style = self.style(options);
        if kind == "banner" {
            widget.style = framed(FrameStyle::Double, widget.style);
        } else if kind == "box" || widget.title.is_some() || widget.floats {
            widget.style = framed(FrameStyle::Round, widget.style);
        }
        widget
    }

    pub(super) fn align(&mut self, options: &mut Options) -> Align {
        options.take("align").and_then(|align| self.decoder().choice(&align, &ALIGNS)).unwrap_or_default()
    }

    fn group(&mut self, options: &mut Options, along: usize) -> WidgetKind {
        let listed = options.take("items");
        let listed = listed.as_ref().map_or(&[][..], |listed| self.decoder().items(listed, "the widgets inside"));
        let items = listed.iter().map(|item| self.widget(item, along)).collect();
        let gap = self.count(options, "gap").map_or(i32::from(along == ACROSS), i32::from);
        WidgetKind::Group(Group { along, items, gap, align: self.align(options) })
    }

    fn space(&mut self, options: &mut Options, widget: &mut Widget, along: usize) -> WidgetKind {
        match options.take("size") {
            Some(Yaml::Scalar(size)) if size.value.eq_ignore_ascii_case("grow") => widget.grows[along] = true,
            Some(size) => widget.size[along] = Some(self.integer(&size)),
            None => widget.grows[along] = true,
        }
        WidgetKind::Space
    }

    /// A centred column of a picture, text and a row of buttons.
    fn banner(&mut self, options: &mut Options) -> WidgetKind {
        let mut items = Vec::new();
        if let Some(text) = self.text_option(options, "picture") {
            let kind = WidgetKind::Text { text, align: Align::Middle, wraps: false };
            items.push(self.add(Widget { kind, ..Widget::default() }));
        }
        if let Some(text) = self.text_option(options, "text") {
            let bold =
                Style(vec![StyleRule { emphasis: [Some(true), None, None, None, None], ..StyleRule::default() }]);
            let kind = WidgetKind::Text { text, align: Align::Middle, wraps: true };
            items.push(self.add(Widget { kind, style: bold, ..Widget::default() }));
        }
        if let Some(listed) = options.take("buttons") {
            let row = self.add(Widget::default());
            let buttons = self.decoder().items(&listed, "`buttons`").iter().map(|button| {
                let kind = Name::from(Text { value: "button".into(), span: button.span().clone() });
                self.widget_from(Options::new("a button", &[(kind, button.clone())], button.span()), ACROSS)
            });
            let group = Group { along: ACROSS, items: buttons.collect(), gap: 1, align: Align::Middle };
            self.panel.widgets[row].kind = WidgetKind::Group(group);
            items.push(row);
        }
        WidgetKind::Group(Group { along: DOWN, items, gap: 0, align: Align::Middle })
    }
}
