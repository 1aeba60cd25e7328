//! What a model may have meant by a quotation that is not in the file as written.

use crate::markdown;

const GAP: &str = "...";
const COMMENT_MARKS: [&str; 8] = ["//", "/*", "{/*", "#", "--", "<!--", ";", "%"];

/// The quotation without what a model adds in copying, in each way that changes it.
pub(super) fn other_readings(quote: &str) -> Vec<String> {
    let bare = without_wrapping(quote);
    let copies = [Some(bare.to_owned()), without_diff_marks(bare), without_line_numbers(bare)];
    let mut readings: Vec<_> = copies.into_iter().flatten().collect();
    readings.extend(readings.iter().map(|reading| with_plain_gaps(reading)).collect::<Vec<_>>());
    // Nothing but gaps would match any `...` in the file.
    let has_text = |reading: &str| reading.split(GAP).any(|piece| !piece.trim().is_empty());
    readings.retain(|reading| reading != quote && has_text(reading));
    readings
}

/// Without the fence or the backticks around it.
fn without_wrapping(quote: &str) -> &str {
    match markdown::fences(quote).next() {
        Some(fence) => &quote[fence.content],
        None if quote.trim().starts_with('`') => quote.trim().trim_matches('`'),
        None => quote,
    }
}

/// Copied from a listing, whose lines start with `12:`, `12 |` or `12` and a tab.
fn without_line_numbers(quote: &str) -> Option<String> {
    let lines = quote.lines().map(str::trim_start).filter(|line| !line.is_empty()).map(|line| {
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let text = rest.trim_start_matches(' ').strip_prefix([':', '|', '\t', '→'])?;
        (rest.len() < line.len()).then(|| format!("{text}\n"))
    });
    lines.collect()
}

/// Copied from the diff: as the head has it, or as the base if nothing is added.
fn without_diff_marks(quote: &str) -> Option<String> {
    const MARKS: [char; 3] = ['+', '-', ' '];
    const FILE_HEADERS: [&str; 4] = ["diff ", "index ", "--- ", "+++ "];

    let is_header = |line: &str| line.starts_with("@@");
    let is_file_header = |line: &&str| FILE_HEADERS.iter().any(|start| line.starts_with(start));
    let has_headers = quote.lines().find(|line| !is_file_header(line)).is_some_and(is_header);
    let lines = quote.lines().skip_while(|line| has_headers && is_file_header(line));
    // Trimming a quotation takes the mark off a first line of context.
    if !lines.clone().skip(1).all(|it| it.is_empty() || it.starts_with(MARKS) || is_header(it)) {
        return None;
    }
    let other_side = if lines.clone().any(|line| line.starts_with('+')) { '-' } else { '+' };
    let lines = lines.filter(|line| !line.starts_with(other_side));
    let texts =
        lines.map(|it| if is_header(it) { GAP } else { it.strip_prefix(MARKS).unwrap_or(it) });
    Some(texts.collect::<Vec<_>>().join("\n"))
}

/// With `...` for a gap that is written as `[...]`, or as a comment such as `// ... more checks`.
fn with_plain_gaps(quote: &str) -> String {
    let is_gap = |line: &str| {
        let comment = COMMENT_MARKS.iter().find_map(|mark| line.trim_start().strip_prefix(mark));
        comment.is_some_and(|comment| comment.trim_start().starts_with(GAP))
    };
    let quote = quote.replace('…', GAP).replace("[...]", GAP);
    quote
        .split('\n')
        .map(|line| if is_gap(line) { GAP } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}
