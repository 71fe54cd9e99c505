//! Gives each block or structure the variables of the one that it extends.

use std::collections::BTreeMap;

use super::definition::{Definition, Holds, PouId};

/// More bases than this, one upon another, can only be a circle.
const MAX_BASES: usize = 32;

pub fn inherit(pous: &mut [Definition], bases: Vec<(PouId, Holds)>) {
    let mut known = BTreeMap::new();
    for (id, base) in bases {
        match base {
            Holds::Instance(base) if !pous[base].is_standard() => drop(known.insert(id, base)),
            Holds::Unsupported(need) => pous[id].lacks = Some(need),
            _ => pous[id].lacks = Some("a base that is a block or structure of the project".into()),
        }
    }
    let depth = |id: &PouId| std::iter::successors(known.get(id), |base| known.get(base)).take(MAX_BASES).count();
    let mut derived: Vec<PouId> = known.keys().copied().collect();
    derived.sort_by_cached_key(depth);
    for id in derived {
        if depth(&id) == MAX_BASES {
            pous[id].lacks = Some("a base that does not extend itself".into());
            continue;
        }
        let base = known[&id];
        let (inherited, lacks) = (pous[base].variables.clone(), pous[base].lacks.clone());
        let pou = &mut pous[id];
        let own = std::mem::take(&mut pou.variables);
        pou.members.clear();
        inherited.into_iter().chain(own).for_each(|symbol| pou.declare(symbol));
        (pou.base, pou.lacks) = (Some(base), lacks);
    }
}
