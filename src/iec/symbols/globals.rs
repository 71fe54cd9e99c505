//! Finds the global variable that a name means.

use rustc_hash::FxHashMap;

use super::definition::{Definer, Definition, PouId};
use crate::iec::model::{Owner, Role, SourcePlace};
use crate::value::fold_case;

/// Lists and places in them, by folded name, by that after the list's, and by address.
pub struct Globals(FxHashMap<String, Vec<(PouId, usize)>>);

impl Globals {
    /// Adds a list for the externals that no list declares.
    pub fn index(pous: &mut Vec<Definition>) -> Globals {
        let mut globals: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (id, list) in pous.iter().enumerate().filter(|(_, pou)| pou.is_globals()) {
            for (key, &place) in &list.members {
                globals.entry(key.clone()).or_default().push((id, place));
                globals.entry(format!("{}.{key}", fold_case(&list.name))).or_default().push((id, place));
            }
        }
        // An editor's extensions declare globals outside the file; an external says all that is needed.
        let mut implied = Definition::new("", Definer::Globals(&Owner::Project), SourcePlace::default());
        for (_, external) in pous.iter().flat_map(|pou| pou.with_roles(&[Role::External])) {
            globals.entry(fold_case(&external.name)).or_insert_with(|| {
                let mut global = external.clone();
                global.variable.role = Role::Local;
                global.variable.constant &= external.init.is_some();
                implied.declare(global);
                vec![(pous.len(), implied.variables.len() - 1)]
            });
        }
        pous.push(implied);
        Globals(globals)
    }

    /// The global of the first of these owners that has one. The flag says whether it is only a guess
    /// among those of other owners.
    pub fn find(&self, key: &str, pous: &[Definition], owners: &[Owner]) -> Option<((PouId, usize), bool)> {
        let candidates = self.0.get(key)?;
        let owner = |&(list, _): &(PouId, usize)| match pous[list].definer {
            Definer::Globals(owner) => owner,
            _ => &Owner::Project,
        };
        match owners.iter().find_map(|wanted| candidates.iter().find(|candidate| owner(candidate) == wanted)) {
            Some(&own) => Some((own, false)),
            None => Some((candidates[0], candidates.iter().any(|other| owner(other) != owner(&candidates[0])))),
        }
    }
}
