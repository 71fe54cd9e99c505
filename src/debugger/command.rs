//! The commands typed after `:`, and their parser.

use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::syntax::{Expr, Text};
use crate::value::literal;

/// Each command's name, what follows it, and what it does.
pub const COMMANDS: [(&str, &str, &str); 16] = [
    ("goto", "N", "go to a scan, a time (2.5s), +N, -N or end"),
    ("set", "NAME = VALUE", "drive an input from the next scan"),
    ("force", "PATH = VALUE", "pin a signal from the next scan"),
    ("unforce", "[PATH]", "let one signal go, or all"),
    ("break", "[EXPR]", "pause when it turns TRUE or changes, or at FILE:LINE"),
    ("unbreak", "[EXPR]", "remove one breakpoint, or all"),
    ("watch", "EXPR", "add it to the waves"),
    ("unwatch", "[EXPR]", "remove one wave, or all"),
    ("why", "[PATH]", "trace a value back to its cause"),
    ("show", "PATH", "find it in the diagram and the signals"),
    ("print", "EXPR", "show a value"),
    ("save", "FILE", "write the run as .csv, .vcd or a .yaml test"),
    ("reload", "", "read the diagram's file again"),
    ("restart", "", "run the same inputs, or the test, from scan 1"),
    ("help", "", "list keys and commands"),
    ("quit", "", "leave"),
];

#[derive(Debug)]
pub enum Command {
    Goto(Destination),
    Set(Expr, Text),
    Force(Expr, Text),
    Unforce(Option<Expr>),
    Break(Option<Expr>),
    Unbreak(Option<Expr>),
    BreakAt((String, usize)),
    UnbreakAt((String, usize)),
    Watch(Expr),
    Unwatch(Option<Expr>),
    Why(Option<Expr>),
    Show(Expr),
    Print(Expr),
    Save(String),
    Reload,
    Restart,
    Help,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Scan(u64),
    Relative(i64),
    /// The first scan at or after that time, in nanoseconds.
    Time(i64),
    Latest,
}

impl Command {
    /// A name may be cut short: the first of [`COMMANDS`] that starts so is meant. A number alone is `goto`.
    pub fn parse(line: &str) -> Result<Command, Diagnostic> {
        let line = line.trim().trim_start_matches(':').trim_start();
        if line.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') {
            return destination(line).map(Command::Goto);
        }
        let (typed, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()));
        let (name, arguments, _) = lookup(typed)?;
        let misused = || usage(format!("write :{name} {arguments}"));
        if rest.is_empty() && arguments.starts_with(char::is_alphabetic) || !rest.is_empty() && arguments.is_empty() {
            return Err(misused());
        }
        let optional = || (!rest.is_empty()).then(|| expression(rest)).transpose();
        let assignment = || {
            let (path, value) = rest.split_once('=').filter(|(_, value)| !value.is_empty()).ok_or_else(misused)?;
            Ok::<_, Diagnostic>((expression(path.trim_end_matches(':'))?, Text::standalone("command", value.trim())))
        };
        Ok(match name {
            "goto" => Command::Goto(destination(rest)?),
            "set" => assignment().map(|(path, value)| Command::Set(path, value))?,
            "force" => assignment().map(|(path, value)| Command::Force(path, value))?,
            "unforce" => Command::Unforce(optional()?),
            "break" if let Some(line) = file_and_line(rest) => Command::BreakAt(line),
            "unbreak" if let Some(line) = file_and_line(rest) => Command::UnbreakAt(line),
            "break" => Command::Break(optional()?),
            "unbreak" => Command::Unbreak(optional()?),
            "watch" => Command::Watch(expression(rest)?),
            "unwatch" => Command::Unwatch(optional()?),
            "why" => Command::Why(optional()?),
            "show" => Command::Show(expression(rest)?),
            "print" => Command::Print(expression(rest)?),
            "save" => Command::Save(rest.trim_matches(['"', '\'']).into()),
            "reload" => Command::Reload,
            "restart" => Command::Restart,
            "help" => Command::Help,
            _ => Command::Quit,
        })
    }
}

pub fn lookup(typed: &str) -> Result<(&'static str, &'static str, &'static str), Diagnostic> {
    let key = typed.to_ascii_lowercase();
    COMMANDS.into_iter().find(|(name, ..)| !key.is_empty() && name.starts_with(&key)).ok_or_else(|| {
        let help = did_you_mean(typed, COMMANDS.map(|(name, ..)| name));
        usage(format!("there is no command :{typed}")).help("? lists the commands").maybe_help(help)
    })
}

pub fn expression(text: &str) -> Result<Expr, Diagnostic> {
    Expr::parse(Text::standalone("command", text.trim()))
}

/// No expression ends in a colon and a number.
pub fn file_and_line(text: &str) -> Option<(String, usize)> {
    let (file, line) = text.rsplit_once(':')?;
    Some((file.trim().trim_matches('"').into(), line.parse().ok()?))
}

pub fn usage(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Usage, message)
}

fn destination(text: &str) -> Result<Destination, Diagnostic> {
    let number = literal::parse_integer(&text.replace(',', "")).ok().and_then(|number| i64::try_from(number).ok());
    match (number, literal::parse_time(text)) {
        (Some(offset), _) if text.starts_with(['+', '-']) => Ok(Destination::Relative(offset)),
        (Some(scan), _) => Ok(Destination::Scan(scan as u64)),
        (_, Ok(time)) if time >= 0 => Ok(Destination::Time(time)),
        _ if text.eq_ignore_ascii_case("end") => Ok(Destination::Latest),
        _ if text.eq_ignore_ascii_case("start") => Ok(Destination::Scan(0)),
        _ => Err(usage(format!("{text} is not a scan")).help("write a number, a time such as 2.5s, +N, -N or end")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn destinations_are_scans_times_or_offsets() {
        use Destination::*;
        let cases =
            [("goto 1,200", Scan(1200)), (":7", Scan(7)), ("g -3", Relative(-3)), ("GOTO 2s", Time(2_000_000_000))];
        for (line, expected) in cases {
            assert!(matches!(Command::parse(line), Ok(Command::Goto(found)) if found == expected), "{line}");
        }
    }

    #[test]
    fn assignments_split_at_the_first_equals_sign() {
        for line in ["force cell[0, 1].go = 1 = 1", "f cell[0, 1].go:=1 = 1"] {
            let Ok(Command::Force(path, value)) = Command::parse(line) else { panic!("{line}") };
            assert_eq!([&*path.text.value, &*value.value], ["cell[0, 1].go", "1 = 1"]);
        }
    }

    #[test]
    fn mistakes_say_what_to_write() {
        let error = |line| Command::parse(line).unwrap_err();
        assert_eq!(error("froce a = 1").help.as_deref(), Some("did you mean force?"));
        assert_eq!(error("set a").message, "write :set NAME = VALUE");
        assert_eq!(error("watch").message, "write :watch EXPR");
        assert_eq!(error("goto 99999999999999999999").code, Code::Usage);
        assert_eq!(error("").code, Code::Usage);
    }
}
