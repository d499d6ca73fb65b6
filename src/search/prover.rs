//! Wins by threes and fours, by depth-first proof-number search (df-pn).
//!
//! Alpha-beta is content with a good score, and spends little on turning it into a proof. The prover wants
//! nothing else. Its attacker plays only moves that threaten to win by fours, its defender plays every
//! defence, and it always works where the least seems left to do.

use std::collections::BTreeMap;
use std::ops::Range;

use super::entry::Entry;
use super::limits::Unrest;
use super::moves::MoveList;
use super::node::log2;
use super::tactics::Tactic;
use super::tree::Tree;
use super::vcf;
use crate::game::{Cell, CellSet, Side};
use crate::model::Score;
use crate::model::tables::POLICY_ONE;
use crate::position::Threats;

/// The work of one position that has not been looked at.
const UNIT: u32 = 64;
const NEVER: u32 = 1 << 24;
/// The attacker tries so many of the policy's favourites, and every three and four.
const FAVOURITES: usize = 24;
/// A surprising move mostly comes early, so up to this ply a thorough prover tries every cell near the stones.
const WIDE_PLIES: usize = 4;
/// An attack that the evaluation rates below this takes more work, with the square of the gap.
const SURE: i32 = 1000;
/// The work that a gap of [`SURE`] adds.
const DOUBT: i32 = 12 * UNIT as i32;
/// Moves mostly fail for the same reasons, so all but the hardest count for only so many eighths of their work.
const EIGHTHS_COUNTED: u64 = 3;
/// What a position takes with its moves, in memory, on average.
const POSITION_BYTES: usize = 128;
const EDGES_A_POSITION: usize = 8;

/// The tree has this many nodes to itself, and the prover decides this often whether to go on.
const TURN_NODES: u64 = 1000;
/// The share of a search that the most hopeless attack gets, in percent.
const LEAST_SHARE: i32 = 2;
/// The share grows to its full size over these scores. Below them every node is worth more to the tree.
const HOPEFUL: Range<i32> = 250..750;
/// What it adds to the score that a proof looks half as much work as a disproof.
const HOPE_OF_HALF: i32 = 100;

/// The work that is left to show that the side to move gets its way, and that it does not: df-pn's φ and δ.
#[derive(Clone, Copy)]
struct Numbers {
    succeed: u32,
    fail: u32,
}

/// A position that the prover has looked at.
struct Vertex {
    numbers: Numbers,
    /// Once it is won for the attacker, how long that takes. Until then, how long the moves without an edge lose in.
    plies: u16,
    /// What the evaluation adds to the work of each untried attack.
    doubt: u16,
    /// The moves from the root.
    ply: u16,
    edges: Range<u32>,
}

impl Vertex {
    fn settled(succeeds: bool, plies: u32) -> Vertex {
        let [succeed, fail] = if succeeds { [0, NEVER] } else { [NEVER, 0] };
        Vertex { numbers: Numbers { succeed, fail }, plies: plies as u16, doubt: 0, ply: 0, edges: 0..0 }
    }
}

/// A move, and where it leads once it has been tried.
#[derive(Clone, Copy)]
struct Edge {
    cell: Cell,
    /// What choosing it counts as: a [`UNIT`] for each logit that it lies behind the policy's best.
    toll: u16,
    /// No move leads to the root, so 0 stands for none.
    child: u32,
}

/// The move that a vertex should work on next.
struct Pick {
    edge: usize,
    /// For the other side, who is then to move, with the toll.
    numbers: Numbers,
    /// The work that the next best move needs.
    rival: u32,
}

/// One attempt to win the root's position. It goes on where it stopped each time that it has a turn.
pub(super) struct Prover {
    attacker: Side,
    /// The root's moves.
    allowed: CellSet,
    /// The root is the first.
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    by_hash: BTreeMap<u64, u32>,
    most_positions: usize,
    /// Its own nodes, and the search's count at which its turn ends.
    nodes: u64,
    until: u64,
    /// The root's move that has succeeded, or else the latest that was worked on.
    favourite: Option<Cell>,
    /// Turns a position's hash into its key in the table.
    table_key: u64,
    is_thorough: bool,
}

impl Prover {
    /// A prover that stops for good once it fills `bytes`. Either side may be to move at the root.
    pub fn new(attacker: Side, allowed: CellSet, bytes: usize) -> Prover {
        Prover {
            attacker,
            allowed,
            vertices: Vec::new(),
            edges: Vec::new(),
            by_hash: BTreeMap::new(),
            most_positions: bytes / POSITION_BYTES,
            nodes: 0,
            until: 0,
            favourite: None,
            table_key: 0,
            is_thorough: false,
        }
    }

