//! Message passing, through which each forcing cell learns of its neighbours.
//!
//! A win is a chain of forcing moves that help each other, and a defence is one that gets in their way. A cell's own lines
//! say little of either. So each forcing cell makes a message of its vector, and every neighbour takes that in through a gate.

use super::arrangements::{ARRANGEMENTS, BEARINGS, reversals};
use super::line_accumulator::{LineAccumulator, Lines, Site};
use super::neighbours::{Neighbourhood, Neighbours, PLACES};
use super::rows::vectors;
use super::tables::{GATE_ONE, HEAD_ONE, LINE_ONE, MESSAGE_GATE_ONE, Table};
use super::weights::Weights;
use crate::game::Side;
use crate::position::{Patterns, boxed};
use crate::simd::{Aligned, Channels, Layer, Simd};

/// A message is scaled so that it leaves a gate as a cell's vector is.
const MESSAGE_ONE: i32 = LINE_ONE * GATE_ONE / MESSAGE_GATE_ONE;

/// The weights of the messages, for one side to move.
pub struct Messages<const L: usize> {
    layer: Layer<L>,
    bias: [i32; L],
    /// Each row beside that of the reverse, so that two neighbours wait for one cache line.
    arrangements: Box<[Aligned<[Channels<L>; 2]>; ARRANGEMENTS.next_power_of_two()]>,
    bearings: Box<[Channels<L>; BEARINGS.next_power_of_two()]>,
}

impl<const L: usize> Messages<L> {
    /// None if every gate is shut, so that such weights lose no time.
    pub fn new(weights: &Weights, mover: Side) -> Option<Messages<L>> {
        let rows = |table| weights.rows_for(table, mover);
        let values = |table| rows(table).flatten().copied().collect::<Vec<i32>>();
        (weights.uses(Table::Arrangements) || weights.uses(Table::Bearings)).then(|| {
            let (bias, gates) =
                (values(Table::MessageBias), Vec::from_iter(rows(Table::Arrangements).map(Channels::of)));
            let mut arrangements: Box<[_; _]> = boxed(Aligned([Channels::ZERO; 2]));
            reversals().for_each(|both| arrangements[both[0]] = Aligned(both.map(|row| gates[row])));
            Messages {
                layer: Layer::of(&values(Table::MessageLayer)),
                bias: std::array::from_fn(|channel| bias[channel] * HEAD_ONE),
                arrangements,
                bearings: vectors(rows(Table::Bearings)),
            }
        })
    }

    /// What a cell with this rectified `vector` sends.
    #[inline(always)]
    fn of(&self, vector: Channels<L>, simd: Simd) -> Channels<L> {
        let sums = simd.feed(self.bias, &self.layer, vector);
        simd.max(Channels::narrowed(sums, LINE_ONE * HEAD_ONE / MESSAGE_ONE), Channels([-i16::MAX; L]))
    }
}

/// Room for the forcing cells of one position at a time.
pub struct ForcingCells<const L: usize> {
    neighbourhood: Neighbourhood,
    vectors: Box<[Channels<L>; PLACES]>,
    sent: Box<[Channels<L>; PLACES]>,
}

impl<const L: usize> ForcingCells<L> {
    pub fn new(patterns: &Patterns) -> ForcingCells<L> {
        ForcingCells {
            neighbourhood: Neighbourhood::new(patterns),
            vectors: boxed(Channels::ZERO),
            sent: boxed(Channels::ZERO),
        }
    }

    /// The vectors of the forcing cells, whose `sites` come in reading order, with all their neighbours' messages.
    #[inline(always)]
    pub fn vectors(
        &mut self,
        line_accumulator: &LineAccumulator<L>,
        lines: &Lines<L>,
        messages: Option<&Messages<L>>,
        sites: impl Iterator<Item = Site>,
        simd: Simd,
    ) -> &[Channels<L>] {
        let (vectors, sent, mut count) = (&mut *self.vectors, &mut *self.sent, 0);
        self.neighbourhood.clear();
        for site in sites {
            let vector = line_accumulator.cell(lines, &site, simd);
            (vectors[count % PLACES], sent[count % PLACES]) = (vector, simd.rectify(vector));
            count += 1;
            if messages.is_some() {
                self.neighbourhood.push(site.cell, site.spot);
            }
        }
        if let Some(messages) = messages {
            for sent in &mut sent[..count] {
                *sent = messages.of(*sent, simd);
            }
            let (by_arrangement, by_bearing) = (&*messages.arrangements, &*messages.bearings);
            for Neighbours { places, arrangements, bearings } in self.neighbourhood.neighbours() {
                let gates = &by_arrangement[usize::from(arrangements[0]) % by_arrangement.len()].0;
                for (own, other) in [(0, 1), (1, 0)] {
                    let gate =
                        simd.add(gates[own], by_bearing[usize::from(bearings[own]) % by_bearing.len()]);
                    let vector = &mut vectors[usize::from(places[own]) % PLACES];
                    *vector = simd.add(*vector, simd.gate(sent[usize::from(places[other]) % PLACES], gate));
                }
            }
        }
        &vectors[..count]
    }
}
