//! The declarations of the C header. The C tests hold the library's symbols to the same header.

use super::Surface;

pub(super) fn surface(header: &str) -> Surface {
    let mut surface = Surface::default();
    let mut declaration = Vec::new();
    for line in header.lines().map(str::trim) {
        if line.starts_with("#define") {
            surface.offer(line);
        }
        let is_code = !line.starts_with(['#', '/', '*']) && !line.contains(r#"extern "C""#);
        if !is_code || line.is_empty() {
            continue;
        }
        declaration.push(line);
        // An enum's values stand alone, so that it can gain more.
        if line.ends_with([';', '{']) || line.contains(" = ") {
            surface.offer(std::mem::take(&mut declaration).join(" "));
        }
    }
    surface
}

#[test]
fn a_declaration_is_one_line_however_it_is_wrapped() {
    let header =
        "#define V 1\n/**\n * Says (why);\n */\nenum e {\n  A = 0,\n};\nint f(int a,\n  int b);\n";
    assert_eq!(
        surface(header).to_string(),
        "#define V 1\nA = 0,\nenum e {\nint f(int a, int b);\n};\n"
    );
}
