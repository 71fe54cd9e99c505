//! Asks for memory ahead of need, so that a lack of it is an error and not an abort.

use super::{Code, Diagnostic};

/// Less than this is not worth asking about.
const NOTABLE: usize = 256 << 20;

/// Fails if the system would refuse `bytes` more for `purpose`.
pub fn afford(bytes: usize, purpose: &str) -> Result<(), Diagnostic> {
    let mut trial = Vec::<u8>::new();
    if bytes < NOTABLE || trial.try_reserve_exact(bytes).is_ok() {
        // The optimiser would drop an allocation that nothing uses, and assume that it succeeds.
        std::hint::black_box(trial);
        return Ok(());
    }
    let message = format!("{purpose} would take about {} MiB, beyond the limit of the memory at hand", bytes >> 20);
    Err(Diagnostic::new(Code::Limit, message))
}
