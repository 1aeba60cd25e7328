//! The places of a result, and its fix.

use percent_encoding::percent_decode_str;

use super::{Run, SHARED_CHARS, index_at, items, number_at};
use crate::citation::paths::WrittenPath;
use crate::findings::decide::fix::{Fix, Point, TextEdit};
use crate::findings::locate::offset::{Offset, Unit};
use crate::findings::read::between;
use crate::findings::read::reported::Location;
use crate::json::Node;
use crate::text::shortened;

/// Base ids can refer to one another, in a circle too.
const MOST_BASES: usize = 16;

impl<'a> Run<'a> {
    /// Its own locations, then the related ones and the steps of its flows.
    pub(super) fn locations(&self, result: Node<'a>) -> Vec<Location> {
        let flows = items(result, "codeFlows").flat_map(|flow| items(flow, "threadFlows"));
        let steps =
            flows.flat_map(|thread| items(thread, "locations")).filter_map(|it| it.get("location"));
        let related = items(result, "relatedLocations").chain(steps).map(|it| (it, true));
        let all = items(result, "locations").map(|it| (it, false)).chain(related);
        let all = all.filter_map(|(it, is_related)| {
            Some(Location { is_related, ..self.location(it.get("physicalLocation")?) })
        });
        let mut locations: Vec<_> = all.collect();
        if let Some(first) = locations.first_mut() {
            first.fix = items(result, "fixes").next().and_then(|fix| self.fix(fix, &first.path));
        }
        locations
    }

    fn location(&self, place: Node<'a>) -> Location {
        let region = place.get("region");
        let number = |key| number_at(region?, &[key]);
        let first = number("startLine");
        // `endColumn` is exclusive, so an end at column 1 covers nothing of its line.
        let last = number("endLine").map(|last| {
            last - u64::from(number("endColumn") == Some(1) && Some(last) > first.or(Some(0)))
        });
        let offset = |start, length, unit| {
            Some(Offset::Text { start: number(start)?, length: number(length).unwrap_or(0), unit })
        };
        let snippet = region.and_then(|region| region.text_at(&["snippet", "text"]));
        Location {
            path: place.get("artifactLocation").and_then(|it| self.path(it)).unwrap_or_default(),
            lines: between(first, last),
            offset: match first {
                Some(_) => None,
                None => offset("charOffset", "charLength", self.unit).or(offset(
                    "byteOffset",
                    "byteLength",
                    Unit::Byte,
                )),
            },
            quote: snippet.filter(|text| !text.trim().is_empty()).map(str::to_owned),
            is_empty_region: first == Some(1)
                && number("endLine").unwrap_or(1) == 1
                && number("endColumn") == Some(1),
            ..Location::default()
        }
    }

    /// The edits of `fix`, if all of them are in the file `path`.
    fn fix(&self, fix: Node<'a>, path: &WrittenPath) -> Option<Fix> {
        let mut edits = Vec::new();
        for change in items(fix, "artifactChanges") {
            self.path(change.get("artifactLocation")?).filter(|it| it == path)?;
            edits.extend(items(change, "replacements").map(edit));
        }
        Some(Fix::Edits(edits.into_iter().collect::<Option<_>>()?, self.unit))
    }

    fn path(&self, location: Node<'a>) -> Option<WrittenPath> {
        let listed = || self.artifacts.get(index_at(location, &["index"])?)?.get("location");
        let location = location.get("uri").map(|_| location).or_else(listed)?;
        let decoded =
            |uri: &str| percent_decode_str(uri).decode_utf8().map_or(uri.to_owned(), Into::into);
        let (mut path, mut base) = self.address(location)?;
        if base.is_none() && location.get("uriBaseId").is_none() {
            base = self.working_directory.and_then(|it| self.address(it)).map(|(own, above)| {
                match above {
                    Some(above) => format!("{above}/{own}"),
                    None => own,
                }
            });
        }
        if is_absolute(&path) {
            base = None;
        } else if let Some(folder) = base.take_if(|base| !is_absolute(base)) {
            path = format!("{folder}/{path}");
        }
        Some(WrittenPath {
            path: decoded(&path),
            base: base.as_deref().map(decoded),
            is_decoded: true,
        })
    }

    /// The address of `location`, and that of its bases. A base with none stands for the root.
    fn address(&self, mut location: Node<'a>) -> Option<(String, Option<String>)> {
        let uri = |node: Node<'a>| node.text_at(&["uri"]).map(|uri| shortened(uri, SHARED_CHARS));
        let (own, mut above) = (uri(location)?.into_owned(), None::<String>);
        for _ in 0..MOST_BASES {
            if above.as_deref().is_some_and(is_absolute) {
                break;
            }
            let base = location.text_at(&["uriBaseId"]).and_then(|id| self.bases.get(id));
            let Some((base, address)) = base.and_then(|base| Some((*base, uri(*base)?))) else {
                break;
            };
            above = Some(above.map_or(address.to_string(), |below| format!("{address}/{below}")));
            location = base;
        }
        Some((own, above))
    }
}

fn is_absolute(uri: &str) -> bool {
    uri.starts_with('/') || uri.contains(":/")
}

fn edit(replacement: Node<'_>) -> Option<TextEdit> {
    let number = |key| number_at(replacement, &["deletedRegion", key]);
    let (start, end) = match number("startLine") {
        Some(first) => {
            let line = number("endLine").unwrap_or(first);
            let end = number("endColumn")
                .map_or(Point::EndOf { line }, |column| Point::At { line, column });
            (Point::At { line: first, column: number("startColumn").unwrap_or(1) }, end)
        }
        None => {
            let start = number("charOffset")?;
            (
                Point::Offset(start),
                Point::Offset(start.checked_add(number("charLength").unwrap_or(0))?),
            )
        }
    };
    // Binary content cannot be suggested.
    let inserted =
        replacement.below(&["insertedContent"]).map_or(Some(""), |it| it.text_at(&["text"]))?;
    Some(TextEdit { start, end, text: inserted.to_owned() })
}
