//! A class of 300, from the course site's zip to their marks.

use std::fs::{self, File};
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::rig::{Rig, on_cores, project};

const TOURNAMENT: &str = "[fluffy-cat]
games = 100
cap = 100
cats = ['class/roster.csv', 'builtin:tracker', 'builtin:stalker']
mice = ['builtin:drifter', 'builtin:dodger', 'builtin:ghost']
[grading]
role = 'cat'
marks = { tracker = 60, stalker = 100 }
floor = 40";

pub fn zip_to_marks(rig: &Rig) {
    let sources = ["host/templates/cat.py", "bots/stdio/cat.py"]
        .map(|path| fs::read_to_string(project(path)).unwrap());
    let mut zip = ZipWriter::new(File::create(rig.path("class.zip")).unwrap());
    for student in 0..300 {
        let path = format!("Student {student}_{student}_assignsubmission_file/cat.py");
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        writeln!(zip, "{}# {student}", sources[student % 2]).unwrap();
    }
    zip.finish().unwrap();
    rig.write("tournament.toml", TOURNAMENT);
    let commands = ["collect class.zip --into class", "run", "grade", "feedback --into feedback"];
    let [collect, run, grade, feedback] =
        on_cores(2, || commands.map(|command| rig.cost(command).seconds));
    println!(
        "300 Python entries, zip to marks: {:.0} s (under 300): collect {collect:.1}, run {run:.0}, grade {grade:.1}; then feedback {feedback:.0}",
        collect + run + grade
    );
}
