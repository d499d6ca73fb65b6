//! The modules of `web/src`, joined into one script for each page.

macro_rules! modules {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../web/src/", $name, ".js")))),*] };
}

const MODULES: &[(&str, &str)] = modules! {
    "address" "analyse" "app" "board" "chooser" "drawing" "engine" "files" "findings" "graph" "markup"
    "packed" "play" "referee" "report" "review" "reviews" "save" "stepper" "store" "theme" "thinker"
    "verdicts" "worker"
};

/// The module called `entry`, after all that it imports. They share one scope, so no two may declare the
/// same name at their top. An import takes one line.
pub fn script(entry: &str) -> String {
    let mut text = String::from("\"use strict\";\n");
    append(entry, &mut Vec::new(), &mut text);
    text
}

fn append<'a>(name: &'a str, seen: &mut Vec<&'a str>, text: &mut String) {
    if seen.contains(&name) {
        return;
    }
    seen.push(name);
    let (_, source) = MODULES.iter().find(|module| module.0 == name).expect("every module is listed");
    for line in source.lines() {
        match line.strip_prefix("import ").and_then(|rest| rest.strip_suffix(".js\";")?.rsplit_once("\"./")) {
            Some((_, imported)) => append(imported, seen, text),
            None => text.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_script_keeps_an_import_or_declares_a_name_twice() {
        for entry in ["app", "report", "reviews", "worker"] {
            let text = script(entry);
            let declared = text.lines().filter_map(|line| {
                let starts = ["const ", "let ", "class ", "function ", "async function "];
                starts.iter().find_map(|start| line.strip_prefix(start))?.split([' ', '(']).next()
            });
            let mut names: Vec<&str> = declared.collect();
            names.sort_unstable();
            assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None, "{entry}");
            assert!(
                !names.is_empty() && !text.contains("\nimport ") && !text.contains("</script"),
                "{entry}"
            );
        }
    }
}
