//! What every page is made of.

use std::path::Path;

use serde::Serialize;

use super::scripts::script;

const SHARED_STYLE: &str =
    concat!(include_str!("../../web/style/theme.css"), include_str!("../../web/style/board.css"));

/// The title of a folder's page.
pub fn folder_name(root: &Path) -> String {
    root.canonicalize().unwrap_or_default().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A whole page. `title` is plain text, and `entry` names its module in `web/src`.
pub(super) fn document(title: &str, style: &str, body: &str, entry: &str) -> String {
    let (title, script) = (escape(title), script(entry));
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\
         <meta name=viewport content='width=device-width,initial-scale=1'>\
         <title>{title}: rowsmith</title>\n<style>{SHARED_STYLE}{style}</style>\n\
         {body}\n<script type=module>{script}</script></html>\n"
    )
}

/// A page of cards. `name` is plain text; `about` and `cards` are HTML.
pub fn page(name: &str, about: &str, cards: &str) -> String {
    let body = format!("<header><h1>{}</h1><p>{about}</header>\n<main>{cards}</main>", escape(name));
    document(name, include_str!("../../web/style/report.css"), &body, "report")
}

/// JSON for a page's script to read. It has no `<`, so no text in it can end the element.
pub(super) fn data(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("its keys are strings");
    format!("<script type=application/json>{}</script>", json.replace('<', "\\u003c"))
}

/// A titled box. `width` is empty, `wide` or `full`; the rest is HTML.
pub fn card(width: &str, title: &str, caption: &str, body: &str) -> String {
    format!("<section class='{width}'><h2>{title}</h2><p>{caption}</p>{body}</section>\n")
}

/// As `1,234,567`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Plain text as HTML, also inside a quoted attribute.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// A length of time, as `42 s`, `5 min 12 s` or `7 h 03 min`.
pub fn clock(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..60 => format!("{whole} s"),
        whole @ ..3600 => format!("{} min {:02} s", whole / 60, whole % 60),
        whole => format!("{} h {:02} min", whole / 3600, whole / 60 % 60),
    }
}
