//! The README and the pages in `docs` stay true of the programs.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::Workshop;
use crate::support::pages::{Page, ROOT, Ship};

const RENEW: &str = "ROWSMITH_RENEW=1 cargo test --test cli the_list_of_commands";

/// Follows a page in an empty folder.
fn follow(path: &str) -> String {
    Page::read(path).follow(&Workshop::new(), Ship::UpToTheBuild)
}

#[test]
fn the_readme_leads_to_a_bot_that_moves() {
    let said = follow("README.md");
    let first_move: Vec<u8> = said.lines().last().unwrap().split(' ').flat_map(str::parse).collect();
    assert_eq!(first_move.len(), 2, "{said}");
}

#[test]
fn the_guide_to_tuning_works() {
    assert!(follow("docs/tuning.md").contains("runs/default/best.weights"));
}

#[test]
fn the_guide_to_shipping_works() {
    assert!(follow("docs/shipping.md").contains("toto3"));
}

#[test]
fn the_guide_to_comparing_works() {
    assert!(follow("docs/comparing.md").contains("Elo, 95%"));
}

#[test]
fn the_guide_to_gomocup_works() {
    assert!(follow("docs/first-entry.md").contains("Forfeits"));
}

#[test]
fn the_guide_to_toto_works() {
    assert!(follow("docs/toto.md").contains("below value"));
}

#[test]
fn the_guide_to_connect_five_works() {
    // Its reader has weights, and the program of an opponent.
    let shop = Workshop::new();
    fs::create_dir_all(shop.path("runs/default")).unwrap();
    fs::copy(format!("{ROOT}/weights/five.weights"), shop.path("runs/default/best.weights")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_rowsmith-bot"), shop.path("their-bot")).unwrap();
    assert!(
        Page::read("docs/connect-five.md").follow(&shop, Ship::UpToTheBuild).contains("dist/rowsmith-bot")
    );
}

/// The reference pages name files that only their reader has, so their commands are parsed and not run.
#[test]
fn every_command_on_every_page_has_flags_that_exist() {
    let shop = Workshop::new();
    for line in Page::all().iter().flat_map(Page::commands).filter(|line| line.starts_with("rowsmith ")) {
        let words =
            shlex::split(&line).unwrap().into_iter().skip(1).take_while(|word| word != ">" && word != "|");
        let output = shop.command("").args(words).arg("--help").output().unwrap();
        assert!(output.status.success(), "{line}: {output:#?}");
    }
}

#[test]
fn links_lead_to_files_and_headings_that_exist() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in page.links().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = Path::new(ROOT).join(&page.path);
            let target = if file.is_empty() { own } else { own.parent().unwrap().join(file) };
            let has_anchor =
                || Page::read(target.to_str().unwrap()).anchors().iter().any(|name| name == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = Page::read("README.md");
    let paths = Page::all().into_iter().map(|page| page.path);
    let unlinked: Vec<String> = paths.filter(|path| readme.links().all(|link| link != path)).collect();
    assert_eq!(unlinked, ["README.md"]);
}

/// A section with the `--help` of `command`, and one for each command under it.
fn sections(command: &str) -> String {
    let mut words = command.split(' ');
    let program = Path::new(env!("CARGO_BIN_EXE_rowsmith")).with_file_name(words.next().unwrap());
    let output = Command::new(program).args(words).arg("--help").output().unwrap();
    assert!(output.status.success(), "{command}: {output:#?}");
    let help = String::from_utf8(output.stdout).unwrap();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    let below: String = names.map(|name| sections(&format!("{command} {name}"))).collect();
    format!("\n## `{command}`\n\n```text\n{}\n```\n{below}", help.trim_end())
}

#[test]
fn the_list_of_commands_is_what_help_prints() {
    let page = format!(
        "# Commands\n\nThis page is generated from each command's `--help`. To renew it after a change, run\n`{RENEW}`.\n{}{}",
        sections("rowsmith"),
        sections("rowsmith-bot")
    );
    let path = format!("{ROOT}/docs/commands.md");
    if std::env::var_os("ROWSMITH_RENEW").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap() == page, "docs/commands.md is stale; run `{RENEW}`");
}
