//! What configs are accepted, and how the rest are refused.

use super::*;

fn parse(text: &str) -> Result<Config, String> {
    ConfigFile::parse(text).map(|file| file.config(None))
}

#[test]
fn the_shipped_configs_load_and_read_back() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/configs")).unwrap();
    let configs: Vec<Config> =
        folder.map(|entry| ConfigFile::load(&entry.unwrap().path()).unwrap().config(None)).collect();
    assert!(configs.contains(&ConfigFile::built_in().config(None)));
    for config in configs {
        assert_eq!(parse(&config.to_toml()).as_ref(), Ok(&config));
        assert_eq!(parse(&config.recipe()).unwrap().difference(&config), None);
    }
}

#[test]
fn unknown_keys_and_bad_values_are_refused_with_their_line() {
    for (text, line, cause) in [
        ("seed = 1\n\nsede = 2", 3, "unknown field `sede`"),
        ("[tune]\nlanes = 16\nepoch = 2", 3, "unknown field `epoch`"),
        ("# a note\n[tune]\nepochs = 0", 3, "tune.epochs must be from 1 to 10000, not 0"),
        ("seed = 1\ntune.lanes = 8", 2, "tune.lanes must be 1, 16, 32 or 64, not 8"),
        ("\n[tune]\nlearning_rate = nan", 3, "not NaN"),
        ("\nrules = \"toto:9,3\"", 2, "N is 3 to 7"),
        ("rules = \"toto:3,3\"\n[selfplay]\nopening_stones = [1, 9]", 3, "from 0 to 4, not 9"),
        ("[selfplay]\ngames = -5", 2, "-5"),
        ("[gate]\nsprt = [5, 0]", 2, "gate.sprt is no test"),
        ("[search]\naspiration = 50\nfutility = 3", 3, "search.futility is no search parameter"),
        ("[slurm]\nshards = 0", 2, "slurm.shards must be from 1"),
        ("[slurm]\noptions = ['-p', 'short']", 2, "one long option"),
        ("\n\nminutes = 2,5", 3, ""),
    ] {
        let message = parse(text).unwrap_err();
        assert!(
            message.starts_with(&format!("line {line} ")) && message.contains(cause),
            "{text:?}: {message}"
        );
    }
}

#[test]
fn only_what_changes_the_weights_is_a_difference() {
    let difference = |text| Config::default().difference(&parse(text).unwrap());
    assert_eq!(
        difference("generations = 9\nminutes = 2\nthreads = 3\ndisk_mb = 5\ntune.memory_mb = 200"),
        None
    );
    assert_eq!(difference("[slurm]\nshards = 3"), None);
    assert_eq!(difference("tune.lanes = 1").unwrap(), "tune.lanes was 16 and is now 1");
    assert_eq!(difference("selfplay.balance = 9").unwrap(), "selfplay.balance was unset and is now 9");
}
