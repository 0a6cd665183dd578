//! Inter for Latin, Greek and Cyrillic, and the system's fonts for other scripts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId};

/// A letter of each script that names are looked for in: Han, kana, Hangul, Arabic, Hebrew, Thai, Devanagari.
const SCRIPTS: &str = "灯あ한عאกक";
const WINDOWS_FONTS: [&str; 3] = ["segoeui.ttf", "msyh.ttc", "malgun.ttf"];

pub fn strong() -> FontId {
    FontId::new(12.5, FontFamily::Name("strong".into()))
}

pub(super) fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces: [(_, _, &[u8]); 2] = [
        (FontFamily::Proportional, "Inter", include_bytes!("../../fonts/Inter-Regular.otf")),
        (strong().family, "Inter SemiBold", include_bytes!("../../fonts/Inter-SemiBold.otf")),
    ];
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
        fonts.families.insert(family, std::iter::once(name.into()).chain(fallbacks.clone()).collect());
    }
    context.set_fonts(fonts);
}

/// The file, and the face in it, that fontconfig would show a letter with.
fn system_face(letter: char) -> Option<(PathBuf, u32)> {
    let pattern = format!("sans-serif:charset={:x}", u32::from(letter));
    let answer = Command::new("fc-match").args(["--format=%{index}:%{file}", &pattern]).output().ok()?;
    let (index, file) = std::str::from_utf8(&answer.stdout).ok()?.split_once(':')?;
    // The upper half names an instance of a variable font.
    Some((file.into(), index.parse::<u32>().ok()? & 0xffff))
}

/// Finds fonts for the scripts that Inter lacks. It is slow enough to want a thread of its own.
pub fn add_system_fallbacks(context: &Context) {
    let windows = std::env::var_os("WINDIR")
        .map(|root| WINDOWS_FONTS.map(|name| (Path::new(&root).join("Fonts").join(name), 0)));
    let mut seen = HashSet::new();
    for (file, index) in SCRIPTS.chars().filter_map(system_face).chain(windows.into_iter().flatten()) {
        let is_new = ["ttf", "otf", "ttc"].contains(&crate::files::extension(&file).as_str())
            && seen.insert(file.clone());
        if let Some(Ok(bytes)) = is_new.then(|| std::fs::read(&file)) {
            let families = [FontFamily::Proportional, FontFamily::Monospace, strong().family];
            let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            let data = FontData { index, ..FontData::from_owned(bytes) };
            context.add_font(FontInsert::new(&file.to_string_lossy(), data, families.into()));
        }
    }
    context.request_repaint();
}
