//! The weights inside the binary: one slot for each kind of row.

use std::sync::Arc;

use crate::game::{Family, Rules};
use crate::model::Weights;

const FIVE: &[u8] = include_bytes!("../../weights/five.weights");
const STANDARD: &[u8] = include_bytes!("../../weights/standard.weights");
const TOTO: [&[u8]; 5] = [
    include_bytes!("../../weights/toto3.weights"),
    include_bytes!("../../weights/toto4.weights"),
    include_bytes!("../../weights/toto5.weights"),
    include_bytes!("../../weights/toto6.weights"),
    include_bytes!("../../weights/toto7.weights"),
];

/// The embedded weights for `rules`, through the same checks as a file.
pub fn weights_for(rules: Rules) -> Arc<Weights> {
    let bytes = match rules.family() {
        Family::Connect5 | Family::Freestyle => FIVE,
        Family::Standard => STANDARD,
        Family::Toto => TOTO[rules.row().length - 3],
    };
    Arc::new(Weights::from_bytes(bytes).expect("the embedded weights are sound"))
}
