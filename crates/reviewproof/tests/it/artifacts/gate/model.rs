//! Random commits, rebases and reviews, against a small model of the rule.
//!
//! Every line is unlike any other, so the model needs no diff: a blocker is open while some file has
//! its line and no review has resolved it.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use serde_json::{Value, json};

use super::branch::{Branch, blocker, envelope, with};

const SEEDS: u64 = 8;
const STEPS: usize = 30;
/// `main` writes above this line of `app.js`, and the branch below it, so that a rebase has no conflict.
const FIRST_FREE_LINE: usize = 20;

type Place = (String, usize);

struct Flagged {
    line: String,
    /// As a review last listed it.
    listing: Value,
    /// Every place that a review has seen it at.
    places: Vec<Place>,
}

struct Game {
    branch: Branch,
    rng: Rng,
    /// The two files that the branch works on.
    files: BTreeMap<String, Vec<String>>,
    unresolved: Vec<Flagged>,
    /// For each reviewed commit: whether its last review had no blocker, and covers the whole branch.
    reviews: HashMap<String, (bool, bool)>,
    commits: Vec<String>,
    log: Vec<String>,
}

impl Game {
    fn new(seed: u64) -> Self {
        let branch = Branch::new();
        let lines = String::from_iter((1..=30).map(|number| format!("other_{number}();\n")));
        let commits = vec![branch.repo.commit(&[("lib.js", &lines)])];
        let files = BTreeMap::from(["app.js", "lib.js"].map(|path| (path.to_owned(), Vec::new())));
        let (unresolved, reviews, log) = Default::default();
        let mut game =
            Self { branch, rng: Rng::with_seed(seed), files, unresolved, reviews, commits, log };
        game.read_files();
        game
    }

    fn read_files(&mut self) {
        for (path, lines) in &mut self.files {
            *lines = self.branch.repo.read(path).lines().map(str::to_owned).collect();
        }
    }

    fn place_of(&self, line: &str) -> Option<Place> {
        let in_file = |(path, lines): (&String, &Vec<String>)| {
            Some((path.clone(), lines.iter().position(|it| it.trim() == line)? + 1))
        };
        self.files.iter().find_map(in_file)
    }

    fn open(&self) -> Vec<Place> {
        let mut open =
            Vec::from_iter(self.unresolved.iter().filter_map(|it| self.place_of(&it.line)));
        open.sort();
        open
    }

    fn any_place(&mut self) -> Place {
        let (path, lines) = self.rng.choice(&self.files).unwrap();
        (path.clone(), self.rng.usize(FIRST_FREE_LINE..=lines.len()))
    }

    /// Mostly that of an open blocker.
    fn likely_place(&mut self) -> Place {
        let flagged = self.rng.choice(self.open());
        match flagged {
            Some(place) if self.rng.u8(..4) > 0 => place,
            _ => self.any_place(),
        }
    }

