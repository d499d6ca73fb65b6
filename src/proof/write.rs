//! Between a proof in memory and its file.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use super::file::{BLOCK, Header, Link, ProofFile, VERSION, code, numbered_cells};
use super::images::Images;
use super::plan::{Plan, Plans, Proof};
use super::statement::stones;
use super::strategy::Step;
use crate::envelope::{self, Fault, Kind};
use crate::error::{Error, Result};
use crate::game::{Cell, Side, Symmetry};

/// Steps that are linked to this often come first in the file, where their numbers are short.
const POPULAR: u32 = 3;
/// A mirror image of fewer steps is written out, since each link to one takes a byte more.
const WORTH_TURNING: u32 = 8;

impl Proof {
    /// Reads all of the file at `path`.
    pub fn load(path: &Path, plans: &Plans) -> Result<Proof> {
        Proof::of_file(&ProofFile::load(path)?, plans).map_err(|fault| Error::in_file(path, fault))
    }

    /// Reads every step of `file`.
    pub fn of_file(file: &ProofFile, plans: &Plans) -> Result<Proof, Fault> {
        let damaged = |at: usize| Fault::Damaged(format!("step {at} makes no sense"));
        // Each plan, with the length of its longest line.
        let mut read: Vec<(Plan, usize)> = Vec::new();
        let mut images = Images::new(plans, file.statement().start().rules().size());
        let mut find = |read: &[(Plan, usize)], link| match link {
            Link::Five => (Plan::Five, 0),
            Link::Open(score) => (Plan::Open(score), 0),
            Link::Step(number, symmetry) => {
                let (plan, length) = &read[number as usize];
                (images.of(plan, symmetry), *length)
            }
        };
        for block in 0..(file.steps() as usize).div_ceil(BLOCK) {
            for (Step { cell, is_mirrored, replies, otherwise }, is_whole) in file.block(block) {
                let (otherwise, below) = find(&read, otherwise);
                let length = 1 + replies.iter().map(|&(_, link)| find(&read, link).1).fold(below, usize::max);
                let replies = replies.into_iter().map(|(reply, link)| (reply, find(&read, link).0)).collect();
                let plan = plans.of(Step { cell, is_mirrored, replies, otherwise });
                if plan.is_whole() != is_whole || length > Cell::SLOTS {
                    return Err(damaged(read.len()));
                }
                read.push((plan, length));
            }
            if read.len() < (file.steps() as usize).min((block + 1) * BLOCK) {
                return Err(damaged(read.len()));
            }
        }
        let root = file.root().ok_or_else(|| damaged(read.len()))?;
        Ok(Proof { statement: file.statement().clone(), plan: find(&read, root).0 })
    }

    /// Its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer { cells: vec![0; Cell::SLOTS], ..Writer::default() };
        for (number, cell) in (0..).zip(numbered_cells(&self.statement)) {
            writer.cells[cell.index()] = number;
        }
        for plan in popular(&self.plan) {
            writer.add(plan);
        }
        let root = writer.add(&self.plan);
        writer.offsets.push(writer.body.len() as u32);
        writer.link(root, Link::Five);

        let (start, Writer { body, offsets, numbers, .. }) = (self.statement.start(), writer);
        let header = Header {
            rules: start.rules(),
            stones: stones(start)
                .map(|own| own.iter().map(|cell| (cell.x() as u8, cell.y() as u8)).collect()),
            first_moves: start.to_move() == Side::First,
            first_attacks: self.statement.attacker() == Side::First,
            steps: numbers.len() as u32,
            offsets,
            checksum: crc32fast::hash(&body),
        };
        [envelope::write_header(Kind::Proof, VERSION, &header), body].concat()
    }
}

/// The plan that the file holds for this one, and the symmetry that leads from there to here.
fn as_written(plan: &Plan) -> (&Plan, Symmetry) {
    plan.origin().filter(|_| plan.size() >= WORTH_TURNING).unwrap_or((plan, Symmetry::IDENTITY))
}

/// The plans that are often linked to, the most often first.
fn popular(root: &Plan) -> Vec<&Plan> {
    let (mut links, mut found, mut pending) = (HashMap::<&Plan, u32>::new(), Vec::new(), vec![root]);
    while let Some((plan, _)) = pending.pop().map(as_written) {
        let count = links.entry(plan).or_default();
        *count += 1;
        match *count {
            1 => pending.extend(plan.step().into_iter().flat_map(Step::plans)),
            POPULAR => found.push(plan),
            _ => {}
        }
    }
    found.sort_by_cached_key(|plan| Reverse(links[plan] / plan.size().max(1)));
    found
}

#[derive(Default)]
struct Writer<'a> {
    /// Each cell's number, by its index.
    cells: Vec<u32>,
    numbers: HashMap<&'a Plan, u32>,
    offsets: Vec<u32>,
    body: Vec<u8>,
}

impl<'a> Writer<'a> {
    /// Writes the steps of `plan` that are not there yet, each after those that it leads to.
    fn add(&mut self, plan: &'a Plan) -> Link {
        let (plan, symmetry) = as_written(plan);
        let step = match (plan, self.numbers.get(plan)) {
            (Plan::Five, _) => return Link::Five,
            (&Plan::Open(score), _) => return Link::Open(score),
            (_, Some(&number)) => return Link::Step(number, symmetry),
            (Plan::Attack(step), None) => step,
        };
        let mut replies: Vec<_> = step.replies.iter().map(|(reply, plan)| (self.add(plan), *reply)).collect();
        let (otherwise, number) = (self.add(&step.otherwise), self.numbers.len() as u32);
        if (number as usize).is_multiple_of(BLOCK) {
            self.offsets.push(self.body.len() as u32);
        }
        self.number(self.cells[step.cell.index()]);
        self.number(
            (replies.len() as u32) << 2 | u32::from(step.is_mirrored) << 1 | u32::from(!plan.is_whole()),
        );
        self.link(otherwise, Link::Five);
        replies.sort();
        replies.into_iter().fold(otherwise, |before, (link, reply)| {
            self.number(self.cells[reply.index()]);
            self.link(link, before);
            link
        });
        self.numbers.insert(plan, number);
        Link::Step(number, symmetry)
    }

    fn link(&mut self, link: Link, before: Link) {
        match link {
            Link::Five => self.number(code::FIVE),
            _ if link == before => self.number(code::AS_BEFORE),
            Link::Open(None) => self.number(code::UNSEEN),
            Link::Open(Some(score)) => {
                self.number(code::OPEN);
                self.number(score.cast_unsigned().into());
            }
            Link::Step(number, symmetry) => {
                if symmetry != Symmetry::IDENTITY {
                    self.number(code::TURNED + u32::from(symmetry.number()) - 1);
                }
                let back = self.numbers.len() as u32 - 1 - number;
                self.number(code::STEP + (2 * number).min(2 * back + 1));
            }
        }
    }

    fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.body.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.body.push(number as u8);
    }
}
