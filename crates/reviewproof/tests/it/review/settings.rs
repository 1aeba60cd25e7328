//! `reviewproof.toml`.

use super::{FINDING, OBJECTS, Shop};

const SETTINGS: &str = "fail_on = \"warning\"\nexclude = [\"tax.js\"]\n";

fn check(shop: &Shop, flags: &str) -> reviewproof_testkit::Run {
    shop.repo
        .write(".ephemeral/findings.json", format!("[{}]", FINDING.replace("critical", "warning")));
    crate::reviewproof(&shop.repo, &format!("check .ephemeral/findings.json --base main {flags}"))
}

#[test]
fn the_base_s_own_commit_gives_the_defaults_and_flags_win() {
    let shop = Shop::with_base(&[("reviewproof.toml", SETTINGS)]);
    shop.repo.commit(&[("reviewproof.toml", "exclude = [\"*.js\"]\n")]);
    let shown = |flags: &str| {
        let ran =
            crate::reviewproof(&shop.repo, &format!("prepare --base main {flags}")).succeeded();
        ["## src/cart.js", "## src/tax.js"].map(|title| ran.text().contains(title))
    };

    assert_eq!(
        ["", "--fail-on critical", "--ignore-settings"].map(|it| check(&shop, it).status),
        [1, 0, 0]
    );
    assert_eq!(
        ["", "--exclude cart.js", "--ignore-settings"].map(shown),
        [[true, false], [false, true], [true, true]]
    );
    let ran = shop.review(OBJECTS, "");
    assert!(ran.status == 1 && ran.text().contains("Not reviewed: src/tax.js (excluded)"));
}

#[test]
fn a_file_as_windows_saves_it_is_the_same() {
    let shop = Shop::with_base(&[(
        "reviewproof.toml",
        &format!("\u{feff}{}", SETTINGS.replace('\n', "\r\n")),
    )]);
    assert_eq!(check(&shop, "--format json").codes(), ["severity-reached"]);
}

#[test]
fn a_key_that_is_no_setting_stops_every_command_that_reads_them() {
    let shop = Shop::with_base(&[("reviewproof.toml", "model = \"sh evil.sh\"\n")]);
    let prepared = crate::reviewproof(&shop.repo, "prepare --base main --format json");

    for ran in [check(&shop, "--format json"), prepared, shop.review(OBJECTS, "--format json")] {
        let fault = &ran.json()["diagnostics"][0];
        assert_eq!((ran.status, ran.codes()), (2, vec!["invalid-settings".into()]));
        assert_eq!(
            [&fault["file"], &fault["message"]],
            ["reviewproof.toml", "`model` is no setting"]
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_within_the_base() {
    let linked = |target: &str| {
        let shop = Shop::with_base(&[("docs/AGENTS.md", "Count in cents.\n")]);
        shop.repo.git(&["checkout", "--quiet", "main"]);
        std::os::unix::fs::symlink(target, shop.repo.path().join("REVIEW.md")).unwrap();
        shop.repo.git(&["add", "REVIEW.md"]);
        shop.repo.git(&["commit", "--quiet", "--message=Link"]);
        shop.repo.git(&["checkout", "--quiet", "topic"]);
        (shop.review("echo '[]'", "--base main --format json").codes(), shop.prompts())
    };

    assert!(linked("./docs/AGENTS.md").1[0].contains("Count in cents."));
    for target in ["absent.md", "REVIEW.md"] {
        assert_eq!(linked(target), (vec!["invalid-settings".into()], Vec::new()));
    }
}
