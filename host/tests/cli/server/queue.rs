//! The queue under slow bots, kills and a full disk.

use std::path::Path;

use super::support::{Server, eventually};
use super::{HUNT, WASM, quick, sweeper};
use crate::support::{Desk, row};

/// About 10⁸ fuel a game, so that 100,000 games take hours.
fn slow(start: u32) -> Vec<u8> {
    let spin = "(global.set $n (i32.const 0))
        (loop (br_if 0 (i32.lt_u (global.set $n (i32.add (global.get $n) (i32.const 1))) (global.get $n) (i32.const 150000))))";
    sweeper(start, "(global $n (mut i32) (i32.const 0))", spin)
}

#[test]
fn more_slow_entrants_than_workers_delay_only_themselves() {
    let desk = Desk::with(&HUNT.replace("20", "20_000"));
    let server = Server::start(&desk);
    let users =
        Vec::from_iter((0..10).map(|number| server.invite(&desk, &format!("slow{number}"))));
    let ids = Vec::from_iter(
        users.iter().zip(0..).map(|(user, start)| server.upload(user, WASM, slow(start))),
    );
    let is_playing =
        |number: usize| server.entry(&users[number], ids[number])["status"] == "playing";
    eventually(|| (0..10).all(is_playing).then_some(()));

    server.enter(&server.invite(&desk, "Ada"), WASM, quick(0));
    assert!((0..10).all(is_playing));
    assert_eq!(
        (server.names(), &server.standings()["finished"]),
        (vec!["Ada".into(), "sweeper".into()], &true.into())
    );
    server.browse(&users[0], "GET /entries", "").says(" to play");

    // Nor does it delay its owner's next try.
    server.enter(&users[0], WASM, quick(1));
    assert_eq!(server.entry(&users[0], ids[0])["status"], "replaced");

    let workers = server.workers();
    assert!((1..=16).contains(&workers.len()));
    drop(server);
    let is_gone = |id: &String| Path::new(&format!("/proc/{id}/exe")).read_link().is_err();
    eventually(|| workers.iter().all(is_gone).then_some(()));
}

#[test]
fn an_entry_whose_worker_keeps_dying_is_rejected_with_that_reason() {
    let desk = Desk::with(&HUNT.replace("20", "20_000"));
    let server = Server::start(&desk);
    let ada = server.invite(&desk, "Ada");
    let good = server.enter(&ada, WASM, quick(0));
    let id = server.upload(&ada, WASM, slow(0));
    let entry = eventually(|| {
        desk.shell(&format!("kill -9 {}", server.workers().join(" ")));
        Some(server.entry(&ada, id)).filter(|entry| entry["status"] == "rejected")
    });
    assert!(entry["reason"].as_str().unwrap().contains("died 3 times"));
    assert_eq!(server.entry(&ada, good)["status"], "ranked");
    server.enter(&ada, WASM, quick(1));
}

#[test]
fn every_upload_that_was_accepted_survives_a_kill() {
    let desk = Desk::with(&HUNT.replace("20", "2_000"));
    let mut accepted = Vec::new();
    for round in 0..6 {
        let server = Server::start(&desk);
        let user = server.invite(&desk, &format!("user{round}"));
        accepted.push((server.upload(&user, WASM, quick(round)), user));
        std::thread::sleep(std::time::Duration::from_millis(u64::from(round * round) * 10));
    }
    let server = Server::start(&desk);
    for (round, (id, user)) in accepted.iter().enumerate() {
        assert_eq!(server.verdict(user, *id)["status"], "ranked");
        assert_eq!(row(&server.standings(), &format!("user{round}"))["games"], 2_000);
        server.browse(user, "GET /entries", "").is(200);
    }
}

#[test]
fn a_full_disk_gives_an_error_and_the_server_recovers_without_a_restart() {
    let desk = Desk::with(&HUNT.replace("20", "10_000"));
    let server = Server::after(&desk, "trap '' XFSZ; ulimit -S -f 1000", "");
    let [ada, host] = ["Ada", "Host --organiser"].map(|name| server.invite(&desk, name));
    let large = server.api(&ada, &format!("POST /api/entries?{WASM}"), &vec![7; 2 << 20]);
    assert!(!large.is(503).says("disk may be full").text().contains("contest.db"));

    // The house's games fit, and these do not.
    let id = server.upload(&ada, WASM, quick(1));
    let other = server.upload(&server.invite(&desk, "Bo"), WASM, quick(2));
    eventually(|| {
        server.browse(&host, "GET /organiser", "").text().contains("keeps trying").then_some(())
    });
    server.standings();

    desk.shell(&format!("prlimit --pid {} --fsize=unlimited", server.process.id())).ok();
    for id in [id, other] {
        assert_eq!(server.verdict(&host, id)["status"], "ranked");
    }
    assert_eq!(server.api(&ada, "GET /api/entries", b"").json().as_array().unwrap().len(), 1);
}
