use serde_json::json;

use super::*;
use crate::MemoryHost;
use crate::issue::grades::every_combination;

/// An issue with `title`, whose Execution block has `stamps`, written `key=value; key=value`.
fn issue(title: &str, stamps: &str) -> Input {
    let fields = stamps.split("; ").filter_map(|stamp| stamp.split_once('='));
    let block: String = fields.map(|(key, value)| format!("- **{key}:** {value}\r\n")).collect();
    Input::bytes(json!({"title": title, "body": format!("## Execution\r\n{block}")}).to_string())
}

fn routed(title: &str, stamps: &str, request: IssueRouteRequest) -> IssueRouting {
    let report = route(
        &IssueRouteRequest { issue: Some(issue(title, stamps)), ..request },
        &MemoryHost::default(),
    )
    .unwrap();
    report.result.unwrap_or_else(|| panic!("{:?}", report.diagnostics))
}

fn shown(stage: &Stage) -> String {
    format!("{} {}", stage.stamp(), stage.effort)
}

fn check(stage: fn(&IssueRouting) -> &Stage, cases: &[(&str, &str, &str)]) {
    for (title, stamps, expected) in cases {
        let routing = routed(title, stamps, IssueRouteRequest::default());
        assert_eq!(shown(stage(&routing)), *expected, "{title} {stamps}");
    }
}

#[test]
fn every_combination_gets_its_bands_row() {
    for grades in every_combination() {
        let [a, b, c, d, e] = std::array::from_fn(|index| grades.get(GradeAxis::VALUES[index]));
        let request = IssueScoreRequest::new(a, b, c, d, e);
        let IssueScore { score, routing, .. } =
            score(&request, &MemoryHost::default()).unwrap().result.unwrap();
        let review = routing.review.unwrap();
        let expected = match score {
            0..25 => {
                ["Opus 5.5 medium", "Sonnet 5.5 high", "Sonnet 5.5 high", "@claude sonnet review"]
            }
            _ => ["Opus 5.5 high", "Opus 5.5 high", "Opus 5.5 high", "@claude review"],
        };
        let found = [
            shown(&routing.validate),
            shown(&routing.build),
            shown(&review),
            routing.review_trigger,
        ];
        assert_eq!(found, expected);
        assert_eq!(
            (routing.plan_first, routing.plan.effort == StageEffort::Xhigh),
            (score >= 75, score >= 85)
        );
    }
}

#[test]
fn a_claude_build_runs_at_high_and_any_other_as_stamped() {
    check(
        |routing| &routing.build,
        &[
            ("[C0]", "", "Sonnet 5.5 high"),
            ("no score", "", "Opus 5.5 high"),
            ("[C10]", "Build model=Fable 5.1; Effort=low", "Fable 5.1 high"),
            ("[C10]", "Build model=`Opus 5` — by choice; Effort=xhigh", "Opus 5 high"),
            ("[C60]", "Build model=sonnet; Effort=medium", "Sonnet 5.5 high"),
            ("[C60]", "Build model=Haiku 4.5; Effort=max", "Haiku 4.5 high"),
            (
                "[C60]",
                "Build model=Sol (Codex CLI, sol-1); Effort=max",
                "Sol (Codex CLI, sol-1) max",
            ),
            ("[C60]", "Build model=Sol (Codex CLI)", "Sol (Codex CLI) high"),
            ("[C60]", "Effort=low; Build model=Grok (Cursor CLI)", "Grok (Cursor CLI) low"),
            ("[C60]", "Build model=Grok (Cursor CLI); Effort=max", "Grok (Cursor CLI) xhigh"),
        ],
    );
}

