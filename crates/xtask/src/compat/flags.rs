//! The commands and their flags, as `--help` lists them.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::Surface;

pub(super) fn surface(shell: &Shell, binary: &Path) -> Result<Surface> {
    let (mut surface, mut commands) = (Surface::default(), vec!["reviewproof".to_owned()]);
    while let Some(command) = commands.pop() {
        let words = command.split(' ').skip(1);
        let help = cmd!(shell, "{binary} {words...} --help").read()?;
        read_help(&command, &help, &mut surface);
        let names = section(&help, "Commands:").filter_map(|line| line.split(' ').next());
        commands
            .extend(names.filter(|name| *name != "help").map(|name| format!("{command} {name}")));
    }
    Ok(surface)
}

/// The trimmed lines under `heading`.
fn section<'a>(help: &'a str, heading: &str) -> impl Iterator<Item = &'a str> {
    let lines = help.lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| line.starts_with(' ')).map(str::trim)
}

fn read_help(command: &str, help: &str, surface: &mut Surface) {
    surface.offer(command);
    let usage = help.lines().filter_map(|line| line.strip_prefix("Usage: "));
    let mut words = usage.flat_map(|usage| usage.split(' '));
    while let Some(word) = words.next() {
        if word.starts_with(['-', '<']) {
            surface.demand(command, word);
        }
        if word.starts_with('-') {
            words.next();
        }
    }
    for (index, _) in
        section(help, "Arguments:").filter(|it| it.starts_with(['<', '['])).enumerate()
    {
        surface.offer(format!("{command} argument {}", index + 1));
    }

    let mut flag = String::new();
    for line in section(help, "Options:") {
        if line.starts_with('-') {
            let synopsis = line.split("  ").next().unwrap_or(line);
            let value = if synopsis.contains('<') { " VALUE" } else { "" };
            for name in synopsis.split([' ', ',']).filter(|word| word.starts_with('-')) {
                flag = format!("{command} {name}{value}");
                surface.offer(&flag);
            }
        }
        for label in ["[possible values: ", "[alias: ", "[aliases: "] {
            let listed = line.split_once(label).and_then(|(_, rest)| rest.split(']').next());
            for word in listed.into_iter().flat_map(|list| list.split(", ")) {
                surface.offer(format!("{flag} {word}"));
            }
        }
    }
}

#[test]
fn help_gives_each_flag_its_values_and_what_is_required() {
    let help = "\
Usage: rp diff [OPTIONS] --base <REV> <RANGE>

Arguments:
  <RANGE>  The range

Options:
      --base <REV>  The base [alias: --from]
  -w, --write       Save it
      --format <FORMAT>
          What to print [default: text] [possible values: text, json]
";
    let mut surface = Surface::default();
    read_help("diff", help, &mut surface);

    let expected = "\
diff --base VALUE
diff --base VALUE --from
diff --format VALUE
diff --format VALUE json
diff --format VALUE text
diff --write
diff -w
diff DEMANDS --base
diff DEMANDS <RANGE>
diff argument 1
";
    assert_eq!(surface.to_string(), expected);
}
