//! Rows of text, as aligned columns or as CSV.

use std::fmt;

/// A header and its rows.
pub struct TextTable(Vec<Vec<String>>);

impl TextTable {
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> TextTable {
        TextTable(vec![header.into_iter().map(|name| name.to_string()).collect()])
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.0.push(row.into_iter().collect());
    }

    pub fn csv(&self) -> String {
        let line =
            |row: &Vec<String>| row.iter().map(|cell| csv_field(cell)).collect::<Vec<_>>().join(",") + "\n";
        self.0.iter().map(line).collect()
    }
}

/// A field that a spreadsheet takes for a number or for text, never for a formula.
fn csv_field(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    let text = if is_formula { format!("'{text}") } else { text.into() };
    if text.contains([',', ';', '"', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column| self.0.iter().filter_map(|row| Some(row.get::<usize>(column)?.chars().count())).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        let line = |row: &Vec<String>| {
            let padded: String =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
            padded.trim_end().to_owned()
        };
        f.write_str(&self.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_a_spreadsheet() {
        let table = TextTable::new(["=1+1", "-12.5", "a,\"b\"", "@x"]);
        assert_eq!(table.csv(), "'=1+1,-12.5,\"a,\"\"b\"\"\",'@x\n");
    }
}
