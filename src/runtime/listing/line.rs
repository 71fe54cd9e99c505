//! A line of a project's file, as `:break FILE:LINE` names it.

use std::ops::Range;
use std::sync::Arc;

use super::{Frame, Listing};
use crate::diagnostic::{Code, Diagnostic, Source, did_you_mean};
use crate::netlist::ScopeId;
use crate::runtime::Runtime;

pub struct SourceLine {
    /// `main.st:12`, with the file's whole name.
    pub label: String,
    /// Those that start on it, by instance.
    statements: Vec<(ScopeId, Vec<usize>)>,
}

impl Listing {
    /// `file` may be the end of a path.
    pub fn line(&self, file: &str, line: usize) -> Result<SourceLine, Diagnostic> {
        let source = self.file(file)?;
        let (label, bytes) = (format!("{}:{line}", source.name), bytes_of(source, line));
        let mut found = Vec::new();
        for (&scope, instance) in &self.instances {
            let Some(file) = instance.map.sources.iter().position(|other| Arc::ptr_eq(other, source)) else { continue };
            let statements = instance.unit().record.statements.iter().enumerate();
            let here = statements.filter(|(_, it)| {
                it.place.file == file && bytes.contains(&it.place.start) && instance.body(it.call).is_some()
            });
            let here: Vec<usize> = here.map(|(statement, _)| statement).collect();
            if !here.is_empty() {
                found.push((scope, here));
            }
        }
        if found.is_empty() {
            let error = Diagnostic::new(Code::Usage, format!("no statement that this run can reach starts at {label}"));
            return Err(error.help("in the Source pane, b sets a breakpoint on the selected line"));
        }
        Ok(SourceLine { label, statements: found })
    }

    fn file(&self, wanted: &str) -> Result<&Arc<Source>, Diagnostic> {
        let plain = |path: &str| format!("/{}", path.trim_start_matches('/').replace('\\', "/").to_lowercase());
        let mut sources: Vec<_> = self.instances.values().flat_map(|instance| instance.map.sources.iter()).collect();
        sources.sort_by_key(|source| &source.name);
        sources.dedup_by_key(|source| &source.name);
        let found: Vec<_> =
            sources.iter().copied().filter(|source| plain(&source.name).ends_with(&plain(wanted))).collect();
        let error = |message| Diagnostic::new(Code::Usage, message);
        match found[..] {
            [only] => Ok(only),
            _ if let Some(exact) = found.iter().find(|source| source.name == wanted) => Ok(exact),
            [] if sources.is_empty() => {
                Err(error("only a PLC project has lines to break on".into()).help("give an expression"))
            }
            [] => {
                let names = sources.iter().filter_map(|source| source.name.rsplit(['/', '\\']).next());
                Err(error(format!("the project has no file {wanted}")).maybe_help(did_you_mean(wanted, names)))
            }
            [first, second, ..] => Err(error(format!("{wanted} could be {} or {}", first.name, second.name))),
        }
    }
}

fn bytes_of(source: &Source, line: usize) -> Range<usize> {
    let mut lines = source.text.split_inclusive('\n');
    let start = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
    start..start + lines.next().filter(|_| line > 0).map_or(0, str::len)
}

impl SourceLine {
    /// The first of its statements to run in this scan, in any instance, call or pass. One that cannot be
    /// worked out is taken to have run.
    pub fn first_run(&self, listing: &Listing, runtime: &Runtime) -> Option<(Frame, usize)> {
        self.statements.iter().find_map(|&(scope, ref statements)| {
            let instance = Some(&listing.instances[&scope]).filter(|_| listing.is_called(runtime, scope))?;
            let (all, mut values) = (&instance.unit().record.statements, instance.values(runtime));
            let &first = statements.iter().find(|&&it| values.get(all[it].ran).is_none_or(|ran| ran.is_true()))?;
            Some((Frame { scope, call: all[first].call }, first))
        })
    }
}
