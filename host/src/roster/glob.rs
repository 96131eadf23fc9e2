//! Walks a glob. The `glob` crate's own walk drops names that are not UTF-8 in silence, and follows
//! links in circles.

use std::fs;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::error::{Error, Result};

/// What `pattern` matches under `folder`, sorted.
pub fn glob(folder: &Path, pattern: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    expand(folder.into(), &Vec::from_iter(pattern.components()), &mut paths)?;
    paths.sort();
    paths.dedup();
    Ok(paths)
}

fn expand(path: PathBuf, parts: &[Component], found: &mut Vec<PathBuf>) -> Result<()> {
    let Some((part, rest)) = parts.split_first() else {
        found.extend(path.symlink_metadata().is_ok().then_some(path));
        return Ok(());
    };
    let text = part.as_os_str().to_string_lossy();
    if path.join(part).symlink_metadata().is_ok() && !text.contains(['*', '?']) {
        return expand(path.join(part), rest, found);
    }
    let pattern = Pattern::new(&text).map_err(|error| {
        Error::bad_input(
            format!("`{text}` is no valid glob: {}", error.msg),
            "use `*`, `**`, `?` and `[a-z]`",
        )
    })?;
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    if text == "**" {
        expand(path.clone(), rest, found)?;
    }
    for child in children(&path)? {
        let name = child.file_name();
        if !pattern.matches_with(&name.to_string_lossy(), options) {
            continue;
        } else if text != "**" {
            expand(path.join(name), rest, found)?;
        } else if child.file_type()?.is_dir() {
            expand(path.join(name), parts, found)?;
        }
    }
    Ok(())
}

fn children(folder: &Path) -> Result<Vec<fs::DirEntry>> {
    let listed = Path::new(".").join(folder);
    let children = if listed.is_dir() {
        fs::read_dir(listed).and_then(Iterator::collect)
    } else {
        Ok(Vec::new())
    };
    children.map_err(|error| {
        Error::bad_input(
            format!("cannot list {}: {error}", folder.display()),
            "make the folder readable",
        )
    })
}
