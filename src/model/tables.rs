//! The model, declared once. The weights file, the optimiser, quantising and `inspect` follow from it.

use super::arrangements::{ARRANGEMENTS, BEARINGS};
use crate::game::{Row, RowKind};
use crate::position::{Arm, Code, NTuple, Patterns, REACH, Threats};

/// The widths that weights come in. One channel is a plain sum of pattern weights.
pub const CHANNEL_COUNTS: [usize; 4] = [1, 16, 32, 64];
/// The hidden units of the head.
pub const HIDDEN: usize = 32;
/// The head reads the line accumulator's totals divided by this, which brings them to the size of the patterns' sum.
pub const POOL_DIVISOR: i32 = 8;
/// A line accumulator's max pool is read divided by this, which makes its integers those of the patterns' sum.
pub const MAX_POOL_DIVISOR: i32 = VALUE_ONE / LINE_ONE;
/// The hidden units in one row of a table by [`Key::StateUnits`].
pub const UNITS_IN_ROW: usize = 16;

/// The integer that stands for one logit in the sum of the patterns.
pub const VALUE_ONE: i32 = 512;
/// The integer that stands for one logit of the policy.
pub const POLICY_ONE: i32 = 128;
/// The integer that stands for 1 in a line accumulator.
pub const LINE_ONE: i32 = 256;
/// The integer that stands for 1 in the head.
pub const HEAD_ONE: i32 = 1024;
/// The integer that stands for 1 in a gate.
pub const GATE_ONE: i32 = 1 << 15;
/// The same in a message's gate, which is the sum of two rows that may each be nearly 2.
pub const MESSAGE_GATE_ONE: i32 = GATE_ONE / 4;
/// A gate is a fraction, and a line accumulator's bias must fit its integers when all the lines are added up.
const FRACTION: f32 = 0.98;

/// The two halves of the model. They share no table, so they can be tuned side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Net {
    /// Scores a position.
    Value,
    /// Rates its moves.
    Policy,
}

/// What chooses a table's row. A *role* is 0 for the side to move and 1 for the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Nothing: there is one row.
    Single,
    /// Twice a code, plus the role.
    Code,
    /// The same, for a table that is summed over the whole board. Blank codes stay zero.
    Pattern,
    /// Twice a crossing, plus the role. The blank crossing, 0, stays zero.
    Crossing,
    /// Sixteen times the mover's class on a line, plus the other side's.
    ClassPair,
    /// An n-tuple, read either way.
    NTuple,
    /// Four times an arm, plus the steps along it, less one.
    Step,
    /// How two neighbours lie, and what each threatens.
    Arrangement,
    /// The offset between them, with the pair of classes on any line that they share.
    Bearing,
    /// Who holds which threats.
    ThreatState,
    /// A move's distances to the last two moves.
    Distances,
    /// A hidden unit of the head.
    Unit,
    /// The threat state, and then some of the hidden units.
    StateUnits,
    /// A channel of the vector that the table gives.
    Channel,
}

/// The values of a table that has never been tuned.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    Zero,
    /// Drawn evenly from within this of zero.
    Uniform(f32),
    /// The same, in pairs of opposite rows that ignore channel 0. Such rectified units start out linear.
    Mirrored(f32),
    /// This size, with opposite signs in each pair of rows.
    Signs(f32),
}

/// One table's declaration.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// Its name in a weights file.
    pub name: &'static str,
    pub net: Net,
    pub key: Key,
    /// The values in a row, if not one for each channel. At most 16.
    pub width: Option<usize>,
    /// The integer that stands for 1.
    pub scale: i32,
    pub start: Start,
    /// Its step size, as a multiple of the learning rate.
    pub step: f32,
    /// The same with one channel, where only the tables that give this exist.
    pub one_channel_step: Option<f32>,
    /// The optimiser keeps values within this of zero.
    pub bound: f32,
}

