//! The lines of a patch above its first hunk.

use gix::bstr::{BStr, ByteVec};

use crate::changes::{Pair, Side};

/// `core.abbrev=40` also cuts the ids of a SHA-256 repository.
const ID_DIGITS: usize = 40;

pub(super) fn write(out: &mut Vec<u8>, pair: &Pair) {
    out.push_str("diff --git ");
    write_path(out, "a/", pair.old_path());
    out.push(b' ');
    write_path(out, "b/", pair.path());
    out.push(b'\n');

    let (old, new) = (pair.old(), pair.new_side());
    let mut mode_line =
        |label: &str, side: &Side| out.push_str(format!("{label} {}\n", mode(side)));
    let mut shared_mode = None;
    match pair {
        Pair::Added(new) => mode_line("new file mode", new),
        Pair::Removed(old) => mode_line("deleted file mode", old),
        Pair::Modified { old, new } | Pair::Renamed { old, new, .. } if old.kind != new.kind => {
            mode_line("old mode", old);
            mode_line("new mode", new);
        }
        Pair::Modified { old, .. } | Pair::Renamed { old, .. } => shared_mode = Some(mode(old)),
    }
    if let Pair::Renamed { percent, .. } = pair {
        out.push_str(format!("similarity index {percent}%\nrename from "));
        write_path(out, "", pair.old_path());
        out.push_str("\nrename to ");
        write_path(out, "", pair.path());
        out.push(b'\n');
    }
    if old.map(|old| old.id) != new.map(|new| new.id) {
        out.push_str("index ");
        write_id(out, old);
        out.push_str("..");
        write_id(out, new);
        out.extend(
            shared_mode.iter().flat_map(|mode| [b' '].into_iter().chain(mode.iter().copied())),
        );
        out.push(b'\n');
    }
}

pub(super) fn write_labels(out: &mut Vec<u8>, pair: &Pair) {
    for (marker, prefix, side) in [("--- ", "a/", pair.old()), ("+++ ", "b/", pair.new_side())] {
        out.push_str(marker);
        write_label(out, prefix, side);
        // The tab tells `patch` where a name with spaces ends.
        out.push_str(if side.is_some_and(|side| side.path.contains(&b' ')) {
            "\t\n"
        } else {
            "\n"
        });
    }
}

pub(super) fn write_binary_notice(out: &mut Vec<u8>, pair: &Pair) {
    out.push_str("Binary files ");
    write_label(out, "a/", pair.old());
    out.push_str(" and ");
    write_label(out, "b/", pair.new_side());
    out.push_str(" differ\n");
}

fn mode(side: &Side) -> &'static BStr {
    side.kind.as_octal_str()
}

fn write_id(out: &mut Vec<u8>, side: Option<&Side>) {
    match side {
        Some(side) => out.push_str(side.id.to_hex_with_len(ID_DIGITS).to_string()),
        None => out.extend([b'0'; ID_DIGITS]),
    }
}

fn write_label(out: &mut Vec<u8>, prefix: &str, side: Option<&Side>) {
    match side {
        Some(side) => write_path(out, prefix, side.path.as_ref()),
        None => out.push_str("/dev/null"),
    }
}

fn write_path(out: &mut Vec<u8>, prefix: &str, path: &BStr) {
    out.extend_from_slice(&gix::quote::ansi_c::quote(
        [prefix.as_bytes(), path].concat().as_slice().into(),
    ));
}
