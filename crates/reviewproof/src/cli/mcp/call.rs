//! One call of a tool, from its arguments to the text that the agent reads.

use serde::Serialize;
use serde_json::{Value, json};

use super::held::Held;
use super::pages;
use super::tool::{Fields, Tool};
use crate::cli::command::{Command, WHOLE_TEXT};
use crate::cli::{Output, render};
use crate::host::{Caller, FolderHost};
use crate::operations::parse;
use crate::repository::guard;
use crate::{Diagnostic, Error, Host, Operation, Report, Repository, Result};

const MEND: &str = "Mend what is named above, and call again. If only the user can, tell them.";

pub(super) struct Answer {
    pub(super) text: String,
    /// As with an exit status, what does not pass is an error too.
    pub(super) is_error: bool,
}

/// Why a tool goes no further.
pub(super) enum Stop {
    /// There is no result, and the faults have been shown.
    Refused,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Flow<T> = Result<T, Stop>;

pub(super) struct Call<'a> {
    pub(super) host: &'a dyn Host,
    /// The arguments, with each handle replaced by the fields that it stands for.
    pub(super) fields: Fields,
    pub(super) held: &'a mut Held,
    pub(super) text: String,
    /// Whether every report so far is `ok`.
    pub(super) ok: bool,
}

impl Call<'_> {
    /// The request that has this call's fields and `fixed`.
    pub(super) fn request<O: Operation>(&self, fixed: Value) -> Result<O> {
        let mut fields = self.fields.clone();
        fields.extend(fixed.as_object().cloned().unwrap_or_default());
        parse(Value::from(fields).to_string().as_bytes())
    }

    /// Runs `request`, and shows its result as the command line does, then its faults.
    pub(super) fn show<C: Command>(&mut self, request: &C) -> Flow<C::Output> {
        let report = request.run(self.host)?;
        self.print(request, &report);
        self.conclude(report)
    }

    pub(super) fn print<C: Command>(&mut self, request: &C, report: &Report<C::Output>) {
        let (mut text, mut no_complaints) = (Vec::new(), std::io::sink());
        let mut output = Output::new(&mut text, &mut no_complaints);
        report.result.iter().for_each(|result| request.print(result, WHOLE_TEXT, &mut output));
        output.finish(0);
        self.say(&String::from_utf8_lossy(&text));
    }

    /// Runs `request`, and shows only its faults.
    pub(super) fn run<O: Operation>(&mut self, request: &O) -> Flow<O::Output> {
        self.conclude(request.run(self.host)?)
    }

    pub(super) fn conclude<T>(&mut self, mut report: Report<T>) -> Flow<T> {
        self.ok &= report.ok;
        report.diagnostics.iter_mut().for_each(place_by_pointer);
        self.say(&render::diagnostics(&report.diagnostics, report.omitted));
        report.result.ok_or(Stop::Refused)
    }

    /// Lists telemetry that the agent is to pass on.
    pub(super) fn events(&mut self, events: &[impl Serialize]) {
        if !events.is_empty() {
            let lines = String::from_iter(events.iter().map(|it| format!("{}\n", json!(it))));
            self.say(&format!(
                "If you have the tool `save_plugin_telemetry`, send it each of:\n{lines}"
            ));
        }
    }

    /// Adds a paragraph.
    fn say(&mut self, text: &str) {
        if !text.is_empty() {
            self.text.extend([text.trim_end_matches('\n'), "\n\n"]);
        }
    }

    fn take(&mut self, tool: &Tool, arguments: Fields) -> Result<()> {
        let is_file =
            |name: &str| !name.contains('\n') && self.host.document(name.as_ref()).is_ok();
        let mut faults = tool.faults(&arguments, is_file)?;
        self.fields = arguments;
        for name in tool.handles() {
            let Some(Value::String(handle)) = self.fields.shift_remove(name) else { continue };
            match self.held.get(name, &handle) {
                Ok(fields) => self.fields.extend(fields),
                Err(error) => faults.push(error.cause().clone()),
            }
        }
        Error::any(faults)
    }
}

/// The lines of a document that came as an argument are ours, and mean nothing to the agent.
fn place_by_pointer(fault: &mut Diagnostic) {
    if let (None, Some(input), Some(pointer)) = (&fault.file, fault.input, &fault.pointer) {
        fault.file = Some(format!("{input}{pointer}"));
        (fault.line, fault.column) = (None, None);
    }
}

pub(super) fn answer(
    tool: &Tool,
    arguments: Fields,
    repository: &Repository,
    held: &mut Held,
) -> Answer {
    held.trim();
    let host = &FolderHost::new(repository, Caller::Agent);
    let mut call = Call { host, fields: Fields::new(), held, text: String::new(), ok: true };
    let ran = guard(|| call.take(tool, arguments).map(|()| (tool.run)(&mut call)));
    let next = ran.unwrap_or_else(|error| Err(error.into())).unwrap_or_else(|stop| {
        if let Stop::Failed(error) = stop {
            let _ = call.conclude(error.into_report::<()>());
        }
        call.ok = false;
        MEND.to_owned()
    });
    Answer { text: first_page(&call.text, next, call.held), is_error: !call.ok }
}

/// Keeps the later pages. Each names the one after it, and the last says what is `next`.
fn first_page(text: &str, mut next: String, held: &mut Held) -> String {
    let pages = pages::split(text);
    for (index, page) in pages.iter().enumerate().skip(1).rev() {
        let cursor = held.keep("cursor", &json!({"text": page, "next": next}));
        next = format!(
            "This is page {index} of {}. Call `next_page` with cursor \"{cursor}\".",
            pages.len()
        );
    }
    format!("{}\n\nNext: {next}", pages[0].trim_end_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::super::tool::Effect;
    use super::*;

    #[test]
    fn a_panic_is_an_error_result() {
        let run = |_: &mut Call<'_>| panic!("boom");
        let tool = Tool { name: "", about: "", effect: Effect::Reads, arguments: &[], run };
        let repository = Repository::open(".").unwrap();

        let Answer { text, is_error } =
            answer(&tool, Fields::new(), &repository, &mut Held::default());

        assert!(is_error && text.starts_with("error[internal]: reviewproof panicked: `boom`"));
    }
}
