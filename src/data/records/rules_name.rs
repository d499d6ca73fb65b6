//! The names that other programs give to rules.

use crate::error::Result;
use crate::game::{Family, RowKind, Rules, Size};

/// Words by which renju's rules for the opening are known, as in `Soosyrv-8`. They change nothing after it.
const RENJU_OPENINGS: &str = "renju rif classic yamaguchi yamasyrv soosyrv soosõrv soosorv taraguchi tarannikov \
                              sakata jonsson lianhuan";

/// The rules that a file means by `name` on a board of `size`. No name means freestyle, if there is a board.
pub fn parse(name: &str, size: Option<Size>) -> Result<Option<Rules>> {
    let name = name.trim().to_lowercase();
    let name = short_name(&name);
    match (kind_named(name), size) {
        (_, None) if name.is_empty() => Ok(None),
        (Some(kind), Some(size)) => Rules::five(kind, size).map(Some),
        _ => name.parse().map(Some),
    }
}

/// Whether `name` says that a game is one of k in a row.
pub fn is_ours(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    let name = short_name(&name);
    !name.is_empty() && (kind_named(name).is_some() || name.parse::<Rules>().is_ok())
}

/// The five in a row that is meant by a word without a size, by a number of `INFO rule`, or by a rule
/// for the opening.
fn kind_named(name: &str) -> Option<RowKind> {
    let words = || name.split(|letter: char| !letter.is_alphabetic());
    let is_renju = || words().any(|word| RENJU_OPENINGS.split(' ').any(|known| known == word));
    match (name, Family::named(name)) {
        ("" | "gomoku", _) => Some(RowKind::OrMore),
        (_, Some(Family::Gomocup(kind))) => Some(kind),
        _ if !name.contains(':') && is_renju() => Some(RowKind::Renju),
        // RenjuNet's gomoku, as in `Gomoku - Swap 2`.
        _ if name.starts_with("gomoku - ") => Some(RowKind::Exact),
        _ => name.parse().ok().and_then(RowKind::numbered),
    }
}

/// KataGomo runs all its settings together, as in `basicrulestandardvcnrulenovc…`. Its early
/// versions wrote those of Go, which say nothing here.
fn short_name(name: &str) -> &str {
    let Some((_, rest)) = name.split_once("basicrule") else {
        return if name.starts_with("ko") && name.contains("score") { "" } else { name };
    };
    let rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
    ["freestyle", "standard", "renju"].into_iter().find(|known| rest.starts_with(known)).unwrap_or(rest)
}
