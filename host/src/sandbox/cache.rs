//! Compiled modules, kept in the user's cache folder. Any trouble with it only costs a compile.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Once;

use wasmtime::{Engine, Module};

const MOST_BYTES: u64 = 1 << 30;

/// Machine code that this engine made, now or in an earlier run.
pub struct Compiled(Vec<u8>);

impl Compiled {
    pub fn of(module: &Module) -> wasmtime::Result<Self> {
        module.serialize().map(Self)
    }

    // Loading machine code is the only way to skip compiling it.
    #[allow(unsafe_code)]
    pub fn load(&self, engine: &Engine) -> wasmtime::Result<Module> {
        // SAFETY: the bytes come from the compiler, directly or through a file in the user's
        // own cache whose checksum binds it to this module and engine. No entrant supplies them.
        unsafe { Module::deserialize(engine, &self.0) }
    }
}

/// `name` is the module's bytes, or anything else that names only them. Processes take turns to
/// compile one that `is_shared`.
pub fn compiled(
    engine: &Engine,
    name: &[u8],
    is_shared: bool,
    compile: impl FnOnce() -> wasmtime::Result<Vec<u8>>,
) -> wasmtime::Result<Compiled> {
    let Some(folder) = dirs::cache_dir().map(|cache| cache.join("ratrace/modules")) else {
        return compile().map(Compiled);
    };
    let mut settings = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    let key =
        blake3::Hasher::new().update(&settings.finish().to_le_bytes()).update(name).finalize();
    let checksum = |code: &[u8]| blake3::keyed_hash(key.as_bytes(), code);
    let path = folder.join(key.to_string());

    let cached = || {
        let mut file = fs::read(&path).ok()?;
        let (code, sum) = file.split_last_chunk()?;
        (checksum(code) == *sum).then_some(code.len()).map(|length| {
            file.truncate(length);
            Compiled(file)
        })
    };
    if let Some(compiled) = cached() {
        return Ok(compiled);
    }
    // A runtime takes long, and a server's workers may all want it at once.
    let _lock = is_shared.then(|| lock(&folder));
    if let Some(compiled) = is_shared.then(cached).flatten() {
        return Ok(compiled);
    }
    let code = compile()?;
    let _ = save(&folder, &path, [&code, checksum(&code).as_bytes()]);
    Ok(Compiled(code))
}

fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::open(folder)?;
    lock.lock().map(|()| lock)
}

fn save(folder: &Path, path: &Path, parts: [&[u8]; 2]) -> io::Result<()> {
    static TRIM: Once = Once::new();
    fs::create_dir_all(folder)?;
    TRIM.call_once(|| drop(trim(folder, MOST_BYTES)));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.persist(path)?;
    Ok(())
}

/// Keeps the newest files, up to `most_bytes` in all.
fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let metadata = entry.metadata()?;
        files.push((metadata.modified()?, metadata.len(), entry.path()));
    }
    files.sort_unstable();
    let mut total = 0;
    for (_, bytes, path) in files.into_iter().rev() {
        total += bytes;
        if total > most_bytes {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[test]
fn trimming_drops_the_oldest_files() {
    let folder = tempfile::tempdir().unwrap();
    for (age, name) in ["new", "older", "oldest"].into_iter().enumerate() {
        let mut file = fs::File::create(folder.path().join(name)).unwrap();
        file.write_all(&[0; 100]).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(100 - age as u64))
            .unwrap();
    }
    trim(folder.path(), 250).unwrap();
    assert_eq!(
        ["new", "older", "oldest"].map(|name| folder.path().join(name).exists()),
        [true, true, false]
    );
}
