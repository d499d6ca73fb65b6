//! Weights for one kind of row, as a start for another.
//!
//! The kinds of five differ only in rare lines, so most of what was learned under one holds under all.

use super::arrangements::BEARINGS_IN_LINE;
use super::tables::{Key, Table, colours};
use super::weights::Weights;
use crate::game::{Rules, Side};
use crate::position::{Code, Patterns};

impl Weights {
    /// These weights for `rules`, if their row is as long. Each class of line gets the weights of the one most like it.
    pub(crate) fn adapted_to(&self, rules: Rules) -> Option<Weights> {
        if self.check_fits(rules).is_err_and(|misfit| !misfit.is_mendable()) {
            return None;
        }
        let (known, wanted) = (Patterns::of(self.rules().row()), Patterns::of(rules.row()));
        let classes = wanted.nearest_classes(known);
        let pair = |pair: usize| Some(16 * classes.get(pair / 16)? + classes.get(pair % 16)?);
        let code =
            |code| Code::of(wanted.lines_of(Code::from_index(code)).map(|class| classes[class])).index();

        let mut adapted = Weights::zero_with_channels(rules, self.channels());
        adapted.search.clone_from(&self.search);
        for table in Table::ALL {
            let source = |row: usize| match table.spec().key {
                _ if table.is_blank(rules.row(), row) => None,
                Key::Code | Key::Pattern => Some(2 * code(row / 2) + row % 2),
                Key::Crossing => Some(2 * pair(row / 2)? + row % 2),
                Key::ClassPair => pair(row),
                Key::Bearing if row < BEARINGS_IN_LINE => Some(row - row % 256 + pair(row % 256)?),
                Key::Single | Key::NTuple | Key::Step | Key::ThreatState | Key::Distances => Some(row),
                Key::Arrangement | Key::Bearing | Key::Unit | Key::StateUnits | Key::Channel => Some(row),
            };
            let ([rows, width], colours) = (adapted.shape(table), colours(rules.row()));
            for mover in Side::BOTH.into_iter().take(colours) {
                let (from, first): (Vec<_>, _) =
                    (self.rows_for(table, mover).collect(), adapted.first_row(table, mover));
                for (row, source) in (0..rows / colours).filter_map(|row| Some((row, source(row)?))) {
                    adapted[table][(first + row) * width..][..width].copy_from_slice(from[source]);
                }
            }
        }
        Some(adapted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, RowKind};
    use crate::model::{Evaluator, RatedMoves};
    use crate::position::Position;
    use crate::simd::Simd;
    use crate::testing::{cells, random_weights, rng};

    #[test]
    fn where_the_rules_agree_adapted_weights_score_and_rate_as_before() {
        let (mut rng, freestyle) = (rng(35), Rules::freestyle(15).unwrap());
        let weights = random_weights(freestyle, 16, &mut rng);
        for rules in [RowKind::OrMore, RowKind::Exact].map(Rules::league) {
            let adapted = weights.adapted_to(rules).unwrap();
            // Near so few stones, with so much room, no overline spoils a line.
            for moves in ["h8", "h8 i9", "h8 h9", "h8 i10"].map(cells) {
                let [before, after] = [&weights, &adapted].map(|weights| {
                    let board = Board::from_moves(weights.rules(), &moves).unwrap();
                    let mut position = Position::new(weights.rules(), Simd::detect());
                    position.set(&board);
                    let (mut evaluator, mut rated) = (Evaluator::new(weights), RatedMoves::new());
                    evaluator.rate(&position, &position.near_cells(), &mut rated);
                    (evaluator.score(&position), rated)
                });
                assert!(before == after, "{rules}: {moves:?}");
            }
        }
    }

    #[test]
    fn any_kind_of_five_adapts_to_any_other_and_to_no_other_length() {
        let mut rng = rng(36);
        for from in RowKind::ALL.map(Rules::league) {
            let weights = random_weights(from, 1, &mut rng);
            assert!(weights.adapted_to(from).as_ref() == Some(&weights));
            assert!(weights.adapted_to(Rules::toto(6, 6).unwrap()).is_none());
            for to in RowKind::ALL.map(Rules::league) {
                let adapted = weights.adapted_to(to).unwrap();
                for mover in Side::BOTH.into_iter().take(colours(to.row())) {
                    assert!(
                        adapted.rows_for(Table::States, mover).eq(weights.rows_for(Table::States, mover))
                    );
                }
                assert!(
                    adapted.uses(Table::Patterns)
                        && Weights::from_bytes(&adapted.to_bytes()).unwrap() == adapted
                );
            }
        }
    }
}
