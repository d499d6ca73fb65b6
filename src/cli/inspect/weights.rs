//! Weights: where they came from, what their patterns are worth, and what changed between two sets.

use serde_json::{Value, json};

use super::{Description, facts};
use crate::cli::table::TextTable;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::model::{self, Score, Weights, Worth};
use crate::position::Patterns;
use crate::search::Params;

/// Each class of line alone, strongest first, then the `top` weightiest of the rest.
pub fn describe(weights: &Weights, top: usize) -> Description {
    let patterns = Patterns::of(weights.rules().row());
    let mut table = TextTable::new(["to move", "waiting", "pattern"]);
    let mut list = Vec::new();
    for worth @ Worth { code, to_move, waiting, .. } in Worth::listed(weights, top) {
        table.push([format!("{to_move:>+7}"), format!("{waiting:>+7}"), worth.draw(patterns)]);
        list.push(json!({ "code": code.index(), "pattern": worth.draw(patterns), "to_move": to_move, "waiting": waiting }));
    }
    let mut json = identity(weights);
    json["patterns"] = list.into();
    let tables = tables(weights, &mut json);
    Description { text: format!("{}\n\n{tables}\n\n{}\n{table}", provenance(weights), legend(weights)), json }
}

/// The model's tables, with their shapes and the size of their values.
fn tables(weights: &Weights, json: &mut Value) -> TextTable {
    let (mut shown, mut list) =
        (TextTable::new(["table", "rows", "width", "root mean square", "largest"]), Vec::new());
    for table in model::Table::ALL.into_iter().filter(|&table| weights.uses(table)) {
        let (name, [rows, width]) = (table.spec().name, weights.shape(table));
        let [rms, largest] = weights.magnitudes(table);
        shown.push([
            name.into(),
            rows.to_string(),
            width.to_string(),
            format!("{rms:.3}"),
            format!("{largest:.3}"),
        ]);
        list.push(json!({ "name": name, "rows": rows, "width": width, "rms": rms, "largest": largest }));
    }
    json["tables"] = list.into();
    shown
}

/// The `top` patterns whose worth moved most.
pub fn compare(before: &Weights, after: &Weights, top: usize) -> Result<Description> {
    after.check_fits(before.rules()).map_err(Error::input)?;
    let patterns = Patterns::of(before.rules().row());
    let (pairs, all) = Worth::changes(before, after);

    let mut table = TextTable::new(["to move", "waiting", "pattern"]);
    let mut list = Vec::new();
    for (old, new) in pairs.iter().take(top) {
        let (to_move, waiting) = ([old.to_move, new.to_move], [old.waiting, new.waiting]);
        let [left, right] = [to_move, waiting].map(|[old, new]| format!("{old:>+5} -> {new:>+5}"));
        table.push([left, right, old.draw(patterns)]);
        list.push(json!({ "code": old.code.index(), "pattern": old.draw(patterns), "to_move": to_move, "waiting": waiting }));
    }
    let mut text = format!(
        "{}\n\n{}\n\n{} of {all} patterns changed",
        provenance(before),
        provenance(after),
        pairs.len()
    );
    if !list.is_empty() {
        text += &format!("\n{}\n{table}", legend(after));
    }
    let json = json!({
        "kind": "comparison", "before": identity(before), "after": identity(after), "changed": pairs.len(), "patterns": list,
    });
    Ok(Description { text, json })
}

fn identity(weights: &Weights) -> Value {
    json!({
        "kind": "weights", "weights": weights.id(), "rules": weights.rules(), "lanes": weights.channels(),
        "origin": weights.origin, "search": weights.search,
    })
}

fn provenance(weights: &Weights) -> String {
    let parameter = |(name, value): (&String, &i32)| {
        let remark = if Params::RETIRED.contains(&name.as_str()) { " (no longer does anything)" } else { "" };
        format!("{name} = {value}{remark}\n")
    };
    let rows = [
        ("weights", weights.id()),
        ("rules", format!("{} ({})", weights.rules(), weights.rules().row())),
        ("channels", weights.channels().to_string()),
        ("search", weights.search.iter().map(parameter).collect()),
    ];
    facts(rows.into_iter().chain(weights.origin.iter().map(|(key, value)| (key.as_str(), value.clone()))))
}

fn legend(weights: &Weights) -> String {
    let alone = if weights.channels() > 1 { ", on an otherwise empty board" } else { "" };
    let owner = if weights.rules() == Rules::RENJU { "Black as the owner" } else { "the owner" };
    format!(
        "* is an empty cell, X its owner's stone, + another line through the cell; lines end at a block.\n\
         Values are for {owner}{alone}; {} is one logit.",
        Score::PER_LOGIT
    )
}
