//! What `check` decides on the pull requests and comments of AACR-Bench, and on real edits as suggestions.

mod damage;
mod dataset;
mod edits;
mod rewrite;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use reviewproof::findings::Decision;
use serde_json::{Value, json};

use dataset::PullRequest;

/// Of each pull request, this many added lines are quoted.
const QUOTED_LINES: usize = 40;
const SHIFTS: [i64; 4] = [-3, -1, 1, 4];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder `dataset` of github.com/alibaba/aacr-bench.
    dataset: PathBuf,
    /// Clones of its repositories. A pull request is measured if one of them has both of its commits.
    /// The edits come from the histories of all of them, which may be of any repository.
    #[arg(required = true)]
    clones: Vec<PathBuf>,
    /// Also print each finding that goes against its row's target.
    #[arg(long)]
    misses: bool,
    /// Picks the edits, and their damage.
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// A finding, and whether its decision counts for the row.
type Trial = (Value, Box<dyn Fn(&Decision) -> bool>);

struct Row {
    case: &'static str,
    target: &'static str,
    /// Whether the target is that many count.
    is_wanted: bool,
    trials: fn(&PullRequest) -> Result<Vec<Trial>>,
}

const ROWS: [Row; 4] = [
    Row {
        case: "Comments with right lines that are moved off them, or dropped",
        target: "under 1%",
        is_wanted: false,
        trials: comments,
    },
    Row {
        case: "Suggestions that can be applied to other lines, after their lines were shifted",
        target: "0",
        is_wanted: false,
        trials: shifted_suggestions,
    },
    Row {
        case: "Real lines, quoted with only their looks changed, that are kept",
        target: "99%",
        is_wanted: true,
        trials: |pull| quotations(pull, rewrite::looks, Decision::is_valid),
    },
    Row {
        case: "Real lines, quoted with another name or operator, that are dropped",
        target: "98%",
        is_wanted: true,
        trials: |pull| quotations(pull, rewrite::substance, |decision| !decision.is_valid()),
    },
];

pub(crate) fn print(options: &Options) -> Result<()> {
    let pulls = dataset::read(&options.dataset, &options.clones)?;
    let comments: usize = pulls.iter().map(|pull| pull.comments.len()).sum();
    println!("{} pull requests, with {comments} comments\n", pulls.len());
    println!("| Case | Count | Share | Target |\n|---|--:|--:|--:|");
    for Row { case, target, is_wanted, trials } in ROWS {
        let (mut counted, mut all) = (0_u32, 0_u32);
        for pull in &pulls {
            let (findings, counts): (Vec<_>, Vec<_>) = trials(pull)?.into_iter().unzip();
            for (decision, counts) in pull.check(findings)?.iter().zip(counts) {
                (counted, all) = (counted + u32::from(counts(decision)), all + 1);
                if options.misses && counts(decision) != is_wanted {
                    eprintln!("{}", json!(decision));
                }
            }
        }
        let share = 100.0 * f64::from(counted) / f64::from(all);
        println!("| {case} | {counted} of {all} | {share:.1}% | {target} |");
    }
    edits::print(&options.clones, options.seed, options.misses)
}

fn anchored(decision: &Decision) -> Option<RangeInclusive<u64>> {
    let anchor = decision.anchor.as_ref().filter(|_| decision.is_valid())?;
    Some(anchor.start_line.unwrap_or(anchor.line).get()..=anchor.line.get())
}

/// Each comment as it was written, with no quotation.
fn comments(pull: &PullRequest) -> Result<Vec<Trial>> {
    let trials = pull.postable_comments().map(|comment| -> Trial {
        let (first, last) = (comment.from_line, comment.to_line);
        let finding =
            json!({"path": comment.path, "start_line": first, "line": last, "body": comment.note});
        let is_off = move |it: &Decision| {
            anchored(it).is_none_or(|lines| *lines.end() < first || last < *lines.start())
        };
        (finding, Box::new(is_off))
    });
    Ok(trials.collect())
}

/// Each comment with a suggestion for its lines and wrong numbers, with and without a quotation.
fn shifted_suggestions(pull: &PullRequest) -> Result<Vec<Trial>> {
    let mut trials = Vec::<Trial>::new();
    for comment in pull.postable_comments() {
        let (first, last) = (comment.from_line, comment.to_line);
        let text = pull.text(&comment.path)?;
        let lines = text.lines().zip(1..).filter(|(_, number)| (first..=last).contains(number));
        let quote = Vec::from_iter(lines.map(|(line, _)| line)).join("\n");
        let body = format!("{}\n\n````suggestion\n{quote} changed\n````", comment.note);
        for (shift, quote) in SHIFTS.into_iter().flat_map(|it| [(it, None), (it, Some(&quote))]) {
            let [start, line] = [first, last].map(|line| line.saturating_add_signed(shift));
            if start == 0 {
                continue;
            }
            let finding = json!({
                "path": comment.path, "start_line": start, "line": line, "quote": quote, "body": body,
            });
            let lands_elsewhere = move |it: &Decision| {
                it.comment.as_ref().is_some_and(|comment| comment.contains("```suggestion"))
                    && anchored(it) != Some(first..=last)
            };
            trials.push((finding, Box::new(lands_elsewhere)));
        }
    }
    Ok(trials)
}

/// Added lines, in each of the forms that `rewrite` gives and the file does not have.
fn quotations(
    pull: &PullRequest,
    rewrite: fn(&str, u64) -> Vec<String>,
    counts: fn(&Decision) -> bool,
) -> Result<Vec<Trial>> {
    let mut lines = pull.added_lines()?;
    lines.retain(|line| rewrite::has_name(&line.text));
    let mut trials = Vec::<Trial>::new();
    for line in fastrand::Rng::with_seed(0).choose_multiple(lines, QUOTED_LINES) {
        let file = pull.text(&line.path)?;
        for quote in rewrite(&line.text, line.number).iter().filter(|it| !file.contains(it.trim()))
        {
            let finding = json!({"path": line.path, "line": line.number, "quote": quote});
            trials.push((finding, Box::new(counts)));
        }
    }
    Ok(trials)
}
