use super::*;

struct OneFile(String);

impl Tree for OneFile {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok((path == "a.rs").then(|| self.0.clone().into()))
    }

    fn paths(&self) -> Result<Vec<String>> {
        Ok(vec!["a.rs".into()])
    }
}

fn outcome(file: &str, cited: &str, quote: Option<&str>) -> String {
    let citation = Citation { quote: quote.map(str::to_owned), ..Citation::from_text(cited) };
    let resolution = Resolver::new(&OneFile(file.to_owned())).resolve(&citation).unwrap();
    let code = resolution.diagnostic(&citation).map_or("ok", |fault| fault.code.as_str());
    resolution.lines().map_or(code.to_owned(), |lines| format!("{code} {lines}"))
}

#[test]
fn resolves_each_kind_of_citation() {
    let file = "fn f() {\r\n    load(id)\r\n        .catch(log);\r\n}\r\nx\x0c\u{2028}\ry\r\n}\r\n";
    let cases = [
        ("a.rs", None, "ok"),
        ("`./a.rs:L2-L3`", None, "ok 2-3"),
        ("b.rs:1", None, "cited-file-missing"),
        ("../a.rs", None, "cited-file-missing"),
        ("a.rs:7", None, "cited-line-missing"),
        ("a.rs:2", Some("load(id)"), "ok 2"),
        ("a.rs:1-4", Some("load(id)\n.catch(log);"), "ok 2-3"),
        ("a.rs:6", Some("load(...).catch(…)"), "quotation-moved 2-3"),
        ("a.rs:90", Some("}"), "quotation-moved 6"),
        ("a.rs:5", Some("}"), "quotation-ambiguous 4"),
        ("a.rs", Some("}"), "quotation-ambiguous 4"),
        ("a.rs:2", Some(".catch(...) load"), "quotation-absent"),
        ("a.rs:2", Some("..."), "quotation-absent"),
    ];
    for (cited, quote, expected) in cases {
        assert_eq!(outcome(file, cited, quote), expected, "{cited} {quote:?}");
    }
}

#[test]
fn a_quotation_with_very_many_matches_finds_the_cited_one() {
    assert_eq!(outcome(&"x\n".repeat(100_000), "a.rs:77777", Some("x")), "ok 77777");
    assert_eq!(outcome(&"x\n".repeat(100_000), "a.rs:5", Some("x ... y")), "quotation-absent");
}