macro_rules! tables {
    ($($(#[$doc:meta])* $table:ident $name:literal = $net:ident[$key:ident] { $($field:ident: $value:expr),* })*) => {
        /// A table of the model.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Table {
            $($(#[$doc])* $table,)*
        }

        impl Table {
            /// All of them.
            pub const ALL: [Table; [$($name),*].len()] = [$(Table::$table),*];

            /// Its declaration.
            pub const fn spec(self) -> Spec {
                use Start::*;
                match self {
                    $(Table::$table => Spec { $($field: $value,)* ..Spec::new($name, Net::$net, Key::$key) },)*
                }
            }
        }
    };
}

// The head reads only a fraction of the value line accumulator, so its codes and n-tuples take longer steps than the policy's.
// A line adds up dozens of crossings: with longer steps, whole channels fall below zero and never learn again.
tables! {
    /// What each empty cell adds to the sum of the patterns. Channel 0 of that sum goes straight to the score.
    Patterns "value.patterns" = Value[Pattern] { scale: VALUE_ONE, step: 1.0, one_channel_step: Some(1.0) }
    /// What the threat state adds to that sum.
    States "value.states" = Value[ThreatState] { scale: VALUE_ONE, step: 1.5, one_channel_step: Some(1.5) }
    /// The sum of a line with no crossings.
    ValueBias "value.mesh.bias" = Value[Single] { step: 1.0, bound: FRACTION }
    /// What a crossing adds to its line.
    ValueCrossings "value.mesh.crossings" = Value[Crossing] { start: Uniform(0.03), step: 3.0 }
    /// What a cell's codes add to its vector.
    ValueCodes "value.mesh.codes" = Value[Code] { step: 6.0 }
    /// What each of its n-tuples adds.
    ValueNTuples "value.mesh.strips" = Value[NTuple] { step: 4.0 }
    /// How much of a line's sum a cell takes in.
    ValueGates "value.mesh.gates" = Value[ClassPair] { scale: GATE_ONE, start: Uniform(0.2), step: 4.0, bound: FRACTION }
    /// The hidden units' weights for the sum of the patterns...
    HeadPatterns "value.head.patterns" = Value[Unit] { scale: HEAD_ONE, start: Mirrored(0.4), step: 1.5 }
    /// ...for the total of the line accumulator's lines...
    HeadLines "value.head.lines" = Value[Unit] { scale: HEAD_ONE, start: Uniform(0.3), step: 1.5 }
    /// ...for the total of the cells where a forcing move could be made...
    HeadCells "value.head.cells" = Value[Unit] { scale: HEAD_ONE, start: Uniform(0.3), step: 1.5 }
    /// ...and for the max pool of those cells.
    HeadMaxPool "value.head.peak" = Value[Unit] { scale: HEAD_ONE, step: 1.5 }
    /// Their biases.
    HeadBias "value.head.bias" = Value[Unit] { width: Some(1), scale: VALUE_ONE * HEAD_ONE, step: 1.5 }
    /// Their shares of the score.
    HeadOutput "value.head.output" = Value[Unit] { width: Some(1), scale: HEAD_ONE, start: Signs(0.25), step: 1.5 }
    /// What the threat state adds to their biases...
    StateBias "value.head.states.bias" = Value[StateUnits] { width: Some(UNITS_IN_ROW), scale: VALUE_ONE, step: 2.0 }
    /// ...and to their shares.
    StateOutput "value.head.states.output" = Value[StateUnits] { width: Some(UNITS_IN_ROW), scale: HEAD_ONE, step: 1.0 }
    /// The layer that makes a message of a forcing cell's rectified vector...
    MessageLayer "value.message.layer" = Value[Channel] { scale: HEAD_ONE, start: Uniform(0.4), step: 1.5 }
    /// ...and its bias.
    MessageBias "value.message.bias" = Value[Single] { start: Signs(0.5), step: 1.5 }
    /// How much of a neighbour's message a cell takes in: a part for their arrangement...
    Arrangements "value.message.arrangements" = Value[Arrangement] { scale: MESSAGE_GATE_ONE, step: 1.5, bound: 2.0 * FRACTION }
    /// ...and one for their bearing.
    Bearings "value.message.bearings" = Value[Bearing] { scale: MESSAGE_GATE_ONE, step: 1.5, bound: 2.0 * FRACTION }

    /// What a cell's codes add to the logit of playing there: when the mover is free, and when it is threatened.
    MoveCodes "policy.codes" = Policy[Code] { width: Some(2), scale: POLICY_ONE, step: 1.5, one_channel_step: Some(4.0) }
    /// What its distances add.
    MoveDistances "policy.distances" = Policy[Distances] {
        width: Some(1), scale: POLICY_ONE, step: 1.5, one_channel_step: Some(4.0)
    }
    /// As [`Table::ValueBias`].
    PolicyBias "policy.mesh.bias" = Policy[Single] { step: 1.0, bound: FRACTION }
    /// As [`Table::ValueCrossings`].
    PolicyCrossings "policy.mesh.crossings" = Policy[Crossing] { start: Uniform(0.03), step: 2.0 }
    /// As [`Table::ValueCodes`].
    PolicyCodes "policy.mesh.codes" = Policy[Code] { step: 1.8 }
    /// As [`Table::ValueNTuples`].
    PolicyNTuples "policy.mesh.strips" = Policy[NTuple] { step: 1.8 }
    /// As [`Table::ValueGates`].
    PolicyGates "policy.mesh.gates" = Policy[ClassPair] { scale: GATE_ONE, start: Uniform(0.1), step: 6.0, bound: FRACTION }
    /// What a move's distances add to its vector.
    PolicyDistances "policy.mesh.distances" = Policy[Distances] { step: 4.0 }
    /// What the threat state adds to it.
    PolicyStates "policy.mesh.states" = Policy[ThreatState] { step: 4.0 }
    /// How much of its vector a forcing cell signals along a line...
    SignalGates "policy.signal.gates" = Policy[ClassPair] { scale: GATE_ONE, start: Uniform(0.7), step: 6.0, bound: FRACTION }
    /// ...and how much of that reaches each cell of an arm.
    SignalArms "policy.signal.arms" = Policy[Step] { scale: GATE_ONE, step: 6.0, bound: FRACTION }
    /// What the max pool of the forcing cells adds to every move's vector...
    MaxPoolShift "policy.peak.shift" = Policy[Channel] { scale: HEAD_ONE, step: 1.2 }
    /// ...and to the channels' shares of a move's logit, which are otherwise 1 and -1 in turn.
    MaxPoolOutput "policy.peak.output" = Policy[Channel] { scale: HEAD_ONE, step: 0.6 }
    /// What the threat state adds to those shares.
    PolicyOutput "policy.output" = Policy[ThreatState] { scale: HEAD_ONE, step: 1.8 }
}

/// The tables of one line accumulator.
#[derive(Clone, Copy)]
pub struct LineTables {
    pub bias: Table,
    pub crossings: Table,
    pub codes: Table,
    pub n_tuples: Table,
    pub gates: Table,
}

impl Net {
    /// Both.
    pub const BOTH: [Net; 2] = [Net::Value, Net::Policy];

    /// Its tables.
    pub fn tables(self) -> impl Iterator<Item = Table> {
        Table::ALL.into_iter().filter(move |table| table.spec().net == self)
    }

    /// The tables of its line accumulator.
    pub const fn line_tables(self) -> LineTables {
        use Table::*;
        let (bias, crossings, codes, n_tuples, gates) = match self {
            Net::Value => (ValueBias, ValueCrossings, ValueCodes, ValueNTuples, ValueGates),
            Net::Policy => (PolicyBias, PolicyCrossings, PolicyCodes, PolicyNTuples, PolicyGates),
        };
        LineTables { bias, crossings, codes, n_tuples, gates }
    }
}

impl Spec {
    const fn new(name: &'static str, net: Net, key: Key) -> Spec {
        Spec {
            name,
            net,
            key,
            width: None,
            scale: LINE_ONE,
            start: Start::Zero,
            step: 1.0,
            one_channel_step: None,
            bound: 8.0,
        }
    }

    /// Its step size in weights of this many channels, if they have the table.
    pub fn step_at(&self, channels: usize) -> Option<f32> {
        if channels == 1 { self.one_channel_step } else { Some(self.step) }
    }

    /// Whether the engine's integers hold `value`. They have 16 bits, unless 1 itself needs more.
    pub fn holds(&self, value: i32) -> bool {
        self.scale > GATE_ONE || i16::try_from(value).is_ok()
    }
}

impl Table {
    /// The head's layers, in the order of its inputs.
    pub const HEAD: [Table; 4] =
        [Table::HeadPatterns, Table::HeadLines, Table::HeadCells, Table::HeadMaxPool];

    /// Its rows and their width, in weights of `channels` for `row`. It has no rows in weights that lack it.
    /// With two [`colours`], those for black to move come first and then those for white.
    pub fn shape(self, row: Row, channels: usize) -> [usize; 2] {
        let spec = self.spec();
        let rows = match spec.key {
            _ if spec.step_at(channels).is_none() => 0,
            Key::Single => 1,
            Key::Code | Key::Pattern => 2 * Patterns::of(row).code_count(),
            Key::Crossing => 2 * 256,
            Key::ClassPair | Key::Distances => 256,
            Key::NTuple => NTuple::COUNT,
            Key::Step => REACH * Arm::COUNT,
            Key::Arrangement => ARRANGEMENTS,
            Key::Bearing => BEARINGS,
            Key::ThreatState => Threats::STATES,
            Key::Unit => HIDDEN,
            Key::StateUnits => Threats::STATES * HIDDEN / UNITS_IN_ROW,
            Key::Channel => channels,
        };
        [rows * colours(row), spec.width.unwrap_or(channels)]
    }

    /// Whether row `index` involves no stone. Such rows stay zero, so an empty stretch of board counts for
    /// nothing, and weights carry over between sizes.
    pub fn is_blank(self, row: Row, index: usize) -> bool {
        match self.spec().key {
            Key::Pattern => {
                Patterns::of(row).is_blank(Code::from_index(index / 2 % Patterns::of(row).code_count()))
            }
            Key::Crossing => (index / 2).is_multiple_of(256),
            _ => false,
        }
    }
}

/// The sets of weights that `row` takes. In renju the colours play different games, so each has its own.
pub fn colours(row: Row) -> usize {
    if row.kind == RowKind::Renju { 2 } else { 1 }
}

/// How many times the memory of 16 channels for one colour is taken by weights of `channels` for `row`, at most.
pub fn bulk(row: Row, channels: usize) -> usize {
    channels.div_ceil(16) * colours(row)
}

/// Evaluates `$work` with the constant `$L` set to the vector width that holds `$channels`.
macro_rules! with_width {
    ($channels:expr, $L:ident => $work:expr) => {
        match $channels {
            ..=16 => {
                const $L: usize = 16;
                $work
            }
            32 => {
                const $L: usize = 32;
                $work
            }
            _ => {
                const $L: usize = 64;
                $work
            }
        }
    };
}
pub(crate) use with_width;
