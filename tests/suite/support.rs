//! Runs the program in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_scanloop");

/// A file of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder that is removed with this value. It is also the program's home.
pub struct Scratch(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    /// -1 after a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    /// A new folder with one file in it.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Scratch {
        let scratch = Scratch::new();
        scratch.write(name, contents);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Makes any folders on the way.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<String> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs a line of `sh` in the folder, with the program as `$0`.
    pub fn shell(&self, script: &str) -> Outcome {
        Command::new("sh").args(["-c", script, PROGRAM]).current_dir(self.0.path()).output().unwrap().into()
    }

    /// Starts the program, with all three streams piped.
    pub fn spawn(&self, line: &str) -> Child {
        let mut command = self.command(&words(line));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// The program, ready to start in the folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(args).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("HOME", self.0.path()).env_remove("XDG_DATA_HOME").env("NO_COLOR", "1");
        command
    }

    /// Runs the program with arguments that are split at spaces, except within single quotes.
    pub fn run(&self, line: &str) -> Outcome {
        self.run_args(&words(line))
    }

    pub fn run_args(&self, args: &[&str]) -> Outcome {
        self.command(args).output().unwrap().into()
    }

    /// Like [`Scratch::run`], with something on standard input.
    pub fn run_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self.spawn(line);
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // The program need not read it all.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }
}

/// Every name that `--engine` takes.
pub fn engines() -> Vec<String> {
    let usage = Scratch::new().run("run any.yaml --engine none").refusal();
    let names = usage.split_once("[possible values: ").and_then(|(_, rest)| rest.split_once(']')).unwrap().0;
    names.split(", ").map(String::from).collect()
}

pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(|(place, part)| if place % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Outcome {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    /// Standard output, after status 0.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Standard error, after status 2.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!(self.status, 2, "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

/// Asserts that a text holds each of the parts.
#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
