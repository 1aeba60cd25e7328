//! Reading the documents that people and models write: issues, specs, assessments and verdicts.
//!
//! [`outline()`] cuts a text into blocks. Readers promote some of them to [`Passage`]s, by guessing
//! from the names in [`Topic`]. [`unread`] then gives whatever they left, so a wrong guess costs the
//! caller a judgement and loses nothing.

mod amount;
mod comments;
mod containers;
mod criteria;
mod fences;
mod footer;
mod ids;
mod labels;
mod ledger;
mod lists;
mod numbering;
mod outline;
mod passage;
mod pasted;
mod sections;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

pub(crate) use amount::{Amount, text_of};
pub(crate) use comments::{comment_entries, comments_of};
pub(crate) use criteria::{Grain, Requirement, boxes, requirements, undismissible};
pub(crate) use fences::unclosed_fence;
pub(crate) use footer::Footer;
pub(crate) use ids::{Ids, UNREAD, digits_of};
pub(crate) use labels::{Genre, LABEL_LEVEL};
pub(crate) use ledger::{Unread, unread};
pub(crate) use lists::{entries, listed, rows, values_of};
pub(crate) use numbering::scenario_number;
pub(crate) use outline::{Block, form_outline, outline};
pub(crate) use passage::Passage;
pub(crate) use pasted::as_markdown;
pub(crate) use sections::{Part, Section, about, by_topic, chapters, parts, sections, subsections};
pub(crate) use table::Table;
pub(crate) use vocabulary::{
    Topic, is_documentation, is_nothing, is_prose_file, mentions_criteria,
};
pub(crate) use words::{folded, has_word, is_named, labelled};

/// A document that states requirements, in the two forms that its readers need.
pub(crate) struct Prose<'a> {
    /// Its blocks, out of any quotation or HTML, and without our own footer.
    pub(crate) blocks: Vec<Block<'a>>,
    /// The same, with each label such as `Tasks:` as a heading.
    pub(crate) labelled: Vec<Block<'a>>,
}

impl<'a> Prose<'a> {
    pub(crate) fn new(text: &'a str, genre: Genre) -> Self {
        let blocks = labels::rejoined(containers::unpacked(outline(text)));
        let blocks = footer::set_apart(text, blocks);
        Self { labelled: labels::as_headings(blocks.clone(), genre), blocks }
    }
}
