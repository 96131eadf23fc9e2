//! A change to any of these values orphans stored games.

use crate::support::*;

#[test]
fn keys_and_game_ids_never_change() {
    let lists = "cats = ['idle.wasm']\nmice = ['idle.wasm', { name = 'twin', path = 'idle.wasm' }]";
    let files = [
        "[wumpus]\ngames = 1\nguessers = ['idle.wasm']".to_owned(),
        "seed = -7\n[wumpus]\ngames = 1\nboards = 'uniform'\nguessers = ['idle.wasm']".into(),
        "seed = 18446744073709551616\n[wumpus]\nboards = [132]\nguessers = ['idle.wasm']".into(),
        format!("seed = 'é \"x\"'\n[fluffy-cat]\ngames = 1\n{lists}"),
        format!(
            "limits = {{ fuel-per-turn = 50, fuel-per-game = 600, memory-mib = 7 }}
             [fluffy-cat]\nmax-rounds = 8\nstarts = [[3, -4]]\n{lists}"
        ),
        "[wumpus]\ngames = 1\nguessers = [{ path = 'idle.wasm', params = { b = 0.5, a = 'é', c = true } }]".into(),
    ];
    let pinned = files.map(|file| {
        let desk = Desk::with(&file);
        desk.wat(
            "idle.wasm",
            r#"(module (func (export "guesser_v1_turn") (param i32 i32) (result i32) i32.const 0)
                 (func (export "cat_v1_turn") (param i64) (result i32) i32.const 0)
                 (func (export "mouse_v1_turn") (param i32 i32 i32 i32) (result i32) i32.const 82))"#,
        );
        let id = desk.games().last().unwrap()["id"].clone();
        let query = "SELECT lower(hex(key)), digest FROM pairings, games";
        let (key, digest): (String, i64) = desk.database().query_row(query, [], |row| row.try_into()).unwrap();
        format!("{key} {} {digest}", id.as_str().unwrap())
    });
    insta::assert_snapshot!(pinned.join("\n"));
}
