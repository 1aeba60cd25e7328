//! One call of a tool, from its arguments to the text that the agent reads.

use reviewproof_core::text::printable_line;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clones::Clones;
use super::held::Held;
use super::pages;
use super::served::{Listing, Served};
use super::tool::{Fields, Tool};
use crate::artifacts::ARTIFACT_FOLDER;
use crate::cli::command::{Command, WHOLE_TEXT};
use crate::cli::{Output, render};
use crate::host::{Caller, FolderHost};
use crate::operations::parse;
use crate::repository::guard;
use crate::{Diagnostic, Digest, Error, Host, Operation, Report, Repository, Result, codes};

const MEND: &str = "Mend what is named above, and call again. If only the user can, tell them.";
const FILE_DIGITS: usize = 8;

/// All that lasts from one call to the next.
#[derive(Default)]
pub(super) struct Session {
    pub(super) held: Held,
    pub(super) served: Served,
    pub(super) clones: Clones,
}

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

/// What a cursor stands for.
#[derive(Serialize, Deserialize)]
pub(super) struct Page {
    pub(super) text: String,
    pub(super) next: String,
    /// The listing whose last page it is.
    pub(super) ends: Option<Listing>,
}

pub(super) struct Call<'a> {
    pub(super) host: &'a dyn Host,
    /// The arguments, but for the handle.
    pub(super) fields: Fields,
    /// What the handle stands for, as JSON.
    kept: String,
    pub(super) session: &'a mut Session,
    text: String,
    /// The listing that the text is, if it is one.
    pub(super) listing: Option<Listing>,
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

    /// Takes the argument `name` out of the fields.
    pub(super) fn take(&mut self, name: &str) -> Option<Value> {
        self.fields.shift_remove(name).filter(|value| !value.is_null())
    }

    /// What the call's handle stands for.
    pub(super) fn kept<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.kept).map_err(|error| {
            let message = format!("cannot read what the handle stands for: {error}");
            Error::new(codes::INTERNAL, message, "make the earlier call again")
        })
    }

    /// Keeps `value` for a later call, and gives the handle for its argument `name`.
    pub(super) fn keep(&mut self, name: &str, value: &impl Serialize) -> String {
        self.session.held.keep(name, value)
    }

    /// Runs `request`, and shows its result as the command line does, then its faults.
    pub(super) fn show<C: Command>(&mut self, request: &C) -> Flow<C::Output> {
        let report = request.run(self.host)?;
        self.print(request, &report);
        self.conclude(report)
    }

    pub(super) fn print<C: Command>(&mut self, request: &C, report: &Report<C::Output>) {
        self.write(|output| {
            report.result.iter().for_each(|result| request.print(result, WHOLE_TEXT, output));
        });
    }

    /// Adds the paragraph that `print` writes, with its control characters escaped.
    pub(super) fn write(&mut self, print: impl FnOnce(&mut Output<'_>)) {
        let (mut text, mut no_complaints) = (Vec::new(), std::io::sink());
        let mut output = Output::new(&mut text, &mut no_complaints);
        print(&mut output);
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
        self.say(&render::for_agent(&report.diagnostics, report.omitted));
        report.result.ok_or(Stop::Refused)
    }

    /// Saves `text` in a file of its own, so that the agent need not retype it, and gives the path.
    pub(super) fn save(&self, stem: &str, text: &str) -> Result<String> {
        let digest = Digest::of(text.as_bytes()).to_string();
        let name = format!("{stem}-{}.md", &digest[..FILE_DIGITS]);
        let (tree, path) = (self.host.require_work_tree()?, format!("{ARTIFACT_FOLDER}/{name}"));
        let lock = tree.lock(ARTIFACT_FOLDER)?;
        tree.write(ARTIFACT_FOLDER, &name, text.as_bytes())?;
        drop(lock);
        self.keep_out_of_git(&path).map(|()| path)
    }

    /// Has Git ignore the folder of the saved `path`, which would otherwise be a part of the work.
    pub(super) fn keep_out_of_git(&self, path: &str) -> Result<()> {
        const RULES: &str = ".gitignore";

        let tree = self.host.require_work_tree()?;
        let _lock = tree.lock(ARTIFACT_FOLDER)?;
        if tree.names(ARTIFACT_FOLDER)?.iter().any(|name| name == RULES) || tree.is_ignored(path)? {
            return Ok(());
        }
        tree.write(ARTIFACT_FOLDER, RULES, b"*\n")
    }

    /// Shows the `gist` of a `report` with its file; or all of it, where nothing can be written.
    pub(super) fn file_report(&mut self, stem: &str, report: &str, gist: &str) {
        let text = match self.save(stem, report) {
            Ok(path) => format!("{gist}\nReport: {path}"),
            Err(error) => {
                let cause = printable_line(&error.cause().message);
                format!("{report}\nThe report is above, and in no file: {cause}")
            }
        };
        self.write(|output| output.text(&text));
    }

    /// Goes on with a page of an earlier result, which must not grow into two.
    pub(super) fn resume(&mut self, page: String) {
        self.text = page;
    }

    /// Adds a paragraph.
    pub(super) fn say(&mut self, text: &str) {
        if !text.is_empty() {
            self.text.extend([text.trim_end_matches('\n'), "\n\n"]);
        }
    }

    fn read_arguments(&mut self, tool: &Tool, arguments: Fields) -> Result<()> {
        let is_file =
            |name: &str| !name.contains('\n') && self.host.document(name.as_ref()).is_ok();
        let mut faults = tool.faults(&arguments, is_file)?;
        self.fields = arguments;
        if let Some(name) = tool.handle()
            && let Some(Value::String(handle)) = self.take(name)
        {
            match self.session.held.get(name, &handle) {
                Ok(json) => self.kept = json.to_owned(),
                Err(error) => faults.push(error.cause().clone()),
            }
        }
        Error::any(faults)
    }

    /// Keeps the later pages. Each names the one after it, and the last says what is `next`.
    fn first_page(&mut self, mut next: String) -> String {
        let (pages, mut ends) = (pages::split(&self.text), self.listing.take());
        for (index, text) in pages.iter().enumerate().skip(1).rev() {
            let page = Page { text: (*text).to_owned(), next, ends: ends.take() };
            next = format!(
                "This is page {index} of {}. Call `next_page` with cursor \"{}\".",
                pages.len(),
                self.session.held.keep("cursor", &page),
            );
        }
        ends.into_iter().for_each(|listing| self.session.served.add(listing));
        format!("{}\n\nNext: {next}", pages[0].trim_end_matches('\n'))
    }
}

