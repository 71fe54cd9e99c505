//! The sections of a panel that are not widgets, and the panels of placed diagrams.

use std::sync::Arc;

use super::{Compiler, NameScope};
use crate::diagnostic::did_you_mean;
use crate::netlist::{BlockKind, Member, ScopeId};
use crate::panel::action::{KeyBinding, Timer};
use crate::panel::{DOWN, ROOM_ACROSS, ROOM_DOWN, WidgetId};
use crate::syntax::panel::{Key, Options};
use crate::syntax::{Decoder, Name, Yaml};
use crate::value::Type;

impl Compiler<'_> {
    /// Gives its outermost widget.
    pub(super) fn whole_panel(&mut self, section: &Yaml, scope: Option<ScopeId>) -> WidgetId {
        let enclosing = std::mem::replace(&mut self.names, NameScope { scope, ..NameScope::default() });
        let mut options = Options::new("a panel", self.decoder().entries(section, "a panel"), section.span());
        self.bind_built_in(ROOM_ACROSS);
        self.bind_built_in(ROOM_DOWN);
        self.declarations(&mut options);
        let owner = self.panel.widgets.len();
        for (keys, binding) in self.section(&mut options, "keys") {
            self.key_binding(&keys, &binding, owner);
        }
        let timers = options.take("timers");
        timers.iter().flat_map(Decoder::one_or_many).for_each(|timer| self.timer(timer));
        for bell in options.take("bell").iter().flat_map(Decoder::one_or_many) {
            let bell = self.value(bell);
            self.panel.bells.push(bell);
        }
        if let Some(queue) = options.take("queue") {
            self.with_options(&queue, "`queue`", |compiler, options| {
                let (gap, wait) = (compiler.count(options, "gap"), compiler.condition(options.take("wait")));
                compiler.panel.gap = compiler.panel.gap.max(gap.unwrap_or(0).into());
                compiler.panel.waits.extend(wait);
            });
        }
        let (help, resume) = (self.text_option(&mut options, "help"), self.condition(options.take("resume")));
        self.panel.help = self.panel.help.take().or(help);
        // A placed diagram cannot speak for the state of what is round it.
        if scope.is_none() {
            self.panel.resume = resume;
        }
        let root = self.widget_from(options, DOWN);
        self.names = enclosing;
        root
    }

    fn section(&mut self, options: &mut Options, key: &'static str) -> Vec<(Name, Yaml)> {
        options.take(key).map(|yaml| self.decoder().entries(&yaml, &format!("`{key}`")).to_vec()).unwrap_or_default()
    }

    /// The sections that give names.
    fn declarations(&mut self, options: &mut Options) {
        for (name, yaml) in self.section(options, "values") {
            self.panel_value(&name, &yaml);
        }
        self.lets(options.take("let"));
        for (name, text) in self.section(options, "settings") {
            self.check_name(&name);
            self.names.settings.insert(name.key, self.panel.settings.len());
            let text = self.decoder().prose(Some(&text)).unwrap_or_default();
            self.panel.settings.push((name.text.to_string(), text.to_string()));
        }
        // No table is known until all are read, so that none can name another.
        let tables = self.section(options, "tables").into_iter().map(|(name, entries)| {
            self.check_name(&name);
            (name.key, self.table_entries(&entries))
        });
        self.names.tables = tables.collect();
    }

    fn panel_value(&mut self, name: &Name, yaml: &Yaml) {
        let mut retain = false;
        let declared = match yaml {
            Yaml::Map(..) => self.with_options(yaml, "a panel value", |compiler, options| {
                let (ty, init, range) = (options.take("type"), options.require("init"), options.take("range"));
                retain = compiler.flag(options, "retain").unwrap_or(false);
                let ty = ty.and_then(|ty| compiler.decoder().parsed(&ty, "a type such as INT", Type::named));
                let init = compiler.fixed(&init?, ty)?;
                Some((init, range.and_then(|range| compiler.range(&range, init.ty()))))
            }),
            _ => self.fixed(yaml, None).map(|init| (init, None)),
        };
        let probe = declared.map(|(init, range)| self.variable(&name.text, init, range));
        if let Some(variable) = self.panel.variables.last_mut().filter(|_| probe.is_some()) {
            variable.retain = retain;
        }
        self.bind(name, probe);
    }

    fn key_binding(&mut self, names: &Name, yaml: &Yaml, owner: WidgetId) {
        let parsed = names.text.split_whitespace().map(|name| Key::parse(name, &names.span).map_err(Into::into));
        let keys = parsed.filter_map(|key| self.settle(key)).collect();
        let (label, actions) = match yaml {
            Yaml::List(..) => (None, self.actions(Some(yaml.clone()))),
            _ => self.with_options(yaml, "a key", |compiler, options| {
                (compiler.text_option(options, "label"), compiler.own_actions(options))
            }),
        };
        self.panel.keys.push(KeyBinding { keys, label, actions, owner });
    }

    fn timer(&mut self, yaml: &Yaml) {
        let timer = self.with_options(yaml, "a timer", |compiler, options| Timer {
            every: options.require("every").and_then(|every| compiler.period(&every)).unwrap_or(1),
            condition: compiler.condition(options.take("while")),
            actions: compiler.own_actions(options),
        });
        self.panel.timers.push(timer);
    }

    /// The panel of the diagram that is placed as that block.
    pub(super) fn placed_panel(&mut self, yaml: &Yaml) -> Option<WidgetId> {
        let name = self.decoder().name(yaml, "the name of a block")?;
        let netlist = self.runtime.netlist();
        let scope = &netlist.scopes[self.names.scope.unwrap_or(ScopeId::ROOT)];
        let Some(&Member::Block(block)) = scope.member(&name.key) else {
            let is_block = |key: &&Arc<str>| matches!(scope.member(key), Some(Member::Block(_)));
            let help = did_you_mean(&name.text, scope.definition.names.keys().filter(is_block));
            self.report(&name.span, format!("there is no block called `{name}`"), help);
            return None;
        };
        let inside = match netlist.blocks[block].kind {
            BlockKind::Macro(inside) if netlist.blocks[block].axis.is_none() => Some(inside),
            _ => None,
        };
        let Some(section) = inside.and_then(|inside| self.section_of(inside)) else {
            let help = "it must be a diagram from `use` that has a `panel:` section, and not a grid".to_string();
            self.report(&name.span, format!("`{name}` has no panel to show"), help);
            return None;
        };
        Some(self.whole_panel(&section, inside))
    }
}
