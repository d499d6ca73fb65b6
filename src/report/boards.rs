//! The pages that are built around one board: reviews, and the bot's own.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use super::html::{self, escape};
use super::scripts::script;
use crate::analysis::Review;
use crate::analysis::series::Sourced;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::web::ReviewView;

const STYLE: &str = include_str!("../../web/style/app.css");
/// Without one, a browser asks the page's host for an icon.
const ICON: &str = "<link rel=icon href=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' \
                    viewBox='-9 -9 18 18'><circle r='8' stroke='white'/></svg>\">";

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
    Ok(page(
        &title,
        &about,
        &[include_str!("../../web/reviews.html"), &html::data(&views)].concat(),
        "reviews",
    ))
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
        let mut packed = pack("id=engine", self.engine);
        packed.extend(self.weights.iter().map(|(slot, bytes)| pack(&format!("data-weights={slot}"), bytes)));
        let build = format!("{:08x}", crc32fast::hash((script("app") + &packed).as_bytes()));
        let body = format!(
            "{}{}<script id=worker type=text/plain>{}</script>\n{packed}",
            include_str!("../../web/app.html"),
            html::data(&json!({ "name": self.name, "rules": self.rules, "build": build })),
            script("worker"),
        );
        page(self.name, &self.author.map(|author| format!("by {author}")).unwrap_or_default(), &body, "app")
    }
}

/// A script element that holds `bytes`, gzipped.
fn pack(attribute: &str, bytes: &[u8]) -> String {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::default());
    let zipped = zipper.write_all(bytes).and_then(|()| zipper.finish()).expect("a vector takes any bytes");
    format!("<script {attribute} type=text/plain>{}</script>\n", BASE64_STANDARD.encode(zipped))
}

/// `title` and `about` are plain text.
fn page(title: &str, about: &str, body: &str, entry: &str) -> String {
    let header = format!(
        "{ICON}<header><h1>{}</h1><p>{}</p><button id=theme aria-label='Light or dark' title='Light or dark'>\
         <svg class=icon viewBox='0 0 16 16'><circle cx=8 cy=8 r=6.5 /><path d='M8 1.5a6.5 6.5 0 0 1 0 13z' \
         fill=currentColor /></svg></button></header>\n",
        escape(title),
        escape(about)
    );
    html::document(title, STYLE, &(header + body), entry)
}