    /// The same, with more attacks near the root. That finds a puzzle's key move, but takes too long in a game.
    pub fn thorough(self) -> Prover {
        Prover { is_thorough: true, ..self }
    }

    /// The same for a root with a tighter stone limit than the table knows, which changes each hash by `table_key`.
    /// So the provers of all limits share their wins, and each takes those that are short enough for it.
    pub fn under_limit(self, table_key: u64) -> Prover {
        Prover { table_key, ..self }
    }

    /// Takes over the work of an `earlier` prover, which had the same root under a looser stone limit. An attack that
    /// failed there fails here, so only the wins that now come too late are looked at again.
    pub fn after(self, earlier: Prover, tree: &mut Tree) -> Prover {
        // What is dropped still takes its room.
        if 2 * earlier.edges.len() > self.most_positions * EDGES_A_POSITION {
            return self;
        }
        let mut prover = Prover { table_key: self.table_key, favourite: None, ..earlier };
        let (plies_left, root_attacks) =
            (tree.path.position().plies_left(), tree.path.to_move() == self.attacker);
        let is_late = |at: u32| {
            let Vertex { numbers, plies, ply, edges, .. } = &prover.vertices[at as usize];
            let to_refute =
                if ply.is_multiple_of(2) == root_attacks { numbers.fail } else { numbers.succeed };
            usize::from(ply + plies) > plies_left && !(edges.is_empty() && to_refute == 0)
        };
        prover.by_hash.retain(|_, &mut at| at == 0 || !is_late(at));
        prover.edges.iter_mut().filter(|edge| is_late(edge.child)).for_each(|edge| edge.child = 0);
        prover.vertices[0] = prover.expand(tree);
        prover
    }

    /// The root's most promising move.
    pub fn favourite(&self) -> Option<Cell> {
        self.favourite
    }

    /// Once the root is settled, whether its mover gets its way. An attacker who does needs no more than the plies.
    pub fn verdict(&self) -> Option<(bool, u32)> {
        let root = self.vertices.first().filter(|root| root.edges.is_empty())?;
        Some((root.numbers.succeed == 0, root.plies.into()))
    }

    /// The winning move of an attacker who is to move at the root.
    fn win(&self) -> Option<(Cell, Score)> {
        let (succeeds, plies) = self.verdict()?;
        self.favourite.filter(|_| succeeds).map(|cell| (cell, Score::win_in(plies)))
    }

    /// Takes turns until it has had its share of a search that has come to `score`. Returns a winning move.
    pub fn catch_up(&mut self, tree: &mut Tree, score: Score, unrest: Unrest) -> Option<(Cell, Score)> {
        let others = tree.tracker.nodes() - self.nodes;
        while others >= TURN_NODES && tree.tracker.has_time(unrest) && self.can_go_on(tree) {
            let share = self.share(score, tree.params.prover_share);
            let owed = (others * share / (100 - share)).saturating_sub(self.nodes);
            if owed == 0 {
                break;
            }
            self.work(tree, owed.min(TURN_NODES));
        }
        self.win()
    }

    /// Works for about that many `nodes`. The wins that take it a search go into the tree's table.
    pub fn work(&mut self, tree: &mut Tree, nodes: u64) -> Option<(Cell, Score)> {
        let before = tree.tracker.nodes();
        self.until = before + nodes;
        if self.vertices.is_empty() {
            self.vertices.reserve_exact(self.most_positions);
            self.edges.reserve_exact(self.most_positions * EDGES_A_POSITION);
        }
        let root = self.find(tree);
        self.descend(tree, root, Numbers { succeed: NEVER, fail: NEVER });
        self.nodes += tree.tracker.nodes() - before;
        self.win()
    }

    /// In percent.
    fn share(&self, score: Score, full: i32) -> u64 {
        let ease = |Vertex { numbers, .. }: &Vertex| log2(numbers.fail as i32) - log2(numbers.succeed as i32);
        let hope = score.get() + HOPE_OF_HALF * self.vertices.first().map_or(0, ease) / 16;
        (full * (hope - HOPEFUL.start) / HOPEFUL.len() as i32).max(LEAST_SHARE).min(full) as u64
    }

