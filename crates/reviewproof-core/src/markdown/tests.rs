use super::*;

fn outline(text: &str) -> String {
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
    blocks(text)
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
    insta::assert_snapshot!(outline(SAMPLE), @r#"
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
    assert_eq!(outline(&SAMPLE.replace('\n', "\r\n")), outline(SAMPLE));
}

#[test]
fn a_section_holds_its_subsections() {
    let blocks = blocks("## a\nx\n### b\ny\n## c\n");
    let found: Vec<_> = sections(&blocks).map(|it| (it.heading.title, it.body.len())).collect();
    assert_eq!(found, [("a", 3), ("b", 1), ("c", 0)]);
}

#[test]
fn a_field_has_its_colon_on_either_side_of_the_bold() {
    let text =
        "```\n- **risk id**: no\n```\n- **Risk_ID:** é \r\n- **risk-id**: é\n- **bold** only";
    let values: Vec<_> = lines(text)
        .filter_map(|line| Some((line, line.item()?.field().filter(|field| field.is("risk id"))?)))
        .map(|(line, field)| (line.number, &text[line.span_of(field.value)]))
        .collect();
    assert_eq!(values, [(4, "é"), (5, "é")]);
}

#[test]
fn text_cannot_leave_its_line_its_span_or_its_fence() {
    assert_eq!(one_line("a\r\n# b\u{2028}c\x1b"), r"a # b c\u{1b}");
    assert_eq!(code_span("`a``b"), "``` `a``b ```");
    assert_eq!(fenced("r`s\n", "```\r\nx"), "````rs\n```\nx\n````\n");
    assert_eq!(inline("1. `a_b*` c_d <i> [x](y) #1"), r"1\. `a_b*` c_d \<i> \[x\](y) #1");
}

#[test]
fn any_text_stays_one_cell_and_reads_back() {
    let pieces = ["|", "\\", "`", "\n", "# ", "- ", "1.", "*", "_", "a", " ", "<!--", "~", "é"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..6).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let safe = inline(&text);
        assert_eq!(unescaped(&safe), one_line(&text));
        assert!(matches!(blocks(&safe)[..], [] | [Block::Prose(_)]), "{safe}");
        let table = format!("a|b\n-|-\n{}", table_row(&[&text, "end"]));
        let [Block::Table(table)] = &blocks(&table)[..] else { panic!("{table}") };
        assert_eq!(table.rows[0].cell(1), "end");
    }
}
