//! Known verdicts.
