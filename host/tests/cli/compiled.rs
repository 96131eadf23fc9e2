//! C and C++ entries, under the machine's clang and under the one that `ratrace setup` installs.

use serde_json::json;

use crate::support::*;

const SWEEP: &str = "for (int n = 0; n < 100; n++) printf(\"%d\\n\", n);";

fn cpp(items: &str, body: &str) -> String {
    format!(
        "#include <bits/stdc++.h>\r\nusing namespace std;\r\n{items}\r\nint main() {{ {body} {SWEEP} }}"
    )
}

/// Plays good, bad and prying entries. `environment` is put before each command that compiles.
fn try_entries(desk: &Desk, environment: &str) {
    let secret = desk.path("secret.h");
    desk.write("secret.h", "int hunter2;");
    desk.write("tournament.toml", "[wumpus]\nboards = [132]\nguessers = ['in/*']");
    let habits = "auto [a, b] = pair{12LL, 18LL}; vector<int> v(9); iota(v.begin(), v.end(), 0); erase_if(v, [](int n) { return n % 2; });
        try { assert(__gcd(a, b) == 6 && (__int128)a * b % (a + 1) == 8 && v.at(4) == 8 && popcount(7u) == 3 && clock() >= 0); } catch (...) {}
        ordered set; for (int n : {5, 1, 9, 7}) set.insert(n); set.erase(5); assert(*set.find_by_order(1) == 7 && set.order_of_key(8) == 2);
        assert(depth(200000) == 200000);";
    let items = "#include <ext/pb_ds/assoc_container.hpp>\nusing namespace __gnu_pbds;
        typedef tree<int, null_type, less<int>, rb_tree_tag, tree_order_statistics_node_update> ordered;
        int depth(int n) { volatile int here[4] = {n}; return n ? depth(n - 1) + 1 + here[1] : 0; }";
    let first_move = "cout << 0 << endl; int d; cin >> d;";
    let entries = [
        ("Zoë s.cpp", format!("\u{feff}{}", cpp(items, habits))),
        ("plain.c", format!("#include <stdio.h>\nmain() {{ {SWEEP} }}")),
        ("typo.cc", "int main() {\n  return square;\n}".into()),
        ("unlinked.c", "int f(void);\nint main() { return f(); }".into()),
        ("include.c", format!("#include \"{}\"\nint main() {{}}", secret.display())),
        (
            "incbin.c",
            format!(
                "__asm__(\".section .data.a,\\\"\\\",@\\na: .incbin \\\"{}\\\"\\n.size a, 9\");\nint main() {{}}",
                secret.display()
            ),
        ),
        ("zero.c", "#include \"/dev/zero\"".into()),
        (
            "endless.cpp",
            cpp(
                "__attribute__((noinline)) void think() { for (volatile int n = 0;;) n = n + 1; }",
                &format!("{first_move} think();"),
            ),
        ),
        ("throws.cpp", cpp("", &format!("{first_move} vector<int>().at(d);"))),
    ];
    entries.iter().for_each(|(name, source)| desk.write(format!("in/{name}"), source));
    desk.shell(&format!("{environment} $R run")).ok();
    let (report, games) = (desk.json("show"), desk.json("show --games"));
    assert_eq!(
        json!([row(&report, "Zoë s")["score"], row(&report, "plain")["score"]]),
        json!([85.0, 85.0]),
        "{games:#}"
    );
    let reasons = report["quarantined"].to_string();
    for words in [
        "typo.cc, line 2: use of undeclared identifier 'square'",
        "unlinked.c: undefined symbol: f",
        "include.c, line 1: ",
        "incbin file",
        "zero.c, line 1: ",
    ] {
        assert!(reasons.contains(words), "no `{words}` in {reasons}");
    }
    assert!(!desk.read("tournament.results.db").windows(7).any(|bytes| bytes == b"hunter2"));
    for words in ["fuel, in think, called from main", "cannot be caught here: out_of_range"] {
        assert!(games.to_string().contains(words), "no `{words}` in {games}");
    }

    // What was compiled is kept, and a database needs no compiler.
    desk.shell("cd in; rm typo.cc un* inc* zero.c; mv plain.c renamed.c").ok();
    desk.shell(&format!("{environment} XDG_DATA_HOME=$PWD/none PATH= $R run"))
        .ok()
        .says("played 0 games");
    desk.shell("PATH= $R verify").ok();
}

#[test]
#[ignore = "needs clang"]
fn the_machines_clang_builds_entries_and_cannot_read_the_organisers_files() {
    try_entries(&Desk::new(), "XDG_CACHE_HOME=$PWD/cache");
}

#[test]
#[ignore = "slow, and needs npm"]
fn the_installed_compiler_does_the_same_with_no_clang() {
    let desk = Desk::new();
    let environment = "XDG_CACHE_HOME=$PWD/cache XDG_DATA_HOME=$PWD/data";
    desk.shell(&format!("{environment} $R setup")).ok();
    try_entries(&desk, &format!("{environment} PATH="));
}

#[test]
#[ignore = "needs clang"]
fn a_compile_that_takes_all_memory_is_stopped_and_each_template_plays() {
    let desk = Desk::new();
    desk.write(
        "bomb.c",
        "char a[1 << 29] = { [0 ... (1 << 29) - 1] = 1 };\nint main() { return a[5]; }",
    );
    desk.run("check bomb.c --role cat").exits(1).says("too much memory to compile");
    for role in ["cat", "mouse", "guesser"] {
        desk.run(&format!("new {role} {role} --language cpp")).ok();
        desk.run(&format!("check {role} --role {role}")).ok().says("0 forfeits");
    }
}

#[test]
fn with_no_compiler_the_error_names_the_command_and_that_checks_its_archive() {
    let desk = Desk::with("[wumpus]\nguessers = ['a.c']");
    desk.write("a.c", "// never compiled");
    desk.shell("PATH= $R run").exits(2).says("run `ratrace setup`");
    desk.run("setup a.c").exits(2).says("its SHA-256 differs");
}

#[test]
#[ignore = "needs clang"]
fn a_folders_other_files_are_linked_when_main_needs_them() {
    let desk = Desk::with("[wumpus]\nboards = [132]\nguessers = ['in']");
    desk.write("in/main.cpp", "#include <iostream>\nint next();\nint main() { for (int n = 0; n < 100; n++) std::cout << next() << std::endl; }");
    desk.write("in/src/next.cpp", "int next() { static int square; return square++; }");
    assert_eq!(row(&desk.json("run"), "in")["score"], 85.0);
}
