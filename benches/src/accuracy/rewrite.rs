//! What becomes of a line when a model quotes it.

const OPERATORS: [(&str, &str); 8] = [
    (" === ", " !== "),
    (" == ", " != "),
    (" != ", " == "),
    (" && ", " || "),
    (" || ", " && "),
    (" + ", " - "),
    (" > ", " >= "),
    (" < ", " <= "),
];

/// The same code, as reviewers really copy it.
pub(super) fn looks(line: &str, number: u64) -> Vec<String> {
    let code = line.trim();
    vec![
        code.replace('"', "'"),
        code.replace('\'', "\""),
        code.replacen('"', "“", 1).replacen('"', "”", 1).replace('\'', "’"),
        format!("{};", code.trim_end_matches(',')),
        format!("+{line}"),
        format!("{number}: {line}"),
        format!("+ {number} │ {line}"),
        format!("{code} // <-- here"),
        code.replace(", ", ",\n    ").replacen('(', "(\n    ", 1),
        code.replace(" = ", "=").replace(", ", ","),
        code.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        format!("```\n{line}\n```"),
    ]
}

/// Other code: with another name, and with another operator.
pub(super) fn substance(line: &str, _: u64) -> Vec<String> {
    let renamed = first_name(line).map(|name| line.replacen(name, &format!("{name}Next"), 1));
    let operator = OPERATORS.iter().find(|(old, _)| line.contains(old));
    renamed.into_iter().chain(operator.map(|(old, new)| line.replacen(old, new, 1))).collect()
}

pub(super) fn has_name(line: &str) -> bool {
    first_name(line).is_some()
}

fn first_name(line: &str) -> Option<&str> {
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.find(|word| word.len() > 3 && word.starts_with(char::is_alphabetic))
}