    fn edit(&mut self) -> &'static str {
        let fresh = format!("fresh_{}();", self.log.len());
        let ((path, line), (other_path, other_line)) = (self.likely_place(), self.any_place());
        let lines = self.files.get_mut(&path).unwrap();
        match self.rng.u8(..7) {
            0 | 1 => {
                lines[line - 1] = fresh;
                "rewrite"
            }
            2 => {
                lines.insert(FIRST_FREE_LINE - 1, fresh);
                "shift"
            }
            3 => {
                lines[line - 1].insert_str(0, "  ");
                "indent"
            }
            4 => {
                let moved = std::mem::replace(&mut lines[line - 1], fresh);
                self.files.get_mut(&other_path).unwrap().insert(other_line - 1, moved);
                "move"
            }
            5 => {
                let lines = self.files.remove(&path).unwrap();
                std::fs::remove_file(self.branch.repo.path().join(&path)).unwrap();
                self.files.insert(format!("file_{}.js", self.log.len()), lines);
                "rename"
            }
            _ => "nothing",
        }
    }

    fn commit(&mut self) -> String {
        let edit = self.edit();
        for (path, lines) in &self.files {
            self.branch.repo.write(path, lines.join("\n") + "\n");
        }
        let before = self.branch.head();
        self.branch.repo.commit(&[("step.txt", &self.log.len().to_string())]);
        let is_amended = self.rng.u8(..5) == 0;
        if is_amended {
            self.branch.repo.git(&["reset", "--quiet", "--soft", &format!("{before}~")]);
            self.branch.repo.commit(&[]);
        }
        self.commits.push(self.branch.head());
        format!("{edit}{}", if is_amended { ", amended" } else { "" })
    }

    fn rebase(&mut self) -> String {
        self.branch.rebase();
        self.read_files();
        self.commits.push(self.branch.head());
        "rebase".to_owned()
    }

    /// An entry of `resolved` for the blocker at `index`: its place, if that can mean no other, or its id.
    fn resolution(&mut self, index: usize, place: &Place) -> Value {
        let others = self.unresolved.iter().enumerate().filter(|(other, _)| *other != index);
        if !others.flat_map(|(_, it)| &it.places).any(|it| it == place) && self.rng.bool() {
            return json!({"path": place.0, "line": place.1, "reason": "It is guarded."});
        }
        let at = format!("`{}:{}`", place.0, place.1);
        let report = self.branch.gate().json();
        let mut faults = report["diagnostics"].as_array().unwrap().iter();
        let fault = faults.find(|it| it["message"].as_str().unwrap().contains(&at)).unwrap();
        let id = fault["help"].as_str().unwrap().split('"').nth(3).unwrap();
        json!({"id": id, "reason": "It is guarded."})
    }

    fn review(&mut self) -> String {
        for index in 0..self.unresolved.len() {
            let place = self.place_of(&self.unresolved[index].line);
            self.unresolved[index].places.extend(place);
        }
        let (mut found, mut carried, mut resolved, mut closed) = (vec![], vec![], vec![], vec![]);
        for index in 0..self.unresolved.len() {
            let Some(place) = self.place_of(&self.unresolved[index].line) else { continue };
            match self.rng.u8(..8) {
                0..3 => {
                    resolved.push(self.resolution(index, &place));
                    closed.push(index);
                }
                3 => carried.push(self.unresolved[index].listing.clone()),
                _ => {}
            }
        }
        closed.into_iter().rev().for_each(|index| drop(self.unresolved.remove(index)));
        let place = self.any_place();
        if self.rng.u8(..3) == 0 && !self.open().contains(&place) {
            let words = format!("Fault {}.", self.log.len());
            let listing = with(blocker(place.1 as u64, &words), json!({"path": place.0}));
            let line = self.files[&place.0][place.1 - 1].trim().to_owned();
            self.unresolved.push(Flagged { line, listing: listing.clone(), places: vec![place] });
            found.push(listing);
        }

        let head = self.branch.head();
        let since = self.commits.iter().rfind(|it| **it != head).filter(|_| self.rng.u8(..3) > 0);
        let scope =
            self.branch.scope(&since.map(|it| format!("--last-reviewed {it}")).unwrap_or_default());
        let is_narrow = scope["is_followup_narrow"] == true;
        let is_whole =
            !is_narrow || since.and_then(|it| self.reviews.get(it)).is_some_and(|it| it.1);
        self.reviews.insert(head, (found.is_empty() && carried.is_empty(), is_whole));
        let keys = json!({"findings": found, "carry_forward": carried, "resolved": resolved});
        let _ = self.branch.record("", &envelope(keys.clone())).succeeded();
        format!("review, narrow: {is_narrow}, {keys}")
    }
}

#[test]
fn the_gate_passes_no_open_blocker_and_refuses_no_sound_chain() {
    let mut seen = BTreeMap::<_, usize>::new();
    for seed in 0..SEEDS {
        let mut game = Game::new(seed);
        for _ in 0..STEPS {
            let step = match game.rng.u8(..10) {
                0 => game.rebase(),
                1..5 => game.commit(),
                _ => game.review(),
            };
            game.log.push(step);

            let (gate, review) = (game.branch.gate(), game.reviews.get(&game.branch.head()));
            let should_pass = game.open().is_empty() && review == Some(&(true, true));
            let context = format!("seed {seed}: {:#?}\n{}", game.log, gate.text());
            assert_eq!(gate.status, i32::from(!should_pass), "{context}");
            if let Some(open) = gate.json()["result"]["open_blockers"].as_array() {
                let place =
                    |it: &Value| serde_json::from_value(json!([it["path"], it["line"]])).unwrap();
                assert_eq!(
                    Vec::<Place>::from_iter(open.iter().map(place)),
                    game.open(),
                    "{context}"
                );
            }
            let is_only_memory = review == Some(&(true, true)) && !should_pass;
            let has_closed_by_code = should_pass && !game.unresolved.is_empty();
            *seen.entry((is_only_memory, has_closed_by_code)).or_default() += 1;
        }
    }
    assert!(seen[&(true, false)] >= 5 && seen[&(false, true)] >= 5, "too tame: {seen:?}");
}
