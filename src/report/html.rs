//! What every page is made of. Any text that is not yet `Markup` is escaped where it is put in.

use std::fmt::Display;
use std::path::Path;

use maud::{Markup, PreEscaped, Render, html};
use serde::Serialize;

use super::scripts::script;

/// `jobs::own` knows a page of rowsmith's by this start.
const START: &str = "<!doctype html>\n<html lang=en><meta charset=utf-8>\
                     <meta name=viewport content='width=device-width,initial-scale=1'>";
const SHARED_STYLE: &str =
    concat!(include_str!("../../web/style/theme.css"), include_str!("../../web/style/board.css"));

/// The title of a folder's page.
pub fn folder_name(root: &Path) -> String {
    root.canonicalize().unwrap_or_default().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A whole page. `entry` names its module in `web/src`.
pub(super) fn document(title: &str, style: &str, body: Markup, entry: &str) -> String {
    let page = html! {
        (PreEscaped(START))
        title { (title) ": rowsmith" }
        style { (PreEscaped(SHARED_STYLE)) (PreEscaped(style)) }
        (body)
        script type="module" { (PreEscaped(script(entry))) }
    };
    page.into_string() + "</html>\n"
}

/// A page of cards, with some facts under its name.
pub fn page(name: &str, facts: &[&dyn Display], cards: impl IntoIterator<Item = Markup>) -> String {
    let facts: Vec<String> = facts.iter().map(ToString::to_string).collect();
    let body = html! {
        header { h1 { (name) } p { (facts.join(" · ")) } }
        main { @for card in cards { (card) } }
    };
    document(name, include_str!("../../web/style/report.css"), body, "report")
}

/// JSON for a page's script to read. It has no `<`, so no text in it can end the element.
pub(super) fn data(value: &impl Serialize) -> Markup {
    let json = serde_json::to_string(value).expect("its keys are strings");
    html! { script type="application/json" { (PreEscaped(json.replace('<', "\\u003c"))) } }
}

/// A titled box. `width` is empty, `wide` or `full`.
pub fn card(width: &str, title: &str, caption: impl Render, body: impl Render) -> Markup {
    html! { section class=(width) { h2 { (title) } p { (caption) } (body) } }
}

/// As `1,234,567`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// A length of time, as `42 s`, `5 min 12 s` or `7 h 03 min`.
pub fn clock(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..60 => format!("{whole} s"),
        whole @ ..3600 => format!("{} min {:02} s", whole / 60, whole % 60),
        whole => format!("{} h {:02} min", whole / 3600, whole / 60 % 60),
    }
}
