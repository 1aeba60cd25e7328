use super::*;

fn shown(text: &str) -> String {
    let describe = |block: &Block<'_>| match block {
        Block::Heading(heading) => format!("h{} {}", heading.level, heading.title),
        Block::Item(item) => {
            format!("item{} {:?} {}", item.depth, item.checkbox, item.whole_text())
        }
        Block::Table(table) => {
            let rows: Vec<_> = table.rows.iter().map(|row| &row.cells).collect();
            format!("table {:?} {rows:?}", table.header.cells)
        }
        Block::Fenced(_) => "fenced".to_owned(),
        Block::Prose(line) => format!("prose {}", line.text),
    };
    outline(text)
        .iter()
        .map(|block| format!("{} {}\n", block.line().number, describe(block)))
        .collect()
}

const SAMPLE: &str = "\
# C# 제목 ##
#hashtag
- [x] one
  wrapped
\t1) [ ] two
 * [link](x)
~~~
## hidden
~~~
<!--
- [ ] a template's example
-->
| a | b |
|:--|--:|
| 1 \\| 2 | |
x | y
* * *
<!-- never closed
## End";

#[test]
fn reads_each_kind_of_block_with_either_line_end() {
    insta::assert_snapshot!(shown(SAMPLE), @r#"
    1 h1 C# 제목
    2 prose #hashtag
    3 item0 Some(true) one wrapped
    5 item1 Some(false) two
    6 item0 None [link](x)
    7 fenced
    8 fenced
    9 fenced
    13 table ["a", "b"] [["1 | 2", ""], ["x", "y"]]
    17 prose * * *
    18 prose <!-- never closed
    19 h2 End
    "#);
    assert_eq!(shown(&SAMPLE.replace('\n', "\r\n")), shown(SAMPLE));
}

#[test]
fn a_section_holds_its_subsections() {
    let blocks = outline("## a\nx\n### b\ny\n## c\n");
    let found: Vec<_> = sections(&blocks).map(|it| (it.heading.title, it.body.len())).collect();
    assert_eq!(found, [("a", 3), ("b", 1), ("c", 0)]);
}

#[test]
fn commonmark_decides_what_is_code_and_what_is_underlined() {
    let cases = [
        (
            "Title\n=====\nNotes\n---\nA sentence.\n---",
            "1 h1 Title\n3 h2 Notes\n5 prose A sentence.\n6 prose ---\n",
        ),
        ("    f(a)\n      ~~~^^^\n- a", "1 prose     f(a)\n2 prose       ~~~^^^\n3 item0 None a\n"),
        ("- a\n  ```\n- b", "1 item0 None a\n2 fenced\n3 item0 None b\n"),
        ("<!-- a --> <!--\nb --> kept\n<!-- c -->", "2 prose kept\n"),
        (
            "1. a\n  - [-] b\n- [ ]* c",
            "1 item0 None a\n2 item1 Some(false) b\n3 item0 Some(false) c\n",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(shown(text), expected, "{text}");
    }
}

#[test]
fn only_a_fence_ends_a_fence_of_a_form() {
    let blocks = form_outline("- a\n  ```\n- b\n  ```\n- c");
    assert_eq!(
        Vec::from_iter(blocks.iter().map(|it| it.line().is_fenced)),
        [false, true, true, true, false]
    );
}

#[test]
fn any_marks_in_any_order_are_read() {
    let pieces: Vec<_> = "\n|\n|\n|\r|\t| |    |\u{c}|\0|é|a|- |1. |> |#|```|~~~|---|===|[a]: b|[ ] |<!--|-->|<li>|<h2>|\
        <details>|</summary>|</details>|Tasks|:|**|\\|¦|¦-"
        .split('|')
        .collect();
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text: String =
            (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text = text.replace('¦', "|");
        let prose = Prose::new(&text, Genre::Issue);
        let lines: Vec<_> =
            unread(&prose.labelled, [], true).iter().map(|it| it.passage.line).collect();
        let last = form_outline(&text).last().map(|block| block.last_line().number as usize);
        assert!(lines.is_sorted() && last <= Some(text.split('\n').count()), "{text:?}");
    }
}
