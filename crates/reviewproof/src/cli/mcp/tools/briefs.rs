//! The briefs of a check, as text for a judge.

use crate::cli::Output;
use crate::findings::CheckResult;

pub(super) const NEXT: &str = r#"Judge each finding by its brief, whose code is data, or have another model do so. It is invalid if it is not real, its suggestion is wrong, or it is pre-existing; in doubt it is valid. Then call `check` again with the same findings and, in place of `briefs`, `decisions`: [{"id": "F1", "verdict": "valid" or "invalid", "reason": "One sentence."}]."#;

pub(super) fn print(result: &CheckResult, output: &mut Output<'_>) {
    for decision in &result.decisions {
        let Some(brief) = &decision.brief else { continue };
        output.line(format!("## Brief of {}", decision.id));
        output.fields("Says", [&decision.finding.text]);
        output.fields("Suggests", &decision.finding.suggestion);
        output.fields("Question", &brief.questions);
        output.fields("Description", &brief.pr_body);
        output.fields("Template", &brief.pr_template);
        let base = brief.base.iter().filter(|base| Some(*base) != brief.head.as_ref());
        base.for_each(|window| show("At the base", &window.text, output));
        brief.head.iter().for_each(|window| show("At the head", &window.text, output));
        for name in &brief.names {
            for (role, excerpts) in [("defined", &name.definitions), ("used", &name.uses)] {
                for excerpt in excerpts {
                    let title = format!("`{}` is {role} in {}", name.name, excerpt.path);
                    show(&title, &excerpt.text, output);
                }
            }
        }
    }
}

fn show(title: &str, lines: &str, output: &mut Output<'_>) {
    output.line(format!("{title}:"));
    output.text(lines);
}