    /// Whether there is work left, and room and time for it.
    pub fn can_go_on(&self, tree: &Tree) -> bool {
        !tree.tracker.is_spent()
            && self.verdict().is_none()
            && self.vertices.len() < self.most_positions
            && self.edges.len() + tree.path.rules().area() < self.most_positions * EDGES_A_POSITION
    }

    /// The vertex of the position at the end of the tree's path.
    fn find(&mut self, tree: &mut Tree) -> u32 {
        let new = self.vertices.len() as u32;
        let found = *self.by_hash.entry(tree.path.hash() ^ self.table_key).or_insert(new);
        if found == new {
            let vertex = self.expand(tree);
            self.vertices.push(Vertex { ply: tree.path.ply() as u16, ..vertex });
        }
        found
    }

    /// Works below a vertex until one of its numbers reaches the `limit`.
    fn descend(&mut self, tree: &mut Tree, at: u32, limit: Numbers) {
        while let Some(Pick { edge, numbers, rival }) = self.update(tree, at)
            && let own = self.vertices[at as usize].numbers
            && own.succeed < limit.succeed
            && own.fail < limit.fail
            && tree.tracker.nodes() < self.until
            && self.can_go_on(tree)
        {
            let Edge { cell, toll, child } = self.edges[edge];
            // Staying somewhat past the rival's number saves going back and forth between the two.
            let fail = limit.succeed.min(rival + rival / 8 + UNIT).saturating_sub(toll.into());
            self.favourite = if at == 0 { Some(cell) } else { self.favourite };
            tree.play(cell);
            let child = if child == 0 { self.find(tree) } else { child };
            self.edges[edge].child = child;
            self.descend(tree, child, Numbers { succeed: limit.fail - own.fail + numbers.succeed, fail });
            tree.path.undo();
        }
    }

    /// Takes a vertex's numbers from its children. Unless that settles it, picks its easiest move.
    fn update(&mut self, tree: &Tree, at: u32) -> Option<Pick> {
        let vertex = &self.vertices[at as usize];
        let (mut pick, mut hardest, mut total) = (None::<Pick>, 0, 0);
        for edge in vertex.edges.start as usize..vertex.edges.end as usize {
            let numbers = self.numbers(self.edges[edge], vertex.doubt.into());
            (hardest, total) =
                (u64::max(hardest, numbers.succeed.into()), total + u64::from(numbers.succeed));
            pick = Some(match pick {
                Some(pick) if pick.numbers.fail <= numbers.fail => {
                    Pick { rival: pick.rival.min(numbers.fail), ..pick }
                }
                worse => Pick { edge, numbers, rival: worse.map_or(NEVER, |worse| worse.numbers.fail) },
            });
        }
        let pick = pick?;
        if pick.numbers.fail == 0 || total == 0 {
            self.settle(tree, at, (pick.numbers.fail == 0).then_some(self.edges[pick.edge]));
            return None;
        }
        let fail = (hardest + (total - hardest) * EIGHTHS_COUNTED / 8).min(u64::from(NEVER - 1)) as u32;
        self.vertices[at as usize].numbers = Numbers { succeed: pick.numbers.fail, fail };
        Some(pick)
    }

    /// The numbers after a move, with its toll. Until it is tried they are a guess: the less likely
    /// a move, the harder it is to make good and the easier to refute.
    fn numbers(&self, edge: Edge, doubt: u32) -> Numbers {
        let toll = u32::from(edge.toll);
        let Numbers { succeed, fail } = match edge.child {
            0 => Numbers { succeed: (UNIT * UNIT).div_ceil(UNIT + toll), fail: UNIT + doubt + toll / 2 },
            child => self.vertices[child as usize].numbers,
        };
        Numbers { succeed, fail: if fail == 0 || succeed == 0 { fail } else { (fail + toll).min(NEVER - 1) } }
    }

    /// Closes a vertex whose mover gets its way by this move, or by none.
    fn settle(&mut self, tree: &Tree, at: u32, success: Option<Edge>) {
        let vertex = &self.vertices[at as usize];
        let plies_after = |edge: &Edge| u32::from(self.vertices[edge.child as usize].plies) + 1;
        let edges = &self.edges[vertex.edges.start as usize..vertex.edges.end as usize];
        let longest = || edges.iter().map(plies_after).fold(vertex.plies.into(), u32::max);
        let plies = success.as_ref().map_or_else(longest, plies_after);
        let best = success.map(|edge| edge.cell);
        if best.is_some() == (tree.path.to_move() == self.attacker) {
            let score = if best.is_some() { Score::win_in(plies) } else { Score::loss_in(plies) };
            // With some of its moves left out, the root is not lost.
            if at != 0 || best.is_some() {
                tree.table.store(tree.path.hash() ^ self.table_key, Entry::proved(score, best));
            }
        }
        if at == 0 {
            self.favourite = best.or(self.favourite);
        }
        self.vertices[at as usize] = Vertex { ply: vertex.ply, ..Vertex::settled(success.is_some(), plies) };
    }

