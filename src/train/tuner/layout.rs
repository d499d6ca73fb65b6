//! Where each parameter lies. All are in one array of blocks, so that one gradient and one optimiser
//! serve them all.

use std::ops::Range;

use crate::model::HIDDEN;
use crate::model::mesh::CLASS_PAIRS;
use crate::model::policy::{CODE_TABLES, DISTANCE_PAIRS, NEARNESS};
use crate::model::weights::LANES;
use crate::position::{Code, Threats};

/// The tables by code, which come first: the three below, and two for each mesh.
pub const BY_CODE: usize = 7;
/// By code: its weights for the side to move, and for the other side.
pub const PATTERNS: [usize; 2] = [0, Code::SLOTS];
/// By code: its entry in each of the policy's code tables.
pub const MOVES: usize = 2 * Code::SLOTS;

/// Where the parts of one mesh start. Pairs are for the side to move and for the other side.
#[derive(Clone, Copy)]
pub struct MeshAt {
    pub codes: [usize; 2],
    pub crossings: [usize; 2],
    pub gates: usize,
    pub bias: usize,
}

const fn mesh_at(table: usize, rest: usize) -> MeshAt {
    MeshAt {
        codes: [table * Code::SLOTS, (table + 1) * Code::SLOTS],
        crossings: [rest, rest + CLASS_PAIRS],
        gates: rest + 2 * CLASS_PAIRS,
        bias: rest + 3 * CLASS_PAIRS,
    }
}

/// The evaluation's mesh.
pub const VALUE: MeshAt = mesh_at(3, BY_CODE * Code::SLOTS);
/// The policy's.
pub const POLICY: MeshAt = mesh_at(5, VALUE.bias + 1);
/// By a move's distances: what they add to its vector.
pub const MOVE_DISTANCES: usize = POLICY.bias + 1;
/// By threat state: the same.
pub const MOVE_STATES: usize = MOVE_DISTANCES + DISTANCE_PAIRS;
/// The distance entries of the policy's table.
pub const NEAR_MOVES: usize = MOVE_STATES + Threats::STATES;
/// By threat state: what it adds to the patterns.
pub const STATES: usize = NEAR_MOVES + DISTANCE_PAIRS / LANES;
/// The head's inputs: the patterns, the mesh's lines and its forcing cells.
pub const INPUTS: usize = 3;
/// By input and hidden unit: its weights.
pub const HEAD: usize = STATES + Threats::STATES;
/// The hidden units' biases.
pub const BIAS: usize = HEAD + INPUTS * HIDDEN;
/// Their output weights.
pub const OUTPUT: usize = BIAS + HIDDEN / LANES;
/// All of them, rounded up to whole words of a bit set.
pub const BLOCKS: usize = (OUTPUT + HIDDEN / LANES).next_multiple_of(64);
/// All of a context but the head's weights for it.
pub const CONTEXT: Range<usize> = VALUE.codes[0]..NEAR_MOVES;

/// The block and lane of a slot of the engine's policy table.
#[inline(always)]
pub fn policy_place(slot: usize) -> (usize, usize) {
    if slot < NEARNESS {
        (MOVES + slot % Code::SLOTS, slot / Code::SLOTS % CODE_TABLES)
    } else {
        (NEAR_MOVES + (slot - NEARNESS) / LANES, slot % LANES)
    }
}
