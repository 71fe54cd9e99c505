//! `scanloop graph`: a diagram as Graphviz DOT, or as the debugger draws it.

mod dot;

use std::path::PathBuf;

use super::diagram::DiagramArgs;
use super::screen::ScreenArgs;
use super::{Status, console, watch};
use crate::debugger::Level;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::EngineKind;
use crate::output::{refuse_overwriting, write_file};
use crate::syntax::{Expr, Text};
use crate::tui::Drawing;

const DEFAULT_WIDTH: u16 = 120;
const PICTURE_EXTENSIONS: [&str; 8] = ["svg", "png", "pdf", "jpg", "jpeg", "gif", "ps", "eps"];

/// Draw a diagram: as Graphviz DOT, or as the debugger does, in SVG or text
#[derive(clap::Args)]
#[command(after_help = "For example: scanloop graph fifteen --open cell --scans 20 -o cells.svg")]
pub struct Args {
    #[command(flatten)]
    diagram: DiagramArgs,
    /// Write the drawing to this file
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// [default: dot, or svg if -o ends in .svg]
    #[arg(long)]
    format: Option<GraphFormat>,
    /// Draw the cells of this grid, or the inside of this macro or cell [default: the top level]
    #[arg(long, value_name = "PATH")]
    open: Option<String>,
    /// Show the values of this scan
    #[arg(long, value_name = "N")]
    scans: Option<u64>,
    /// Show the values at this test's failure or end, or with --scans, in that scan of it
    #[arg(long, value_name = "NAME", conflicts_with_all = ["set", "block", "seed", "inputs"])]
    test: Option<String>,
    /// Take input values by scan from this table, up to its last change unless --scans is given
    #[arg(long, value_name = "FILE.csv")]
    inputs: Option<PathBuf>,
    /// Lay the drawing out for this many characters across [default: 120]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(40..=1000))]
    width: Option<u16>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum GraphFormat {
    /// The top level, for Graphviz to lay out
    Dot,
    Svg,
    Text,
}

pub fn run(args: Args) -> Result<Status> {
    let extension = args.output.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let format = args.format.unwrap_or(if extension == "svg" { GraphFormat::Svg } else { GraphFormat::Dot });
    let (text, contents) = match format {
        GraphFormat::Dot => (args.dot()?, "Graphviz DOT text"),
        GraphFormat::Svg => (args.drawing()?.svg(), "SVG"),
        GraphFormat::Text => (args.drawing()?.text(), "plain text"),
    };
    if PICTURE_EXTENSIONS.contains(&&*extension) && (format, &*extension) != (GraphFormat::Svg, "svg") {
        let message = format!("`{}` gets {contents}, which is not what its name says", args.output.display());
        let help =
            format!("write a .svg, or use Graphviz: scanloop graph DIAGRAM | dot -T{extension} > FILE.{extension}");
        console::diagnose(&Diagnostic::new(Code::WrongExtension, message).help(help).into());
    }
    write_file(&args.output, text)?;
    Ok(Status::Success)
}

impl Args {
    fn dot(&self) -> Result<String> {
        let given = [
            ("--open", self.open.is_some()),
            ("--scans", self.scans.is_some()),
            ("--test", self.test.is_some()),
            ("--inputs", self.inputs.is_some()),
            ("--width", self.width.is_some()),
        ];
        if let Some((option, _)) = given.into_iter().find(|&(_, is_given)| is_given) {
            let error = Diagnostic::new(Code::Usage, format!("{option} does not apply to DOT"));
            return Err(error.help("add --format svg or --format text").into());
        }
        let loaded = self.diagram.build.load(&self.diagram.diagram, 0, EngineKind::Reference)?;
        refuse_overwriting(&self.output, &loaded.document.paths)?;
        Ok(dot::draw(loaded.runtime.netlist()))
    }

    fn drawing(&self) -> Result<Drawing> {
        let screen = ScreenArgs { diagram: self.diagram.clone(), inputs: self.inputs.clone(), ..ScreenArgs::default() };
        let setup = match &self.test {
            Some(name) => watch::load_test(&screen, name)?,
            None => screen.loader()?()?,
        };
        refuse_overwriting(&self.output, setup.subject.document.paths.iter().chain(&self.inputs))?;
        let level = match &self.open {
            Some(path) => Level::named(setup.runtime.netlist(), &Expr::parse(Text::standalone("--open", path))?)?,
            None => Level::default(),
        };
        let last = match &setup.test {
            Some(test) => test.failure.as_ref().map_or(test.scans, |&(scan, _)| scan),
            None => setup.script.up_to(u64::MAX).next_back().map_or(0, |(scan, _)| scan),
        };
        Drawing::new(setup, &level, self.scans.unwrap_or(last), self.width.unwrap_or(DEFAULT_WIDTH))
    }
}