    /// The first look at the position at the end of the tree's path.
    fn expand(&mut self, tree: &mut Tree) -> Vertex {
        let Tree { path, evaluator, table, tracker, params, .. } = tree;
        let (ply, is_attacking) = (path.ply() as usize, path.to_move() == self.attacker);
        let (is_root, entry) = (ply == 0, table.probe(path.hash() ^ self.table_key));
        if let Some(proof) = entry.and_then(|entry| entry.proof(0)).filter(|_| !is_root)
            && let Some(plies) =
                proof.plies_to_end().filter(|&plies| plies as usize <= path.position().plies_left())
        {
            return Vertex::settled(proof.is_win(), plies);
        }
        let position = path.position();
        let allowed =
            if is_root { self.allowed } else { position.empty_cells() - position.forbidden_cells() };
        match Tactic::of(position) {
            Tactic::Wins { plies, .. } => return Vertex::settled(true, plies),
            Tactic::Loses { .. } => return Vertex::settled(false, 2),
            Tactic::Drawn => return Vertex::settled(!is_attacking, 0),
            Tactic::MustBlock(block, other) => {
                let blocks = other.into_iter().chain([block]).filter(|&block| allowed.contains(block));
                return self.with_edges(blocks.map(|block| (block, 0)), 2, 0);
            }
            Tactic::Open => {}
        }
        let length = params.fours_length.min((position.plies_left() / 2).try_into().unwrap_or(i32::MAX));
        let mut defences = vcf::find_defences(position, tracker, length);
        if self.is_thorough && defences.is_none() && !is_attacking && ply <= 1 {
            defences = vcf::find_any_defences(position, tracker);
        }
        if defences.is_none() && !is_attacking {
            return Vertex::settled(true, 0);
        }
        let may_have_fours = !is_root && !entry.is_some_and(|entry| entry.has_no_vcf);
        if may_have_fours && let Some(win) = vcf::find_likely_win(position, tracker, length) {
            return Vertex::settled(true, win.plies);
        }

        let (cells, plies) = defences.unwrap_or((position.near_cells(), 0));
        let mut moves = MoveList::new();
        moves.rate(cells & allowed, position, evaluator, |_| 0);
        let best_first = std::iter::from_fn(|| moves.next(position.simd()));
        if !is_attacking {
            return self.with_edges(best_first.map(|next| (next.cell(), -next.worth())), plies, 0);
        }
        let is_wide = self.is_thorough && ply <= WIDE_PLIES;
        // A win that comes too late for this limit can mostly be shortened further down.
        let late_win =
            entry.filter(|entry| entry.proof(0).is_some_and(Score::is_win)).and_then(|entry| entry.best);
        let attacks = best_first.enumerate().filter_map(|(rank, next)| match next.cell() {
            cell if Some(cell) == late_win => Some((cell, 0)),
            cell => (rank < FAVOURITES || is_wide || next.threats().has(Threats::FORCING))
                .then(|| (cell, -next.worth())),
        });
        let score = entry.map_or_else(|| evaluator.score(position), |entry| entry.refine(entry.evaluation));
        let gap = if late_win.is_some() { 0 } else { (SURE - score.get()).clamp(0, 2 * SURE) };
        self.with_edges(attacks, plies, DOUBT * gap / SURE * gap / SURE)
    }

    /// A vertex with these `moves`, each with how far its logit lies behind the best.
    fn with_edges(&mut self, moves: impl Iterator<Item = (Cell, i32)>, plies: u32, doubt: i32) -> Vertex {
        let start = self.edges.len() as u32;
        let toll = |behind| (behind * UNIT as i32 / POLICY_ONE) as u16;
        self.edges.extend(moves.map(|(cell, behind)| Edge { cell, toll: toll(behind), child: 0 }));
        // With no moves it stays as it is here, and otherwise its first update gives it its numbers.
        Vertex { doubt: doubt as u16, edges: start..self.edges.len() as u32, ..Vertex::settled(false, plies) }
    }
}
