//! Each target passes what is in its folder of `inputs`: where the fuzzer starts, and what it has found.

use std::path::Path;
use std::process::Command;

#[test]
fn no_kept_input_fails_its_target() {
    let programs = Path::new(env!("CARGO_BIN_EXE_lines")).parent().unwrap();
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").read_dir().unwrap() {
        let folder = folder.unwrap();
        let inputs = folder.path().read_dir().unwrap().map(|input| input.unwrap().path());
        let ran = Command::new(programs.join(folder.file_name())).args(inputs).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}
