//! The figures in a Gomocup program's `MESSAGE` lines, which have no standard form.

use crate::arena::turn::Turn;
use crate::game::Cell;
use crate::model::Score;

/// Takes the number after each of the words depth, nodes and score, as most engines spell them.
pub fn read_figures(line: &str, turn: &mut Turn) {
    let line = line.to_ascii_lowercase();
    let words: Vec<&str> =
        line.split([' ', '\t', '|', ',', ':', '=']).filter(|word| !word.is_empty()).collect();
    for at in 0..words.len() {
        match words[at..] {
            // As in `12-25`, with the deepest line after it.
            ["depth", depth, ..] => {
                turn.depth =
                    depth.split(['-', '/']).next().and_then(|depth| depth.parse().ok()).or(turn.depth);
            }
            ["node" | "nodes", nodes, ..] => turn.nodes = count(nodes).or(turn.nodes),
            ["score" | "eval" | "ev", ref rest @ ..] => turn.score = score(rest).or(turn.score),
            _ => {}
        }
    }
}

fn count(word: &str) -> Option<u64> {
    let units = [("k", 1e3), ("m", 1e6), ("g", 1e9), ("", 1.0)];
    let (digits, unit) = units.into_iter().find_map(|(name, unit)| Some((word.strip_suffix(name)?, unit)))?;
    let count = digits.parse::<f64>().ok()? * unit;
    (0.0..1e15).contains(&count).then_some(count.round() as u64)
}

fn score(words: &[&str]) -> Option<Score> {
    let plies = |text: &str| text.parse().ok().filter(|&plies| plies < Cell::SLOTS as u32);
    match words {
        ["win", "in", count, ..] => plies(count).map(Score::win_in),
        ["loss", "in", count, ..] => plies(count).map(Score::loss_in),
        _ => match words.first()?.split_once('m') {
            Some(("" | "+", count)) => plies(count).map(Score::win_in),
            Some(("-", count)) => plies(count).map(Score::loss_in),
            _ => words[0].parse().ok().map(Score::guess),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_found_in_several_styles_and_nothing_in_prose() {
        for (line, depth, nodes, score) in [
            (
                "MESSAGE Speed 512K | Depth 12-25 | Eval -M8 | Node 1.5M",
                Some(12),
                Some(1_500_000),
                Score::loss_in(8),
            ),
            ("MESSAGE depth 9, score win in 5, nodes 4096, line h8", Some(9), Some(4096), Score::win_in(5)),
            ("DEBUG eval=-35 depth: high, nodes nan", None, None, Score::new(-35)),
        ] {
            let mut turn = Turn::default();
            read_figures(line, &mut turn);
            read_figures("MESSAGE my score is good at this depth", &mut turn);
            assert_eq!((turn.depth, turn.nodes, turn.score), (depth, nodes, Some(score)), "{line}");
        }
    }
}
