use super::*;
use crate::prose::{Block, outline};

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
        assert!(matches!(outline(&safe)[..], [] | [Block::Prose(_)]), "{safe}");
        let table = format!("a|b\n-|-\n{}", table_row(&[&text, "end"]));
        let [Block::Table(table)] = &outline(&table)[..] else { panic!("{table}") };
        assert_eq!(table.rows[0].cell(1), "end");
    }
}
