//! Job control: stopping for Ctrl-Z or a signal, and going on at `fg`.

#[cfg(unix)]
pub use unix::JobControl;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
    use signal_hook::consts::{SIGCONT, SIGTSTP};

    const SETTLED: usize = 0;
    const TO_STOP: usize = 1;
    const CONTINUED: usize = 2;

    /// Knows which of the two signals came last.
    pub struct JobControl(Arc<AtomicUsize>);

    impl JobControl {
        /// `wake` is called after each signal, on another thread.
        pub fn new(wake: impl Fn() + Send + 'static) -> io::Result<JobControl> {
            let state = Arc::default();
            signal_hook::flag::register_usize(SIGTSTP, Arc::clone(&state), TO_STOP)?;
            signal_hook::flag::register_usize(SIGCONT, Arc::clone(&state), CONTINUED)?;
            let mut signals = signal_hook::iterator::Signals::new([SIGTSTP, SIGCONT])?;
            std::thread::spawn(move || signals.forever().for_each(|_| wake()));
            Ok(JobControl(state))
        }

        /// Whether a signal has come that [`JobControl::obey`] has not dealt with.
        pub fn is_signalled(&self) -> bool {
            self.0.load(Ordering::SeqCst) != SETTLED
        }

        /// Stops until `fg`, for Ctrl-Z. The shell waits for `make` or a script that started this program, so those
        /// stop too, and by the same signal: were they first, `fg` could come before this one had stopped.
        pub fn stop_group(&self) -> io::Result<()> {
            if has_shell()? {
                kill_current_process_group(Signal::STOP)?;
            }
            Ok(())
        }

        /// Stops until `fg`, if a signal has asked for that and `fg` has not come already.
        pub fn obey(&self) -> io::Result<()> {
            if has_shell()? && self.0.load(Ordering::SeqCst) == TO_STOP {
                signal_hook::low_level::emulate_default_handler(SIGTSTP)?;
            }
            self.0.store(SETTLED, Ordering::SeqCst);
            Ok(())
        }
    }

    /// The group that leads the session has no shell above it to say `fg`.
    fn has_shell() -> io::Result<bool> {
        Ok(getsid(None)? != getpgrp())
    }
}

#[cfg(not(unix))]
pub struct JobControl;

#[cfg(not(unix))]
impl JobControl {
    pub fn new(_wake: impl Fn()) -> std::io::Result<JobControl> {
        Ok(JobControl)
    }

    pub fn is_signalled(&self) -> bool {
        false
    }

    pub fn stop_group(&self) -> std::io::Result<()> {
        Ok(())
    }

    pub fn obey(&self) -> std::io::Result<()> {
        Ok(())
    }
}