/// The lines of a document that came as an argument are ours, and mean nothing to the agent.
fn place_by_pointer(fault: &mut Diagnostic) {
    if let (None, Some(input), Some(pointer)) = (&fault.file, fault.input, &fault.pointer) {
        fault.file = Some(format!("{input}{pointer}"));
        (fault.line, fault.column, fault.excerpt) = (None, None, None);
    }
}

pub(super) fn answer(
    tool: &Tool,
    arguments: Fields,
    repository: &Repository,
    session: &mut Session,
) -> Answer {
    session.held.trim();
    let host = &FolderHost::new(repository, Caller::Agent(&repository.folder));
    let (fields, kept, text) = Default::default();
    let mut call = Call { host, fields, kept, session, text, listing: None, ok: true };
    let ran = guard(|| call.read_arguments(tool, arguments).map(|()| (tool.run)(&mut call)));
    let next = ran.unwrap_or_else(|error| Err(error.into())).unwrap_or_else(|stop| {
        if let Stop::Failed(error) = stop {
            let _ = call.conclude(error.into_report::<()>());
        }
        call.ok = false;
        MEND.to_owned()
    });
    Answer { text: call.first_page(next), is_error: !call.ok }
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
            answer(&tool, Fields::new(), &repository, &mut Session::default());

        assert!(is_error && text.starts_with("error[internal]: reviewproof panicked: `boom`"));
    }
}
