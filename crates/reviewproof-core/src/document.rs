//! Untrusted bytes, and the one place where they become text.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::faults::Faults;
use crate::{Diagnostic, Digest, Error, Result, codes, limits};

pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The bytes of one input, and the file that they came from, if any.
#[derive(Clone, Debug)]
pub struct Document {
    path: Option<String>,
    /// Whether rules about file names apply to `path`.
    is_filed: bool,
    content: Result<Vec<u8>, Box<Diagnostic>>,
}

impl Document {
    /// A document held in memory.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: None, is_filed: false, content: Ok(bytes.into()) }
    }

    /// A document read from the file `path`, which its diagnostics will name.
    pub fn from_file(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: Some(path.into()), is_filed: true, content: Ok(bytes.into()) }
    }

    /// A file that is missing or not allowed. A check reports `fault` where it would have read the
    /// file, and goes on with its other inputs.
    pub fn refused(path: impl Into<String>, fault: Diagnostic) -> Self {
        Self { path: Some(path.into()), is_filed: true, content: Err(Box::new(fault)) }
    }

    /// The file that it came from.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The same document as one that is yet to be saved under its proper name. Diagnostics still name
    /// the file that it came from, but rules about file names take it for one held in memory.
    #[must_use]
    pub(crate) fn unfiled(self) -> Self {
        Self { is_filed: false, ..self }
    }

    pub(crate) fn filed_as(&self) -> Option<&str> {
        self.path().filter(|_| self.is_filed)
    }

    /// Its bytes as they are, unless it was refused.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.content.as_deref().ok()
    }

    /// The digest of its bytes as they are, unless it was refused.
    pub fn digest(&self) -> Option<Digest> {
        self.bytes().map(Digest::of)
    }

    /// Starts reading it as the request's field `input`.
    pub(crate) fn open<'a>(&'a self, input: &'static str, faults: &'a Faults) -> Source<'a> {
        Source { document: self, input, faults }
    }
}

/// A document as one input of a call: what a diagnostic needs to name it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    document: &'a Document,
    input: &'static str,
    pub(crate) faults: &'a Faults,
}

impl<'a> Source<'a> {
    pub(crate) fn path(self) -> Option<&'a str> {
        self.document.path()
    }

    pub(crate) fn name(self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic { input: Some(self.input), file: self.document.path.clone(), ..diagnostic }
    }

    pub(crate) fn named(self, error: Error) -> Error {
        error.map_cause(|cause| self.name(cause))
    }

    /// The same input, read from `document`.
    pub(crate) fn with<'b>(self, document: &'b Document) -> Source<'b>
    where
        'a: 'b,
    {
        Source { document, ..self }
    }

    pub(crate) fn report(self, diagnostic: Diagnostic) {
        self.faults.report(self.name(diagnostic));
    }

    /// Reports a fault at the bytes `span` of `text`, which is this document's text.
    pub(crate) fn report_in(self, text: &str, span: Range<usize>, diagnostic: Diagnostic) {
        self.faults.report_placed(diagnostic, |fault| self.name(fault).spanning(text, span));
    }

    pub(crate) fn bytes(self) -> Result<Option<&'a [u8]>> {
        match &self.document.content {
            Ok(bytes) if bytes.len() > limits::DOCUMENT_BYTES => {
                let error =
                    Error::limit("the document", limits::DOCUMENT_BYTES, "bytes", "split it");
                Err(self.named(error))
            }
            Ok(bytes) => Ok(Some(bytes)),
            Err(fault) => {
                self.report((**fault).clone());
                Ok(None)
            }
        }
    }

    /// The text where the bytes are the point: UTF-8 only, with any byte order mark kept.
    pub(crate) fn exact_text(self) -> Result<Option<&'a str>> {
        let Some(bytes) = self.bytes()? else { return Ok(None) };
        if encoding_of(bytes).0 != UTF_8 {
            let fault = Diagnostic::new(codes::UTF16, "the document is UTF-16").expected("UTF-8");
            let help = "save it as UTF-8; in PowerShell use `Set-Content -Encoding utf8`, not `>`";
            self.report_in("", 0..0, fault.actual("UTF-16").help(help));
            return Ok(None);
        }
        Ok(self.utf8(bytes))
    }

    /// The text of an artifact: UTF-8, without a byte order mark.
    pub(crate) fn utf8_text(self) -> Result<Option<&'a str>> {
        Ok(self.exact_text()?.map(without_mark))
    }

    /// The text as any editor or shell saves it: UTF-8 or UTF-16, without a byte order mark.
    pub(crate) fn lenient_text(self) -> Result<Option<Cow<'a, str>>> {
        let Some(bytes) = self.bytes()? else { return Ok(None) };
        let (encoding, content) = encoding_of(bytes);
        if encoding == UTF_8 {
            return Ok(self.utf8(bytes).map(|text| with_line_feeds(without_mark(text))));
        }
        let text = encoding.decode_without_bom_handling_and_without_replacement(content);
        let text = text.map(|text| with_line_feeds(&text).into_owned().into());
        if text.is_none() {
            let fault = Diagnostic::new(codes::INVALID_ENCODING, "the document is broken UTF-16");
            self.report(fault.help("save it again, as UTF-8"));
        }
        Ok(text)
    }

    /// Like [`lenient_text`](Self::lenient_text), for a document that quotes files in any encoding:
    /// bytes that are not UTF-8 become U+FFFD.
    pub(crate) fn lossy_text(self) -> Result<Option<Cow<'a, str>>> {
        let Some(bytes) = self.bytes()? else { return Ok(None) };
        match encoding_of(bytes) {
            (encoding, content) if encoding == UTF_8 => {
                Ok(Some(encoding.decode_without_bom_handling(content).0))
            }
            _ => self.lenient_text(),
        }
    }

    fn utf8(self, bytes: &'a [u8]) -> Option<&'a str> {
        let error = match str::from_utf8(bytes) {
            Ok(text) => return Some(text),
            Err(error) => error,
        };
        let at = error.valid_up_to();
        let fault = Diagnostic::new(codes::INVALID_ENCODING, format!("byte {at} is not UTF-8"));
        let span = at..at + char::REPLACEMENT_CHARACTER.len_utf8();
        self.report_in(
            &String::from_utf8_lossy(bytes),
            span,
            fault.help("save the document as UTF-8"),
        );
        None
    }
}

/// In a text with no line feed at all, carriage returns end the lines. No byte moves.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\n') || !text.contains('\r') {
        text.into()
    } else {
        text.replace('\r', "\n").into()
    }
}

fn without_mark(text: &str) -> &str {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// The encoding of `bytes`, and what follows any byte order mark. Without one, UTF-16 shows in the
/// zero bytes of two leading ASCII characters.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, &[u8]) {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => (encoding, &bytes[mark..]),
        (None, [1..=0x7f, 0, 1..=0x7f, 0, ..]) => (UTF_16LE, bytes),
        (None, [0, 1..=0x7f, 0, 1..=0x7f, ..]) => (UTF_16BE, bytes),
        (None, _) => (UTF_8, bytes),
    }
}
