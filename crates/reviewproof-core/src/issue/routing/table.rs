//! Which models there are, and which of them each band gets. Names change, so this is data.

use super::{Stage, StageEffort, StageRunner};
use crate::faults::Faults;
use crate::issue::grades::{TOP_BAND, band};
use crate::json::{self, Node, NonBlank, Read, malformed};
use crate::{Document, Result};

const DEFAULT: &str = include_str!("default.json");
const RUNNERS: [(&str, StageRunner); 2] =
    [("Codex CLI", StageRunner::Codex), ("Cursor CLI", StageRunner::Cursor)];

/// What the rules go by, in place of a model's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::issue) enum Class {
    /// Sonnet, in the default table.
    Light,
    /// Opus
    Standard,
    /// Fable
    Heavy,
    /// A model that another vendor's command line runs.
    Foreign(StageRunner),
}

#[derive(Clone, Debug)]
pub(in crate::issue) struct Model {
    pub(in crate::issue) class: Class,
    /// Greater for a stronger family, and the same for all its versions.
    pub(in crate::issue) rank: usize,
    name: String,
    id: Option<String>,
}

impl Model {
    /// Its family, as a review trigger names it.
    pub(super) fn word(&self) -> String {
        family(&self.name).to_lowercase()
    }
}

fn family(name: &str) -> &str {
    name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

/// A model at an effort.
#[derive(Clone, Debug)]
pub(in crate::issue) struct Choice {
    pub(in crate::issue) model: Model,
    pub(in crate::issue) effort: StageEffort,
}

impl Choice {
    pub(in crate::issue) fn stage(&self) -> Stage {
        let Model { class, name, id, .. } = self.model.clone();
        let runner = if let Class::Foreign(runner) = class { runner } else { StageRunner::Claude };
        Stage { model: name, effort: self.effort, runner, model_id: id }
    }
}

pub(in crate::issue) struct Band {
    pub(super) validate: Choice,
    pub(in crate::issue) build: Choice,
    pub(super) review: Choice,
}

/// The Claude families, weakest first. The last of a class is its current one.
pub(super) struct Models(Vec<Model>);

pub(in crate::issue) struct RoutingTable {
    pub(super) models: Models,
    pub(super) codex_light: String,
    bands: [Band; TOP_BAND as usize + 1],
    pub(super) plan: Choice,
    pub(super) deep_plan: Choice,
}

impl RoutingTable {
    /// The caller's table, or else the default one.
    pub(in crate::issue) fn load(
        document: Option<&Document>,
        faults: &Faults,
    ) -> Result<Option<Self>> {
        let default = Document::new(DEFAULT);
        json::read_lenient(document.unwrap_or(&default).open("routing", faults), |json| {
            Ok(json.root_object().and_then(Node::read))
        })
    }

    /// No score routes as the top band.
    pub(in crate::issue) fn band(&self, score: Option<u8>) -> &Band {
        &self.bands[usize::from(score.map_or(TOP_BAND, band))]
    }

    /// The model that `text` starts with, and the words that name it.
    pub(in crate::issue) fn model<'t>(&self, text: &'t str) -> Option<(Model, &'t str)> {
        self.models.leading(text)
    }
}

impl Models {
    pub(super) fn by_family(&self, word: &str) -> Option<&Model> {
        self.0.iter().find(|model| family(&model.name).eq_ignore_ascii_case(word))
    }

    pub(super) fn current(&self, class: Class) -> Option<&Model> {
        self.0.iter().rfind(|model| model.class == class)
    }

