//! Writes a trace as a stream, in each of the formats.

mod aligned;
mod csv;
mod escape;
mod jsonl;
mod number;
mod vcd;

use std::io::{self, Write};

pub use aligned::draw_board;
pub use csv::{input_header, input_row, write_inputs};
pub use escape::csv_cell;

use crate::netlist::{Netlist, Probe};
use crate::runtime::Runtime;
use crate::value::{Bits, Value};

/// Text goes out in blocks of about this size, each of whole scans.
const BLOCK_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned for people, with a 2-D grid drawn as a board
    Table,
    /// A column per value, or per cell of a grid
    Csv,
    /// JSON Lines: an object per scan
    Jsonl,
    /// Value Change Dump, for waveform viewers
    Vcd,
}

/// What a format does. A sample holds every cell of every probe, in order.
trait Layout {
    fn scan(&mut self, text: &mut Vec<u8>, scan: u64, sample: &[Bits]);
    /// Adds any scans that have been held back.
    fn release(&mut self, _text: &mut Vec<u8>) {}
    fn end(&mut self, _text: &mut Vec<u8>, _last_scan: u64) {}
}

/// It does its own buffering, so it must be told to [`TraceWriter::finish`].
pub struct TraceWriter<W> {
    out: W,
    layout: Box<dyn Layout>,
    probes: Vec<Probe>,
    text: Vec<u8>,
    sample: Vec<Bits>,
    /// The sample that was written last.
    written: Option<Vec<Bits>>,
    last_scan: u64,
}

impl<W: Write> TraceWriter<W> {
    pub fn new(out: W, format: Format, netlist: &Netlist, probes: Vec<Probe>) -> TraceWriter<W> {
        let mut text = Vec::new();
        let layout: Box<dyn Layout> = match format {
            Format::Table => Box::new(aligned::Aligned::new(&probes, netlist.cycle)),
            Format::Csv => Box::new(csv::Csv::start(&mut text, &probes)),
            Format::Jsonl => Box::new(jsonl::Jsonl::new(&probes)),
            Format::Vcd => Box::new(vcd::Vcd::start(&mut text, &probes, netlist)),
        };
        TraceWriter { out, layout, probes, text, sample: Vec::new(), written: None, last_scan: 0 }
    }

    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    /// Makes the probes cheap to read, which pays when most scans are recorded.
    pub fn observe(&self, runtime: &mut Runtime) {
        self.probes.iter().for_each(|probe| runtime.observe(probe.node));
    }

    /// Writes the scan in which the runtime rests.
    pub fn record(&mut self, runtime: &Runtime) -> io::Result<()> {
        self.take_sample(runtime);
        self.write_sample()
    }

    /// Writes the scan if it is the first, or a value differs from that last written.
    pub fn record_change(&mut self, runtime: &Runtime) -> io::Result<()> {
        self.take_sample(runtime);
        if self.written.as_ref() == Some(&self.sample) { Ok(()) } else { self.write_sample() }
    }

    /// Passes on every scan so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.layout.release(&mut self.text);
        self.write_text()?;
        self.out.flush()
    }

    /// Completes the trace.
    pub fn finish(&mut self) -> io::Result<()> {
        self.layout.end(&mut self.text, self.last_scan);
        self.flush()
    }

    pub fn get_ref(&self) -> &W {
        &self.out
    }

    pub fn into_inner(self) -> W {
        self.out
    }

    fn take_sample(&mut self, runtime: &Runtime) {
        self.last_scan = runtime.scan_number();
        self.sample.clear();
        for probe in &self.probes {
            match probe.shape {
                None => self.sample.push(runtime.read(probe.node, 0).bits()),
                // A `Value` has one NaN, so that a NaN is no change from another.
                Some(_) => {
                    self.sample.extend(runtime.column(probe.node).iter().map(|bits| Value::new(probe.ty, bits).bits()))
                }
            }
        }
    }

    fn write_sample(&mut self) -> io::Result<()> {
        self.layout.scan(&mut self.text, self.last_scan, &self.sample);
        std::mem::swap(self.written.get_or_insert_default(), &mut self.sample);
        if self.text.len() < BLOCK_BYTES { Ok(()) } else { self.write_text() }
    }

    fn write_text(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.text);
        self.text.clear();
        written
    }
}

/// Each probe with its cells of a sample.
fn by_probe<'a>(probes: &'a [Probe], mut sample: &'a [Bits]) -> impl Iterator<Item = (&'a Probe, &'a [Bits])> {
    probes.iter().map(move |probe| {
        let cells;
        (cells, sample) = sample.split_at(probe.cells());
        (probe, cells)
    })
}

/// `motor`, or for a cell of a grid `board[3]` or `(board + 1)[3]`.
fn cell_label(Probe { label, shape, subscripts, .. }: &Probe, cell: usize) -> String {
    if let Some(subscripts) = subscripts {
        return subscripts.label(label, cell, ",");
    }
    let is_names = |text: &str| text.chars().all(|c| c == '.' || unicode_ident::is_xid_continue(c));
    let is_path = || label.split(['[', ']']).step_by(2).all(is_names);
    match shape {
        None => label.clone(),
        Some(_) if is_path() => format!("{label}[{cell}]"),
        Some(_) => format!("({label})[{cell}]"),
    }
}
