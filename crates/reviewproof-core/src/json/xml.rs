//! Parses XML into the flat list that JSON gives, so that one reader serves both.
//!
//! An element is an object. Its attributes and its child elements are the members, under their
//! names, and its text is the member `#text`. No entity is expanded but XML's own five.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::tape::{Lines, Tape, Value};
use super::{Json, Malformed, Parsed};
use crate::document::Source;
use crate::text::{brief, line_ends};
use crate::{Diagnostic, Error, Result, codes};

enum Failure {
    Syntax(String),
    Limit(Error),
}

fn syntax(cause: impl Display) -> Failure {
    Failure::Syntax(brief(cause))
}

#[derive(Default)]
struct Builder<'a> {
    tape: Tape<'a>,
    lines: Vec<Lines>,
    /// The index of each element whose end has not come yet.
    open: Vec<usize>,
    line: usize,
}

impl<'a> Json<'a> {
    /// Parses the XML document at the byte `start`, which has so many lines `above` it.
    pub(crate) fn from_xml(
        source: Source<'a>,
        text: &'a str,
        start: usize,
        above: usize,
    ) -> Result<Parsed<'a>> {
        let mut builder = Builder { line: above + 1, ..Builder::default() };
        let mut reader = Reader::from_str(&text[start..]);
        let outcome = builder.document(&mut reader, &text.as_bytes()[start..]);
        let end = text.floor_char_boundary(start + reader.buffer_position() as usize);
        match outcome {
            Ok(()) => {
                Ok(Ok((Self::of_tape(source, text, builder.tape, true, Some(builder.lines)), end)))
            }
            Err(Failure::Limit(error)) => Err(source.named(error)),
            Err(Failure::Syntax(cause)) => {
                let message = format!("the XML cannot be read: {cause}");
                let fault = Diagnostic::new(codes::INVALID_XML, message);
                Ok(Err(Malformed::new(
                    end..end,
                    fault.help("give the tool's report whole and unedited"),
                )))
            }
        }
    }
}

impl<'a> Builder<'a> {
    fn document(&mut self, reader: &mut Reader<&'a [u8]>, xml: &[u8]) -> Result<(), Failure> {
        self.begin(None)?;
        loop {
            let start = reader.buffer_position() as usize;
            match reader.read_event().map_err(syntax)? {
                Event::Start(element) => self.element(&element)?,
                Event::Empty(element) => self.element(&element).map(|()| self.end())?,
                Event::End(_) => self.end(),
                Event::Text(text) => self.text(&text)?,
                Event::CData(text) => self.text(&text)?,
                Event::DocType(_) => {
                    return Err(syntax("it has a DOCTYPE, which can declare entities"));
                }
                Event::Eof => return Err(syntax("it ends too soon")),
                Event::Decl(_) | Event::PI(_) | Event::Comment(_) | Event::GeneralRef(_) => {}
            }
            if self.open.len() == 1 && self.tape.slots.last().is_some_and(|it| it.key.is_some()) {
                self.end();
                return Ok(());
            }
            let read = xml.get(start..reader.buffer_position() as usize).unwrap_or_default();
            self.line += line_ends(read);
        }
    }

    fn element(&mut self, element: &BytesStart<'_>) -> Result<(), Failure> {
        self.begin(Some(element.name().as_ref()))?;
        for attribute in element.attributes() {
            let attribute = attribute.map_err(syntax)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(syntax)?;
            self.add(Some(attribute.key.as_ref()), Value::String(value.into_owned().into()))?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), Failure> {
        match text.trim() {
            "" => Ok(()),
            _ if self.open.len() == 1 => Err(syntax("there is text before its first element")),
            text => self.add(Some("#text"), Value::String(text.to_owned().into())).map(drop),
        }
    }

    fn add(&mut self, key: Option<&str>, value: Value<'a>) -> Result<usize, Failure> {
        let key = key.map(|key| Cow::Owned(key.to_owned()));
        let parent = self.open.last().map(|index| *index as u32);
        self.lines.push(Lines { key: self.line, value: self.line });
        self.tape.push(key, value, parent, self.open.len()).map_err(Failure::Limit)
    }

    fn begin(&mut self, name: Option<&str>) -> Result<(), Failure> {
        let index = self.add(name, Value::Object)?;
        self.open.push(index);
        Ok(())
    }

    fn end(&mut self) {
        if let Some(index) = self.open.pop() {
            // Elements repeat their names, so none is checked for that.
            self.tape.close(index, 0);
        }
    }
}