    /// Reads `<Family> <version>` or `<Name> (Codex CLI[, <model-id>])`. Prose may follow.
    fn leading<'t>(&self, text: &'t str) -> Option<(Model, &'t str)> {
        let text = text.trim_start_matches([' ', '*', '`']);
        if let Some(model) = foreign(text) {
            return Some((model, text));
        }
        let text = text.strip_prefix("Claude ").unwrap_or(text);
        let known = self.by_family(family(text))?;
        let after_family = &text[family(text).len()..];
        let rest =
            after_family.trim_start().trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let words = text[..text.len() - rest.len()].trim_end_matches([' ', '.']);
        let name = if words == family(text) { &known.name } else { words };
        Some((Model { name: name.to_owned(), ..known.clone() }, words))
    }

    /// Reads `<model>, <effort>`.
    fn choice(&self, node: Node<'_>) -> Option<Choice> {
        let text: &str = node.read()?;
        let choice = text.rsplit_once([',', '·']).and_then(|(model, effort)| {
            Some(Choice { model: self.leading(model)?.0, effort: StageEffort::leading(effort)?.0 })
        });
        choice.or_else(|| {
            malformed(node, text, "one of `models` and an effort, such as `Opus 5.5, high`")
        })
    }
}

fn foreign(text: &str) -> Option<Model> {
    let (name, rest) = text.split_once('(')?;
    let inside = rest.split_once(')')?.0;
    let (label, id) = inside.split_once(',').unwrap_or((inside, ""));
    let (_, runner) = RUNNERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(label.trim()))?;
    let id = Some(id.trim_matches([' ', '`']).to_owned()).filter(|id| !id.is_empty());
    let name =
        Some(name.trim_matches([' ', '*', '`']).to_owned()).filter(|name| !name.is_empty())?;
    Some(Model { class: Class::Foreign(*runner), rank: usize::MAX, name, id })
}

impl Stage {
    /// The model as an issue spells it.
    pub(in crate::issue) fn stamp(&self) -> String {
        let id = self.model_id.iter().flat_map(|id| [", ", id]).collect::<String>();
        match RUNNERS.iter().find(|(_, runner)| *runner == self.runner) {
            Some((label, _)) => format!("{} ({label}{id})", self.model),
            None => self.model.clone(),
        }
    }
}

/// `Opus 5.5, high`
impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", self.stamp(), self.effort)
    }
}

impl Read<'_> for Models {
    fn read(node: Node<'_>) -> Option<Self> {
        let classes =
            [("light", Class::Light), ("standard", Class::Standard), ("heavy", Class::Heavy)];
        let lists =
            node.closed(|models| classes.map(|(key, _)| models.value::<Vec<NonBlank<'_>>>(key)))?;
        let mut models = Vec::new();
        for (names, (_, class)) in lists.into_iter().zip(classes) {
            for NonBlank(name) in names?.into_iter().rev() {
                models.push(Model {
                    class,
                    rank: models.len(),
                    name: name.trim().to_owned(),
                    id: None,
                });
            }
        }
        Some(Self(models))
    }
}

impl Read<'_> for RoutingTable {
    fn read(node: Node<'_>) -> Option<Self> {
        node.closed(|table| {
            let (models, codex_light) =
                (table.value::<Models>("models"), table.value("codex_light"));
            let [bands, plan, deep_plan] =
                ["bands", "plan", "deep_plan"].map(|key| table.member(key));
            let models = models?;
            let choice = |node: Option<Node<'_>>| models.choice(node?);
            let (plan, deep_plan) = (choice(plan), choice(deep_plan));
            let listed = bands?.list(|band| {
                let [validate, build, review] = band.closed(|band| {
                    ["validate", "build", "review"].map(|key| choice(band.member(key)))
                })?;
                Some(Band { validate: validate?, build: build?, review: review? })
            });
            let listed = listed?.into_whole()?;
            let count = listed.len();
            let bands = listed
                .try_into()
                .ok()
                .or_else(|| malformed(bands?, count, "a list of four bands"))?;
            let NonBlank(codex_light) = codex_light?;
            Some(Self {
                codex_light: codex_light.to_lowercase(),
                bands,
                plan: plan?,
                deep_plan: deep_plan?,
                models,
            })
        })?
    }
}
