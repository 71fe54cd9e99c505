//! Asks for memory ahead of need, so that a lack of it is an error and not an abort.

use std::cell::Cell;

use super::{Code, Diagnostic};

/// Less than this is not worth asking about.
const NOTABLE: usize = 256 << 20;

thread_local!(static MAY_FAIL: Cell<bool> = const { Cell::new(false) });

/// Says whether this thread can cope with being refused memory, and gives what was said before.
pub fn may_fail(copes: bool) -> bool {
    MAY_FAIL.replace(copes)
}

/// Fails if the system would refuse `bytes` more for `purpose`.
pub fn afford(bytes: usize, purpose: &str) -> Result<(), Diagnostic> {
    let mut trial = Vec::<u8>::new();
    may_fail(true);
    let is_granted = bytes < NOTABLE || trial.try_reserve_exact(bytes).is_ok();
    may_fail(false);
    if is_granted {
        // The optimiser would drop an allocation that nothing uses, and assume that it succeeds.
        std::hint::black_box(trial);
        return Ok(());
    }
    let message = format!("{purpose} would take about {} MiB, beyond the limit of the memory at hand", bytes >> 20);
    Err(Diagnostic::new(Code::Limit, message))
}