#[test]
fn a_validation_is_clamped_by_its_model() {
    check(
        |routing| &routing.validate,
        &[
            ("no score", "", "Opus 5.5 high"),
            ("[C10]", "Validate model=Opus 5.5", "Opus 5.5 medium"),
            ("[C10]", "Validate effort=low", "Opus 5.5 high"),
            ("[C60]", "Validate effort=medium", "Opus 5.5 medium"),
            ("[C60]", "Validate effort=xhigh", "Opus 5.5 xhigh"),
            ("[C60]", "Validate effort=max", "Opus 5.5 xhigh"),
            ("[C10]", "Validate model=Fable 5.1", "Fable 5.1 medium"),
            ("[C60]", "Validate model=Fable 5.1; Validate effort=low", "Fable 5.1 low"),
            (
                "[C60]",
                "Validate model=Sol (Codex CLI, s); Validate effort=low",
                "Sol (Codex CLI, s) low",
            ),
            ("[C60]", "Validate model=Sol (Codex CLI); Validate effort=max", "Sol (Codex CLI) max"),
        ],
    );
}

#[test]
fn a_plan_goes_by_the_score_unless_it_is_stamped() {
    check(
        |routing| &routing.plan,
        &[
            ("[C84]", "", "Opus 5.5 high"),
            ("[C85]", "", "Opus 5.5 xhigh"),
            ("no score", "", "Opus 5.5 xhigh"),
            ("[C90]", "Plan effort=medium", "Opus 5.5 medium"),
            ("[C90]", "Plan effort=low", "Opus 5.5 high"),
            ("[C90]", "Plan model=Fable 5.1", "Fable 5.1 high"),
            ("[C80]", "Plan model=Fable 6; Plan effort=xhigh", "Fable 6 high"),
            (
                "[C80]",
                "plan first=No (simple); Plan model=Fable 5.1; Plan effort=xhigh",
                "Opus 5.5 high",
            ),
        ],
    );
}

#[test]
fn only_a_higher_rescore_reroutes_and_not_under_keep_stamps() {
    let stamps = "Build model=Sonnet 5.5; fableplan first=No";
    let cases = [
        ("[C10]", stamps, 85, false, (true, "xhigh", "Opus 5.5", "@claude review")),
        ("[C10]", stamps, 85, true, (false, "high", "Sonnet 5.5", "@claude sonnet review")),
        ("[C90]", "", 10, false, (true, "xhigh", "Opus 5.5", "@claude review")),
        ("no score", "", 10, false, (false, "xhigh", "Opus 5.5", "@claude review")),
        (
            "[C10]",
            "plan first=Yes — asked for",
            10,
            false,
            (true, "high", "Sonnet 5.5", "@claude sonnet review"),
        ),
    ];
    for (title, stamps, score, keep_stamps, expected) in cases {
        let found = routed(
            title,
            stamps,
            IssueRouteRequest { score: Some(score), keep_stamps, ..IssueRouteRequest::default() },
        );
        let found = (
            found.plan_first,
            found.plan.effort.as_str(),
            &*found.build.model,
            &*found.review_trigger,
        );
        assert_eq!(found, expected, "{title} {score}");
    }
}

#[test]
fn a_stamped_trigger_overrides_the_band_in_the_bots_words() {
    let cases = [
        ("[C10]", "standard `@claude` trigger", "@claude sonnet review", "@codex luna review"),
        ("[C10]", "`@claude review`", "@claude sonnet review", "@codex luna review"),
        (
            "[C10]",
            "@claude review effort:xhigh",
            "@claude review effort:xhigh",
            "@codex review effort:xhigh",
        ),
        ("[C10]", "use `@claude fable review`.", "@claude fable review", "@codex review"),
        ("[C10]", "@claude opus review", "@claude opus review", "@codex review"),
        (
            "[C60]",
            "@claude haiku review effort:low",
            "@claude sonnet review effort:low",
            "@codex luna review effort:low",
        ),
        ("[C60]", "@codex luna review", "@codex luna review", "@codex luna review"),
        ("no score", "none", "@claude review", "@codex review"),
    ];
    for (title, stamp, own, on_codex) in cases {
        let trigger = |bot| {
            routed(
                title,
                &format!("PR review={stamp}"),
                IssueRouteRequest { bot, ..IssueRouteRequest::default() },
            )
            .review_trigger
        };
        assert_eq!([trigger(None), trigger(Some(ReviewBot::Codex))], [own, on_codex]);
    }
    let heavy =
        routed("[C10]", "PR review=@claude fable review effort:low", IssueRouteRequest::default());
    assert_eq!(shown(&heavy.review.unwrap()), "Fable 5.1 low");
}

