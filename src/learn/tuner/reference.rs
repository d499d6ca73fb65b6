//! The model's specification: in plain floats, from scratch for each position.
//!
//! The engine's incremental integers and the tuner's fast gradients are both tested against it.

use std::collections::BTreeMap;

use crate::game::{Cell, Direction, Side};
use crate::model::features::RecentMoves;
use crate::model::neighbours::{Neighbourhood, Neighbours};
use crate::model::tables::{HIDDEN, LINE_ONE, MAX_POOL_DIVISOR, Net, POOL_DIVISOR, UNITS_IN_ROW};
use crate::model::{Table, Weights};
use crate::position::{Position, REACH};

type Vector = Vec<f64>;
/// The vector of each forcing cell.
type Forcing = BTreeMap<Cell, Vector>;

/// Every table's rows for one side as the mover, in logits.
#[derive(Clone)]
pub struct Reference {
    pub channels: usize,
    pub tables: [Vec<Vector>; Table::ALL.len()],
}

impl Reference {
    pub fn of(weights: &Weights, mover: Side) -> Reference {
        let floats = |table: Table, row: &[i32]| {
            row.iter().map(|&value| f64::from(value) / f64::from(table.spec().scale)).collect()
        };
        let tables =
            Table::ALL.map(|table| weights.rows_for(table, mover).map(|row| floats(table, row)).collect());
        Reference { channels: weights.channels(), tables }
    }

    /// The logit of the side to move's chance to win.
    pub fn value(&self, position: &Position) -> f64 {
        let on_cells =
            position.empty_cells().iter().map(|cell| self.by_codes(Table::Patterns, position, cell));
        let patterns = self.sum(on_cells.chain([self.row(Table::States, position.threat_state())]));
        if self.channels == 1 {
            return patterns[0];
        }
        let lines = self.lines(Net::Value, position);
        let forcing = self.with_messages(position, self.forcing(Net::Value, position, &lines));
        let empty_board = self.pool((0..Cell::LINES).map(|_| self.row(Table::ValueBias, 0)));
        let inputs = [
            patterns.clone(),
            zip(&self.pool(lines.iter().cloned()), &empty_board, |full, empty| full - empty),
            self.pool(forcing.values().cloned()),
            self.max_pool(&forcing),
        ];
        let unit = |unit: usize| {
            let products = Table::HEAD
                .iter()
                .zip(&inputs)
                .flat_map(|(&table, input)| zip(&self.row(table, unit), input, |a, b| a * b));
            let at = position.threat_state() * HIDDEN + unit;
            let both = |own, by_state| {
                self.row(own, unit)[0] + self.row(by_state, at / UNITS_IN_ROW)[at % UNITS_IN_ROW]
            };
            (both(Table::HeadBias, Table::StateBias) + products.sum::<f64>()).max(0.0)
                * both(Table::HeadOutput, Table::StateOutput)
        };
        patterns[0] + (0..HIDDEN).map(unit).sum::<f64>()
    }

    /// The logit of playing on each of `cells`.
    pub fn policy(&self, position: &Position, cells: &[Cell]) -> Vec<f64> {
        let line_accumulator = (self.channels > 1).then(|| {
            let lines = self.lines(Net::Policy, position);
            let forcing = self.forcing(Net::Policy, position, &lines);
            (self.context(position, &forcing), lines, forcing)
        });
        let logit = |&cell: &Cell| {
            let distances = RecentMoves::of(position).distances(cell).into();
            let by_codes =
                self.by_codes(Table::MoveCodes, position, cell)[usize::from(position.is_threatened())];
            let by_lines = line_accumulator.as_ref().map_or(0.0, |([shift, output], lines, forcing)| {
                let setting = [
                    self.row(Table::PolicyDistances, distances),
                    shift.clone(),
                    self.signals(position, forcing, cell),
                ];
                let vector =
                    self.sum(setting.into_iter().chain([self.cell(Net::Policy, position, lines, cell)]));
                zip(&vector, output, |channel, share| channel.max(0.0) * share).iter().sum()
            });
            by_codes + self.row(Table::MoveDistances, distances)[0] + by_lines
        };
        cells.iter().map(logit).collect()
    }

    /// Each line of a line accumulator: its bias, plus both sides' crossings on its empty cells.
    fn lines(&self, net: Net, position: &Position) -> Vec<Vector> {
        let mut lines = vec![self.row(net.line_tables().bias, 0); Cell::LINES];
        for cell in position.empty_cells().iter() {
            for (role, crossings) in position.spot(cell).crossings(position.patterns()).chunks(4).enumerate()
            {
                for (line, &crossing) in cell.lines().into_iter().zip(crossings) {
                    lines[line] = add(
                        &lines[line],
                        &self.row(net.line_tables().crossings, 2 * usize::from(crossing) + role),
                    );
                }
            }
        }
        lines
    }

    /// A cell's vector: its codes and its four n-tuples, plus its four rectified lines through their gates.
    fn cell(&self, net: Net, position: &Position, lines: &[Vector], cell: Cell) -> Vector {
        let gated = |(line, pair): (usize, usize)| {
            zip(&lines[line], &self.row(net.line_tables().gates, pair), |sum, gate| sum.max(0.0) * gate)
        };
        let gated = cell.lines().into_iter().zip(position.spot(cell).class_pairs()).map(gated);
        let n_tuples = position.n_tuples(cell);
        let n_tuples = n_tuples.map(|n_tuple| self.row(net.line_tables().n_tuples, n_tuple.index()));
        self.sum(gated.chain(n_tuples).chain([self.by_codes(net.line_tables().codes, position, cell)]))
    }

