//! Questions for those who need a win and have no use for a score.

use super::limits::Limits;
use super::prover::Prover;
use super::searcher::Searcher;
use super::tactics::Tactic;
use super::vcf;
use crate::game::{Board, Cell};

/// The prover's memory for each node that it may use.
const BYTES_A_NODE: usize = 128;

impl Searcher {
    /// The first move of a short victory by consecutive fours, for a side that can make no five.
    pub fn win_by_fours(&mut self, board: &Board) -> Option<Cell> {
        let tree = &mut self.tree;
        tree.begin(board, &Limits::default());
        let (position, tracker) = (tree.path.position(), &mut tree.tracker);
        let any = vcf::find_win(position, tracker, tree.params.fours_length)?;
        let shorter =
            (1..(any.plies as i32 - 3) / 2).find_map(|length| vcf::find_win(position, tracker, length));
        Some(shorter.unwrap_or(any).first)
    }

    /// A winning move that an earlier search has proved, or that the prover finds in so many `nodes`.
    pub fn win_by_threats(&mut self, board: &Board, nodes: u64) -> Option<Cell> {
        let tree = &mut self.tree;
        tree.begin(board, &Limits::nodes(nodes));
        let (known, position) = (tree.table.probe(tree.path.hash()), tree.path.position());
        let allowed = position.empty_cells() - position.forbidden_cells();
        if let tactic @ Tactic::Wins { .. } = Tactic::of(position) {
            return tactic.cell(position);
        }
        let proved = known.filter(|entry| entry.proof(0).is_some_and(|score| score.is_win()));
        proved.and_then(|entry| entry.best).filter(|&cell| allowed.contains(cell)).or_else(|| {
            let bytes = tree.prover_bytes.min(BYTES_A_NODE * (nodes as usize + Cell::SLOTS));
            Prover::new(board.to_move(), allowed, bytes).thorough().work(tree, nodes).map(|(cell, _)| cell)
        })
    }
}
