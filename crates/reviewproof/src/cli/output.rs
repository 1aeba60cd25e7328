//! Where a command prints, and what a failure to print does to its exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use reviewproof_core::text::{escaped_json, inert, printable, printable_line};
use serde::Serialize;

use crate::{Outcome, Report};

const BUFFER_BYTES: usize = 64 << 10;

type Mask = Box<dyn Fn(&str) -> String>;

pub(super) struct Output<'a> {
    stdout: BufWriter<&'a mut dyn Write>,
    stderr: &'a mut dyn Write,
    /// The first failure to write to stdout, after which nothing more is written.
    failure: Option<io::Error>,
    /// The exit status for a check that could not be made.
    pub(super) unchecked_status: u8,
    /// Takes out of each text what may not be printed.
    pub(super) mask: Option<Mask>,
}

impl<'a> Output<'a> {
    pub(super) fn new(stdout: &'a mut dyn Write, stderr: &'a mut dyn Write) -> Self {
        Self {
            stdout: BufWriter::with_capacity(BUFFER_BYTES, stdout),
            stderr,
            failure: None,
            unchecked_status: 2,
            mask: None,
        }
    }

    /// Prints data whose bytes are the point, such as a patch or an artifact.
    pub(super) fn exact(&mut self, bytes: impl AsRef<[u8]>) {
        let masked = self.mask.as_ref().map(|mask| mask(&String::from_utf8_lossy(bytes.as_ref())));
        if self.failure.is_none() {
            self.failure = self
                .stdout
                .write_all(masked.as_ref().map_or(bytes.as_ref(), String::as_bytes))
                .err();
        }
    }

    /// Prints text for people, with control characters and commands for a CI runner escaped.
    pub(super) fn text(&mut self, text: &str) {
        self.exact(inert(&printable(text)).as_bytes());
    }

    /// Prints `text` as one line, whatever it holds.
    pub(super) fn line(&mut self, text: impl AsRef<str>) {
        self.text(&format!("{}\n", printable_line(text.as_ref())));
    }

    /// Prints the line `name: value` for each of `values`.
    pub(super) fn fields(&mut self, name: &str, values: impl IntoIterator<Item = impl Display>) {
        values.into_iter().for_each(|value| self.line(format!("{name}: {value}")));
    }

    /// Prints `value` with two-space indent and a final newline. JSON asks only for the controls
    /// below the space to be escaped, and a terminal acts on others too.
    pub(super) fn json(&mut self, value: &impl Serialize) {
        let json = self.pretty(value);
        self.exact(&*escaped_json(&json));
    }

    /// Like [`json`](Self::json), with only the escapes that JavaScript writes.
    pub(super) fn exact_json(&mut self, value: &impl Serialize) {
        let json = self.pretty(value);
        self.exact(json);
    }

    fn pretty(&mut self, value: &impl Serialize) -> String {
        let json = serde_json::to_string_pretty(value).map(|json| json + "\n");
        json.unwrap_or_else(|error| {
            self.failure.get_or_insert(error.into());
            String::new()
        })
    }

    /// Prints to stderr, with control characters escaped. If that fails there is nobody to tell.
    pub(super) fn complain(&mut self, text: &str) {
        let masked = self.mask.as_ref().map(|mask| mask(text));
        let _ =
            self.stderr.write_all(inert(&printable(masked.as_deref().unwrap_or(text))).as_bytes());
    }

    /// Writes `line` over the last one, on a terminal.
    #[cfg(feature = "review")]
    pub(super) fn status(&mut self, line: &str) {
        let _ = write!(self.stderr, "\r\x1b[K{}", printable_line(line));
    }

    /// Prints the diagnostics of `report`, or all of it as JSON, and gives its exit status.
    pub(super) fn conclude(&mut self, report: &Report<impl Serialize>, as_json: bool) -> u8 {
        if as_json {
            self.json(report);
        } else {
            self.flush_stdout();
            self.complain(&super::render::diagnostics(&report.diagnostics, report.omitted));
        }
        match report.outcome {
            Outcome::Valid => 0,
            Outcome::Invalid => 1,
            _ => self.unchecked_status,
        }
    }

    fn flush_stdout(&mut self) {
        self.failure = self.failure.take().or_else(|| self.stdout.flush().err());
    }

    /// A reader that has gone away changes nothing, but output that was lost is a failure.
    pub(super) fn finish(mut self, status: u8) -> u8 {
        self.flush_stdout();
        match self.failure.take().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            Some(error) => {
                self.complain(&format!("error[write-failed]: cannot write to stdout: {error}\n"));
                self.unchecked_status
            }
            None => status,
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.exact(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush_stdout();
        Ok(())
    }
}