    fn forcing(&self, net: Net, position: &Position, lines: &[Vector]) -> Forcing {
        position.forcing_cells().iter().map(|cell| (cell, self.cell(net, position, lines, cell))).collect()
    }

    /// Each forcing cell's vector, plus its neighbours' messages through their gates. A message is a layer of the
    /// sender's own rectified vector.
    fn with_messages(&self, position: &Position, forcing: Forcing) -> Forcing {
        let (cells, mut vectors): (Vec<Cell>, Vec<Vector>) = forcing.into_iter().unzip();
        let message = |own: &Vector| {
            let channel = |channel| {
                zip(&self.row(Table::MessageLayer, channel), own, |a, b| a * b.max(0.0)).iter().sum()
            };
            add(&self.row(Table::MessageBias, 0), &(0..self.channels).map(channel).collect::<Vector>())
        };
        let messages: Vec<Vector> = vectors.iter().map(message).collect();
        let mut neighbourhood = Neighbourhood::new(position.patterns());
        cells.iter().for_each(|&cell| neighbourhood.push(cell, position.spot(cell)));
        for Neighbours { places, arrangements, bearings } in neighbourhood.neighbours() {
            for nth in 0..2 {
                let [own, other] = [places[nth], places[1 - nth]].map(usize::from);
                let gate = add(
                    &self.row(Table::Arrangements, arrangements[nth].into()),
                    &self.row(Table::Bearings, bearings[nth].into()),
                );
                vectors[own] =
                    add(&vectors[own], &zip(&messages[other], &gate, |message, gate| message * gate));
            }
        }
        cells.into_iter().zip(vectors).collect()
    }

    /// What reaches `cell` from the forcing cells in line with it: their rectified vectors, each through two gates.
    fn signals(&self, position: &Position, forcing: &Forcing, cell: Cell) -> Vector {
        let mut signals = Vec::new();
        for (&sender, vector) in
            forcing.iter().filter(|(sender, _)| **sender != cell && sender.is_in_line(cell, REACH + 1))
        {
            let (dx, dy) = (cell.x() as i32 - sender.x() as i32, cell.y() as i32 - sender.y() as i32);
            let steps = dx.abs().max(dy.abs());
            for (direction, way) in (0..4).flat_map(|direction| [(direction, 0), (direction, 1)]) {
                if sender.along(Direction::ALL[direction], [-steps, steps][way]) == cell {
                    let arm = position.n_tuples(sender)[direction].arms()[way];
                    let gates = zip(
                        &self.row(Table::SignalGates, position.spot(sender).class_pairs()[direction]),
                        &self.row(Table::SignalArms, REACH * arm.index() + steps as usize - 1),
                        |line, step| line * step,
                    );
                    signals.push(zip(vector, &gates, |channel, gate| channel.max(0.0) * gate));
                }
            }
        }
        self.sum(signals.into_iter())
    }

    /// What is added to every move's vector, and each channel's share of its logit.
    fn context(&self, position: &Position, forcing: &Forcing) -> [Vector; 2] {
        let max_pool = self.max_pool(forcing);
        let both = |by_state, by_max_pool| {
            let channel =
                |channel| zip(&self.row(by_max_pool, channel), &max_pool, |a, b| a * b).iter().sum();
            add(
                &self.row(by_state, position.threat_state()),
                &(0..self.channels).map(channel).collect::<Vector>(),
            )
        };
        let signs = [1.0, -1.0].repeat(self.channels / 2);
        [
            both(Table::PolicyStates, Table::MaxPoolShift),
            add(&signs, &both(Table::PolicyOutput, Table::MaxPoolOutput)),
        ]
    }

    /// In each channel, the largest of the forcing cells' rectified vectors, as a layer reads it.
    fn max_pool(&self, forcing: &Forcing) -> Vector {
        let max_pool =
            forcing.values().fold(vec![0.0; self.channels], |most, vector| zip(&most, vector, f64::max));
        max_pool.iter().map(|channel| channel / f64::from(MAX_POOL_DIVISOR)).collect()
    }

    /// The total of some rectified vectors, up to a limit, as the head reads it.
    fn pool(&self, vectors: impl Iterator<Item = Vector>) -> Vector {
        let total = self.sum(vectors.map(|vector| vector.iter().map(|channel| channel.max(0.0)).collect()));
        total
            .iter()
            .map(|channel| channel.min(32_767.0 / f64::from(LINE_ONE)) / f64::from(POOL_DIVISOR))
            .collect()
    }

    /// The row for the mover's code on `cell`, plus that for the other side's.
    fn by_codes(&self, table: Table, position: &Position, cell: Cell) -> Vector {
        let [own, other] = position.spot(cell).code_indices();
        add(&self.row(table, 2 * own), &self.row(table, 2 * other + 1))
    }

    fn row(&self, table: Table, row: usize) -> Vector {
        self.tables[table as usize][row].clone()
    }

    fn sum(&self, vectors: impl Iterator<Item = Vector>) -> Vector {
        vectors.fold(vec![0.0; self.channels], |sum, vector| add(&sum, &vector))
    }
}

fn add(a: &[f64], b: &[f64]) -> Vector {
    zip(a, b, |a, b| a + b)
}

fn zip(a: &[f64], b: &[f64], combine: impl Fn(f64, f64) -> f64) -> Vector {
    a.iter().zip(b).map(|(&a, &b)| combine(a, b)).collect()
}
