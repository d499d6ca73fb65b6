//! Mirror images of plans.

use std::collections::HashMap;

use super::plan::{Plan, Plans};
use crate::game::{Size, Symmetry};

/// Turns plans about the middle of a [`Size::frame`], and each step only once.
pub struct Images<'a> {
    plans: &'a Plans,
    frame: Size,
    made: HashMap<(Plan, Symmetry), Plan>,
}

impl<'a> Images<'a> {
    /// For a board of this `size`.
    pub fn new(plans: &'a Plans, size: Size) -> Images<'a> {
        Images { plans, frame: size.frame(), made: HashMap::new() }
    }

    /// The image of `plan`. On a board with an even side it has other edges, so it may fail where `plan` wins.
    pub fn of(&mut self, plan: &Plan, symmetry: Symmetry) -> Plan {
        let Some(step) = plan.step().filter(|_| symmetry != Symmetry::IDENTITY) else { return plan.clone() };
        if let Some((original, first)) = plan.origin() {
            return self.of(original, first.then(symmetry));
        }
        let key = (plan.clone(), symmetry);
        if let Some(image) = self.made.get(&key) {
            return image.clone();
        }
        let image = step.turned(symmetry, self.frame, |next| self.of(next, symmetry));
        let image = self.plans.with_origin(image, Some(key.clone()));
        self.made.insert(key, image.clone());
        image
    }
}
