//! What configs are accepted, and how the rest are refused.

use super::*;

fn parse(text: &str) -> Result<Config, String> {
    ConfigFile::parse(text).map(|file| file.config(None))
}

#[test]
fn the_shipped_configs_load_and_read_back() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/configs")).unwrap();
    let files: Vec<ConfigFile> =
        folder.map(|entry| ConfigFile::load(&entry.unwrap().path()).unwrap()).collect();
    let configs = files.iter().flat_map(ConfigFile::stages).map(|stage| stage.config(None));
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
        ("[selfplay]\nnodes = [100, 0]", 2, "selfplay.nodes must be from 1"),
        ("[tune]\nbatch = []", 2, "must have 1 to 10 entries, not 0"),
        ("[tune]\nbatch = [64, 1.5]", 2, "1.5"),
        ("[gate]\nsprt = [5, 0]", 2, "gate.sprt is no test"),
        ("[search]\naspiration = 50\nfutility = 3", 3, "search.futility is no search parameter"),
        ("[slurm]\nshards = 0", 2, "slurm.shards must be from 1"),
        ("[slurm]\noptions = ['-p', 'short']", 2, "one long option"),
        ("\n\nminutes = 2,5", 3, ""),
        ("[selfplay]\nopening_stones = [1, 2, 3]", 2, "must have 2 entries, not 3"),
        ("[gate]\n\nsprt = [5]", 3, "must have 2 entries, not 1"),
        ("[selfplay]\nbalance = 9\nopenings = 'a.txt'", 3, "leaves no use for"),
        ("[[stage]]\nseed = 2\n[[stage]]\ntune.epochs = 0", 4, "tune.epochs must be from 1"),
        ("tune.epochs = 0\n[[stage]]\nseed = 2", 1, "tune.epochs must be from 1"),
        ("[[stage]]\n[[stage]]\nrules = 'toto:3,3'", 3, "must fit the weights of the first stage"),
        ("[[stage]]\nsede = 2", 2, "unknown field `sede`"),
        ("\nstage = 2", 2, "[[stage]]"),
        ("\nstage = [1]", 2, "[[stage]]"),
    ] {
        let message = parse(text).unwrap_err();
        assert!(
            message.starts_with(&format!("line {line} ")) && message.contains(cause),
            "{text:?}: {message}"
        );
    }
}

#[test]
fn a_config_with_no_key_is_refused() {
    for text in ["", "\n  \n", "# rules = 'connect5'\n"] {
        assert!(parse(text).unwrap_err().contains("is empty"));
    }
}

#[test]
fn the_default_config_and_a_one_line_config_are_the_recipe() {
    let recipe = ConfigFile::default().config(None);
    assert_eq!(parse(include_str!("../../../configs/default.toml")).as_ref(), Ok(&recipe));
    assert_eq!(parse("seed = 1").as_ref(), Ok(&recipe));
    let pinned = parse("selfplay.nodes = 77").unwrap();
    assert!(
        pinned.selfplay.at(0).nodes == 77
            && pinned.selfplay.at(1 << 40).nodes == 77
            && pinned.tune == recipe.tune
    );
}

#[test]
fn a_config_that_an_earlier_release_stored_keeps_its_meaning() {
    let file = ConfigFile::parse_stored("tune.epochs = 2\n[[stage]]\nminutes = 3\n[[stage]]\ngate.pairs = 0")
        .unwrap();
    for file in [ConfigFile::parse_stored(&file.to_toml()).unwrap(), file] {
        let [first, second] = [0, 1].map(|stage| file.stages()[stage].config(None));
        assert_eq!([first.generations, second.generations], [None, Some(20)]);
        assert!(first.is_pinned() && !first.gate.trial && first.gate.pairs == 100 && first.tune.epochs == 2);
        assert!(
            second.selfplay.at(0).nodes == 1200 && second.tune.lookahead == 0.0 && second.minutes.is_none()
        );
    }
    let new = ConfigFile::parse("[[stage]]").unwrap();
    let stored = ConfigFile::parse_stored(&new.to_toml()).unwrap();
    assert_eq!(stored.stages()[0].config(None), new.stages()[0].config(None));
}

#[test]
fn a_stage_overrules_the_shared_keys_and_the_command_line_overrules_both() {
    let text = "selfplay.nodes = 1200\ntune = { epochs = 2, window = 3 }\n[[stage]]\n[[stage]]\ntune.epochs = 5\nselfplay.nodes = 9";
    let mut file = ConfigFile::parse(text).unwrap();
    let facts = |file: &ConfigFile| {
        let configs = file.stages().into_iter().map(|stage| stage.config(None));
        Vec::from_iter(
            configs.map(|config| (config.tune.epochs, config.tune.window.at(0), config.selfplay.nodes.at(0))),
        )
    };
    assert_eq!(facts(&file), [(2, 3, 1200), (5, 3, 9)]);
    file.set(&"selfplay.nodes = 40".parse().unwrap()).unwrap();
    assert_eq!(facts(&file), [(2, 3, 40), (5, 3, 40)]);
    assert_eq!(facts(&ConfigFile::parse(&file.to_toml()).unwrap()), facts(&file));
}

#[test]
fn an_override_is_read_as_a_shell_user_writes_it() {
    for (typed, meant) in [
        ("rules=toto:7,5", "rules = 'toto:7,5'"),
        ("minutes=.5", "minutes = 0.5"),
        ("tune.learning_rate=1e-3", "tune.learning_rate = 0.001"),
        ("tune.lookahead=1", "tune.lookahead = 1.0"),
        ("gate.sprt=0,20", "gate.sprt = [0.0, 20.0]"),
        ("slurm.options=['--time=5']", "slurm.options = ['--time=5']"),
    ] {
        let mut file = ConfigFile::parse("seed = 1").unwrap();
        file.set(&typed.parse().unwrap()).unwrap();
        assert_eq!(Ok(file.config(None)), parse(meant), "{typed}");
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

#[test]
fn each_stage_has_another_seed_unless_it_gives_its_own() {
    let seeds = |file: &ConfigFile| Vec::from_iter(file.stages().iter().map(|stage| stage.config(None).seed));
    let mut file = ConfigFile::parse("[[stage]]\n[[stage]]\n[[stage]]\nseed = 1\n[[stage]]").unwrap();
    assert_eq!(seeds(&file), [1, 1_000_001, 1, 3_000_001]);
    file.set(&"seed=7".parse().unwrap()).unwrap();
    assert_eq!(seeds(&ConfigFile::parse(&file.to_toml()).unwrap()), [7, 1_000_007, 7, 3_000_007]);
}