#[test]
fn a_rereview_keys_to_cycle_one() {
    let cases: &[(&str, &str, &[&str], &str)] = &[
        ("[C60]", "", &["@claude fable review effort:low", "@claude review"], "@claude review"),
        ("[C10]", "", &["@claude opus review"], "@claude review"),
        ("[C10]", "", &["@claude review effort:xhigh"], "@claude review effort:xhigh"),
        ("[C10]", "", &["@claude sonnet review", "@claude review"], "@claude sonnet review"),
        (
            "[C60]",
            "",
            &["@claude sonnet review", "@claude review effort:low"],
            "@claude review effort:low",
        ),
        ("[C60]", "", &["@codex review effort:max"], "@codex review effort:max"),
        ("[C60]", "", &["@codex luna review"], "@codex review"),
        ("[C10]", "", &["please @claude review", "@claude review this"], "@claude sonnet review"),
        ("[C60]", "PR review=@claude haiku review", &[], "@claude sonnet review"),
        ("[C10]", "PR review=@claude fable review", &[], "@claude review"),
    ];
    for (title, stamps, posted, expected) in cases {
        let comments: Vec<_> = posted.iter().map(|body| json!({"body": body})).collect();
        let comments = Input::bytes(json!({"comments": comments}).to_string());
        let found = routed(
            title,
            stamps,
            IssueRouteRequest { comments: Some(comments), ..IssueRouteRequest::default() },
        );
        let cheap = if expected.starts_with("@codex") {
            "@codex luna review"
        } else {
            "@claude sonnet review"
        };
        assert_eq!(
            [found.blocking_rereview_trigger, found.rereview_trigger],
            [*expected, cheap],
            "{posted:?}"
        );
    }
}

#[test]
fn each_stamp_that_cannot_run_is_reported() {
    let stamps = "Validate model=Grok (Cursor CLI); Plan model=Sonnet 5.5; Build model=Other 1; Effort=huge; plan first=maybe";
    let report = route(
        &IssueRouteRequest { issue: Some(issue("[C80]", stamps)), ..IssueRouteRequest::default() },
        &MemoryHost::default(),
    )
    .unwrap();
    let codes: Vec<_> = report.diagnostics.iter().map(|fault| fault.code.as_str()).collect();
    assert_eq!(codes, ["invalid-stamp"; 5]);
}

#[test]
fn a_callers_table_replaces_every_name() {
    let table =
        include_str!("default.json").replace("Sonnet 5.5", "Verse 7").replace("Opus 5.5", "Epic 2");
    let routing = Input::bytes(table.replace("luna", "terra"));
    let request = IssueRouteRequest { routing: Some(routing), ..IssueRouteRequest::default() };

    let found = routed("[C10]", "Validate effort=low", request.clone());
    assert_eq!([shown(&found.validate), shown(&found.build)], ["Epic 2 high", "Verse 7 high"]);
    assert_eq!(found.review_trigger, "@claude verse review");
    assert_eq!(
        routed("[C10]", "", IssueRouteRequest { bot: Some(ReviewBot::Codex), ..request })
            .review_trigger,
        "@codex terra review"
    );

    let broken = Input::bytes(table.replace("Epic 2, xhigh", "Opus 5.5, xhigh"));
    let report = route(
        &IssueRouteRequest { routing: Some(broken), ..IssueRouteRequest::default() },
        &MemoryHost::default(),
    )
    .unwrap();
    assert_eq!(report.diagnostics[0].pointer.as_deref(), Some("/deep_plan"));
}
