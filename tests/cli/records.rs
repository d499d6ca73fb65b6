//! Other programs' records, through the commands that read them.

use crate::support::Workshop;

#[test]
fn a_folder_of_records_keeps_every_result() {
    let shop = Workshop::new();
    std::fs::create_dir(shop.path("all")).unwrap();
    let psq = |moves: &str, league: &str| {
        let body = format!("{moves} A.zip B.zip -1 {league} ").replace(' ', "\r\n");
        format!("Piskvorky 15x15, 11:11, 0\r\n{body}")
    };
    let four = "6,8,0 4,4,0 7,8,0 5,5,7 8,6,7 6,6,7 8,7,7 1,15,7 3,3,7 7,7,7";
    shop.write("all/1.psq", psq(four, "1,Renju"));
    shop.write("all/2.psq", psq("8,8,0 9,9,5 7,9,5 16,1,5", "2,Renju"));
    shop.write("all/3.rif", "<games><game rule='1' bresult='0.5'><move>h8 i9</move></game></games>");
    shop.write("all/4.sgf", "(;GM[4]RU[Soosyrv-8]RE[B+R];B[hh];W[];B[ii])");
    let sgf = shop.run("export all");
    let wanted =
        ["RE[W+]GC[lost by a forbidden", "RE[B+]GC[forfeit: 16,1", "RE[0]", "RE[B+];B[hh];W[];B[ii])"];
    assert_eq!(sgf.lines().count(), wanted.len());
    for (game, words) in sgf.lines().zip(wanted) {
        assert!(game.contains("RU[renju]") && game.contains(words), "{game}");
    }
    assert_eq!(sgf.matches("opening move").count(), 4);
    let said = shop.output("tune all --lanes 1 --epochs 1").stderr;
    let said = String::from_utf8_lossy(&said);
    assert!(said.contains("first player won 2, the second 1, and 1 were drawn"), "{said}");
    assert!(said.contains("1 that are unfinished or forfeited"), "{said}");
}

#[test]
fn a_game_over_several_lines_is_reviewed_whole() {
    let shop = Workshop::new();
    shop.write("score.txt", "1. a1 a2\n2. b1 b2\n3. c1 c2\n4. d1 pass\n5. e1\n");
    let review = shop.json("analyze score.txt --rules standard --nodes 50");
    assert_eq!(
        (review["moves"].as_array().unwrap().len(), &review["result"]),
        (8, &"Black (X) has won".into())
    );
    assert_eq!(shop.json("analyze 'h8 pass' --nodes 50")["to_move"], "first");
}

#[test]
fn go_is_refused_whatever_rules_are_asked_for() {
    let shop = Workshop::new();
    shop.write("go.sgf", "(;GM[1]SZ[19]KM[7.5];B[dd];W[pp])");
    for line in ["export go.sgf", "tune go.sgf --rules freestyle:19", "analyze go.sgf"] {
        shop.refuses(line, &["go.sgf", "line 1", "is Go"]);
    }
}

#[test]
fn every_line_of_a_tree_is_an_opening() {
    let shop = Workshop::new();
    shop.write("tree.sgf", "(;GM[4]SZ[9];B[ee](;W[ed](;B[ec])(;B[fc]))(;W[fd];B[gc]))");
    let play = "match zero embedded --rules freestyle:9 --nodes 10 --openings tree.sgf";
    assert!(shop.run(play).contains("in 6 games"));
    assert!(shop.run(&format!("{play} --opening-plies 2")).contains("in 4 games"));
}
