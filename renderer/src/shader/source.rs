//! Where shader text comes from, and how includes are expanded.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::ShaderError;

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../shaders");

/// Every shader in the binary, with its path inside the shader folder.
pub fn embedded_shaders() -> Vec<(&'static Path, &'static str)> {
    let (mut files, mut folders) = (Vec::new(), vec![&EMBEDDED]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| Some((file.path(), file.contents_utf8()?))));
    }
    files
}

/// The shader folder of the checkout that built this program, while the program lies in it.
pub fn checkout_shaders() -> Option<PathBuf> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?.canonicalize().ok()?;
    let inside = std::env::current_exe().ok()?.canonicalize().ok()?.starts_with(&checkout);
    Some(checkout.join("shaders")).filter(|folder| inside && folder.is_dir())
}

/// A watched folder, or the embedded shaders. A file that the folder lacks comes from the binary.
#[derive(Clone, Copy)]
pub struct Sources<'a>(pub Option<&'a Path>);

impl Sources<'_> {
    pub fn read(&self, file: &str) -> Result<String, String> {
        let embedded = || EMBEDDED.get_file(file).and_then(|it| it.contents_utf8()).map(str::to_owned);
        let text = match self.0.map(|folder| std::fs::read_to_string(folder.join(file))) {
            Some(Ok(text)) => text,
            Some(Err(error)) if error.kind() != std::io::ErrorKind::NotFound => {
                return Err(format!("cannot read {file}: {error}"));
            }
            _ => embedded().ok_or_else(|| format!("there is no file {file}"))?,
        };
        Ok(text.trim_start_matches('\u{feff}').replace('\0', " "))
    }

    /// The header and the file as one text. Each `#include "path"`, relative to the shader folder, is
    /// expanded where it first appears, whatever `#if` surrounds it.
    pub fn expand(&self, header: &str, file: &str) -> Result<String, ShaderError> {
        let mut text = String::new();
        self.append(
            &mut text,
            "generated header",
            &format!("{header}#include \"{file}\""),
            &mut HashSet::new(),
        )?;
        Ok(text)
    }

    fn append(
        &self,
        out: &mut String,
        file: &str,
        text: &str,
        seen: &mut HashSet<String>,
    ) -> Result<(), ShaderError> {
        for (number, line) in (1..).zip(text.lines()) {
            let Some(rest) = line.trim_start().strip_prefix("#include") else {
                out.push_str(line);
                out.push('\n');
                continue;
            };
            let fail =
                |message| ShaderError { file: file.into(), line: number, message, source_line: line.into() };
            let path =
                rest.split('"').nth(1).ok_or_else(|| fail("expected a path in double quotes".into()))?;
            if seen.insert(path.into()) {
                let _ = writeln!(out, "#line 1 \"{path}\"");
                self.append(out, path, &self.read(path).map_err(fail)?, seen)?;
            }
            let _ = writeln!(out, "#line {} \"{file}\"", number + 1);
        }
        Ok(())
    }
}
