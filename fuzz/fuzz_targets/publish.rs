//! A forge's replies to the publisher. Each line of the input is one: a status, a space and a body.

#![no_main]

use std::num::NonZeroU64;

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Input;
use reviewproof_core::findings::{CheckRequest, Forge};
use reviewproof_core::publish::{PublishNext, PublishNextRequest};
use reviewproof_fuzz::{shop, sound};
use serde_json::{Value, json};

const FINDINGS: &str = r#"[{"path": "src/cart.js", "quote": "item.count", "evidence": "It may be unset."},
    {"path": "src/tax.js", "line": 2, "evidence": "The rate is fixed."}]"#;
/// Each call replays all the replies before it.
const MOST_REPLIES: usize = 40;

fuzz_target!(|input: &str| {
    let host = shop().host();
    for forge in [Forge::Github, Forge::Gitlab, Forge::Gitea] {
        let mut check = CheckRequest::new(Input::bytes(FINDINGS));
        check.base = Some("main".into());
        let api = "https://forge.test/api";
        let mut request = PublishNextRequest::new(check, forge, api, "a/b", NonZeroU64::MIN);
        let (mut lines, mut replies) = (input.lines().take(MOST_REPLIES), Vec::<Value>::new());
        'run: while let Some(PublishNext::Requests(due)) = sound(&request, &host) {
            for sent in due {
                let Some(line) = lines.next() else { break 'run };
                let (status, body) = line.split_once(' ').unwrap_or((line, ""));
                let status = status.parse::<u16>().ok();
                let headers = json!({"location": body, "retry-after": body.parse::<u64>().unwrap_or(1).to_string()});
                replies.push(
                    json!({"step": sent.step, "status": status, "headers": headers, "body": body}),
                );
                if !matches!(status, Some(200..=299)) {
                    break;
                }
            }
            request.replies = Some(Input::bytes(json!(replies).to_string()));
        }
    }
});
