//! Saves a run's inputs as a table, as it goes. A thread of its own writes the file.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::diagnostic::{Result, printable};
use crate::engine::Inputs;
use crate::netlist::Netlist;
use crate::output::cannot_write;
use crate::runtime::Runtime;
use crate::trace::{input_header, input_row};
use crate::value::Value;

const FLUSH_PERIOD: Duration = Duration::from_millis(500);

pub struct Record {
    pub path: PathBuf,
    /// The last scan that it has.
    pub scan: u64,
    /// The inputs in that scan.
    inputs: Option<Inputs>,
    scans: Sender<ScanChanges>,
    writer: JoinHandle<io::Result<()>>,
}

/// The cells that a scan changed, by column, in order.
struct ScanChanges(u64, Vec<(usize, Value)>);

impl Record {
    /// `command` replays it.
    pub fn create(path: &Path, command: &str, netlist: &Netlist) -> Result<Record> {
        let (header, columns) = input_header(netlist);
        let opened = File::create(path).and_then(|mut file| {
            write!(file, "# {}\n{header}", printable(command))?;
            Ok(BufWriter::new(file))
        });
        let file = opened.map_err(|error| cannot_write(&path.display().to_string(), &error))?;
        let (scans, received) = mpsc::channel();
        let table = RecordFile { path: path.into(), file, columns, last_row: 0, last_scan: 0 };
        let writer = thread::spawn(move || table.write_all(&received));
        Ok(Record { path: path.into(), scan: 0, inputs: None, scans, writer })
    }

    /// Adds the scan that has just run. One that ran before starts a new future, which replaces the old.
    pub fn add(&mut self, runtime: &Runtime) {
        let (netlist, scan) = (runtime.netlist(), runtime.scan_number());
        let before = self.inputs.replace(runtime.inputs().clone()).filter(|_| scan > self.scan);
        let (mut changes, mut first_column) = (Vec::new(), 0);
        for (id, input) in netlist.inputs.entries() {
            // A table's pulse, too, ends by itself.
            let usual = before.as_ref().map(|before| if input.pulse { &input.init } else { &before[id] });
            let (now, ty) = (&runtime.inputs()[id], netlist.nodes[netlist.signals[input.signal].node].ty);
            if usual != Some(now) {
                let changed =
                    now.iter().enumerate().filter(|&(cell, bits)| usual.is_none_or(|it| it.get(cell) != bits));
                changes.extend(changed.map(|(cell, bits)| (first_column + cell, Value::new(ty, bits))));
            }
            first_column += now.cells();
        }
        self.scan = scan;
        // If the writer has failed, `finish` tells why.
        let _ = self.scans.send(ScanChanges(scan, changes));
    }

    pub fn has_failed(&self) -> bool {
        self.writer.is_finished()
    }

    /// Writes the row of the last scan, and waits for the disk.
    pub fn finish(self) -> Result<()> {
        drop(self.scans);
        let outcome = self.writer.join().expect("the writer does not panic");
        outcome.map_err(|error| cannot_write(&self.path.display().to_string(), &error))
    }
}

struct RecordFile {
    path: PathBuf,
    file: BufWriter<File>,
    columns: usize,
    last_row: u64,
    last_scan: u64,
}

impl RecordFile {
    fn write_all(mut self, scans: &Receiver<ScanChanges>) -> io::Result<()> {
        let mut flushed = Instant::now();
        loop {
            match scans.recv_timeout(FLUSH_PERIOD.saturating_sub(flushed.elapsed())) {
                Ok(scan) => self.add(scan)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if flushed.elapsed() >= FLUSH_PERIOD {
                self.file.flush()?;
                flushed = Instant::now();
            }
        }
        if self.last_row < self.last_scan {
            self.file.write_all(&input_row(self.last_scan, self.columns, &[]))?;
        }
        self.file.flush()
    }

    fn add(&mut self, ScanChanges(scan, changes): ScanChanges) -> io::Result<()> {
        if scan <= self.last_row {
            self.forget_from(scan)?;
        }
        self.last_scan = scan;
        if !changes.is_empty() {
            self.file.write_all(&input_row(scan, self.columns, &changes))?;
            self.last_row = scan;
        }
        Ok(())
    }

    fn forget_from(&mut self, scan: u64) -> io::Result<()> {
        self.file.flush()?;
        if !fs::metadata(&self.path)?.is_file() {
            return Err(io::Error::other("it cannot be rewound"));
        }
        let mut kept = 0;
        for line in BufReader::new(File::open(&self.path)?).lines() {
            let line = line?;
            if line.split(',').next().and_then(|first| first.parse::<u64>().ok()).is_some_and(|row| row >= scan) {
                break;
            }
            kept += line.len() as u64 + 1;
        }
        self.file.get_ref().set_len(kept)?;
        self.file.seek(SeekFrom::Start(kept)).map(drop)
    }
}
