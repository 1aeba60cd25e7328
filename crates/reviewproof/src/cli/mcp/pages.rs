//! Cuts a long result into pages that no client truncates.

use crate::limits::PAGE_TOKENS;

const THIRDS: usize = 3;

/// `text` in pieces of whole lines. Only a line that no page could hold is cut.
pub(super) fn split(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while let Some(full) = end_of_page(text) {
        let (page, rest) = text.split_at(text[..full].rfind('\n').map_or(full, |at| at + 1));
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}

/// Where the first page is full, if it is. Words take about a token for four letters, and we count
/// three. Any other byte can be a token of its own.
fn end_of_page(text: &str) -> Option<usize> {
    let mut thirds = 0;
    let is_past = |(_, c): &(usize, char)| {
        thirds += if c.is_ascii_lowercase() || *c == ' ' { 1 } else { THIRDS * c.len_utf8() };
        thirds > THIRDS * PAGE_TOKENS
    };
    text.char_indices().find(is_past).map(|(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_lose_nothing_and_end_with_a_line_where_they_can() {
        let text = format!("{}{}\nend", "12345678\n".repeat(1500), "é".repeat(5000));
        let pages = split(&text);

        assert_eq!(pages.concat(), text);
        assert_eq!(Vec::from_iter(pages.iter().map(|it| it.len())), [9000, 4500, 9000, 1004]);
        assert_eq!(split(""), [""]);
    }
}
