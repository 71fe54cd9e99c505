//! Keeps a retain file up to date from a thread of its own, so that no scan waits for the disk.

use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::diagnostic::Diagnostics;
use crate::retain::{RetainFile, Retained};
use crate::runtime::Runtime;

const SAVE_PERIOD: Duration = Duration::from_millis(500);

pub struct Saver {
    due: Instant,
    states: SyncSender<Retained>,
    writer: JoinHandle<RetainFile>,
}

impl Saver {
    /// `report` hears of the first failure of each run of them.
    pub fn start(mut file: RetainFile, runtime: &Runtime, report: fn(&Diagnostics)) -> Saver {
        let ((states, received), netlist) = (mpsc::sync_channel(1), runtime.netlist().clone());
        let writer = thread::spawn(move || {
            let mut is_failing = false;
            for retained in received {
                let failure = file.store_if_changed(&netlist, retained).err();
                failure.iter().filter(|_| !is_failing).for_each(report);
                is_failing = failure.is_some();
            }
            file
        });
        Saver { due: Instant::now(), states, writer }
    }

    /// Hands over the retained values if it is time to. If the disk is behind, they go next time.
    pub fn offer(&mut self, runtime: &Runtime, now: Instant) {
        if now >= self.due {
            self.due = now + SAVE_PERIOD;
            let _ = self.states.try_send(Retained::of(runtime));
        }
    }

    /// Gives the file back, for the last save.
    pub fn finish(self) -> RetainFile {
        drop(self.states);
        self.writer.join().expect("the writer does not panic")
    }
}
