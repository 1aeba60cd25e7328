//! `schema` and `explain`. The Node tests hold the schemas to the readers.

use reviewproof::{Code, OperationInfo};
use reviewproof_testkit::Scratch;

use crate::reviewproof;

#[test]
fn every_operation_has_two_schemas_that_need_no_repository() {
    let folder = Scratch::folder();
    let listing = reviewproof(&folder, "schema").succeeded();
    let names: Vec<_> = listing.text().lines().filter_map(|line| line.split(' ').next()).collect();
    for operation in OperationInfo::all() {
        for side in ["request", "result"] {
            assert!(names.contains(&&*format!("{}-{side}", operation.name())), "{operation:?}");
        }
    }
    let schema = reviewproof(&folder, "schema diff-request").succeeded().json();
    assert_eq!(schema["required"], serde_json::json!(["range"]));
}

#[test]
fn a_code_is_explained_however_it_is_spelled() {
    let folder = Scratch::folder();
    for spelling in ["not-an-object", "NOT_AN_OBJECT"] {
        let ran = reviewproof(&folder, &format!("explain {spelling}")).succeeded();
        assert_eq!(ran.text(), "error[not-an-object]: The document is JSON, but not an object.\n");
    }
    assert_eq!(reviewproof(&folder, "explain").text().lines().count(), Code::all().count());
}

#[test]
fn a_misspelled_name_gets_a_suggestion() {
    for (args, meant) in [("schema findigns", "`findings`"), ("explain wrong-typ", "`wrong-type`")]
    {
        let ran = reviewproof(&Scratch::folder(), &format!("{args} --format json"));
        assert_eq!((ran.status, ran.codes()), (2, vec!["invalid-argument".into()]));
        assert!(ran.json()["diagnostics"][0]["help"].as_str().unwrap().contains(meant));
    }
}
