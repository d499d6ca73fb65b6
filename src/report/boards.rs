//! The pages that are built around one board: reviews, and the bot's own.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, PreEscaped, html};
use serde_json::json;

use super::html::{data, document};
use super::scripts::script;
use crate::analysis::Review;
use crate::analysis::series::Sourced;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::web::ReviewView;

const STYLE: &str = include_str!("../../web/style/app.css");
/// Without one, a browser asks the page's host for an icon.
const ICON: &str = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='-9 -9 18 18'>\
                    <circle r='8' stroke='white'/></svg>";

/// The page of some reviews, in their order. `player` is the one whose games they are.
pub fn reviews(player: Option<&str>, reviews: &[Sourced<Review>]) -> Result<String> {
    let played: Vec<_> = reviews.iter().filter(|one| !one.item.moves.is_empty()).collect();
    let about = match played[..] {
        [] => return Err(Error::input("a page of reviews needs a game with a move in it")),
        [one] => one
            .origin
            .file
            .iter()
            .fold(one.item.rules.to_string(), |rules, _| format!("{}, {rules}", one.origin)),
        _ => format!("{} games", played.len()),
    };
    let views: Vec<_> =
        played.iter().map(|one| (one.origin.to_string(), ReviewView::new(&one.item))).collect();
    let title = player.map_or("Review".to_owned(), |player| format!("Review for {player}"));
    let body = html! { (PreEscaped(include_str!("../../web/reviews.html"))) (data(&views)) };
    Ok(page(&title, &about, body, "reviews"))
}

/// What the bot's page holds.
pub struct Bot<'a> {
    pub name: &'a str,
    pub author: Option<&'a str>,
    /// The rules that it starts with.
    pub rules: Rules,
    /// The WebAssembly module.
    pub engine: &'a [u8],
    /// Weights files, by the names of their slots.
    pub weights: Vec<(String, Vec<u8>)>,
}

impl Bot<'_> {
    /// Each slot is packed by itself, so that the page unpacks only the weights that it plays with.
    pub fn page(&self) -> String {
        let packed = html! {
            script #engine type="text/plain" { (pack(self.engine)) }
            @for (slot, bytes) in &self.weights {
                script data-weights=(slot) type="text/plain" { (pack(bytes)) }
            }
        };
        let build = format!("{:08x}", crc32fast::hash((script("app") + &packed.0).as_bytes()));
        let body = html! {
            (PreEscaped(include_str!("../../web/app.html")))
            (data(&json!({ "name": self.name, "rules": self.rules, "build": build })))
            script #worker type="text/plain" { (PreEscaped(script("worker"))) }
            (packed)
        };
        page(self.name, &self.author.map(|author| format!("by {author}")).unwrap_or_default(), body, "app")
    }
}

/// Gzipped, in base 64.
fn pack(bytes: &[u8]) -> String {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::default());
    let zipped = zipper.write_all(bytes).and_then(|()| zipper.finish()).expect("a vector takes any bytes");
    BASE64_STANDARD.encode(zipped)
}

fn page(title: &str, about: &str, body: Markup, entry: &str) -> String {
    let body = html! {
        link rel="icon" href=(ICON);
        header {
            h1 { (title) }
            p { (about) }
            button #theme aria-label="Light or dark" title="Light or dark" {
                svg.icon viewBox="0 0 16 16" {
                    circle cx="8" cy="8" r="6.5" {}
                    path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" {}
                }
            }
        }
        (body)
    };
    document(title, STYLE, body, entry)
}
