//! Signing an issue or a comment.

use super::line_end;
use crate::markdown::{self, inline};
use crate::prose::Footer;
use crate::{Error, Result};

/// Who validated an issue, for the footer of an edit or a comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    line: String,
}

impl Signature {
    /// The signature of `model` at `effort` in `harness`. All three are free text, and none is blank.
    pub(crate) fn new(model: &str, effort: &str, harness: &str) -> Result<Self> {
        let parts = [("model", model), ("effort", effort), ("harness", harness)];
        if let Some((name, _)) = parts.iter().find(|(_, text)| text.trim().is_empty()) {
            return Err(Error::argument(name, format!("`{name}` is blank"), "the footer names it"));
        }
        let [model, effort, harness] = parts.map(|(_, text)| inline(text));
        Ok(Self { line: format!("Validated with LLM: {model} | {effort} | Harness: {harness}") })
    }

    pub(in crate::issue) fn line(&self) -> &str {
        &self.line
    }

    /// `body` with this signature in its footer, once.
    pub(in crate::issue) fn sign(&self, body: &str) -> String {
        let (end, line) = (line_end(body), &self.line);
        match Footer::find(body) {
            Some(footer) if footer.has(line) => body.to_owned(),
            Some(footer) => format!("{}{end}{line}{}", &body[..footer.end], &body[footer.end..]),
            None => appended(body, &format!("---{end}{line}")),
        }
    }
}

/// `body`, a blank line, and `block`. A fence that was left open is closed, or it would swallow `block`.
pub(in crate::issue) fn appended(body: &str, block: &str) -> String {
    let end = line_end(body);
    let mut out = body.to_owned();
    if !(out.is_empty() || out.ends_with('\n')) {
        out += end;
    }
    let open = markdown::fences(&out).last().filter(|fence| fence.content.end == out.len());
    let opening =
        open.map(|fence| &out[fence.span]).filter(|fence| !fence.trim_start().starts_with('>'));
    if let Some(opening) =
        opening.map(|fence| fence.trim_start_matches(|c| !matches!(c, '`' | '~')))
    {
        let marks: String = opening.chars().take_while(|c| opening.starts_with(*c)).collect();
        out = out + &marks + end;
    }
    if out.lines().next_back().is_some_and(|last| !last.trim().is_empty()) {
        out += end;
    }
    out + block + if body.ends_with('\n') { end } else { "" }
}

#[cfg(test)]
mod tests {
    use super::Signature;

    #[test]
    fn a_signature_goes_under_the_final_rule_once() {
        let signature = Signature::new("M", "high", "H").unwrap();
        let cases = [
            ("", "---\n§"),
            ("a", "a\n\n---\n§"),
            ("a\r\n", "a\r\n\r\n---\r\n§\r\n"),
            ("a\n\n---\nprose", "a\n\n---\nprose\n\n---\n§"),
            ("a\n\n---\n", "a\n\n---\n§\n"),
            (
                "---\nCreated with LLM: x\n\nhttps://example.com",
                "---\nCreated with LLM: x\n§\n\nhttps://example.com",
            ),
            ("---\r\nLLM: x\r\nGenerated with: y", "---\r\nLLM: x\r\nGenerated with: y\r\n§"),
            ("---\nLLM: x\n## More", "---\nLLM: x\n## More\n\n---\n§"),
            ("````\n---\nLLM: x", "````\n---\nLLM: x\n````\n\n---\n§"),
        ];
        for (body, expected) in cases {
            let signed = signature.sign(body);
            assert_eq!(signed, expected.replace('§', "Validated with LLM: M | high | Harness: H"));
            assert_eq!(signature.sign(&signed), signed);
        }
    }
}
