//! What watched shaders can do besides: read tweaks from the mapped buffer, print, and write to scratch.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{IVec2, UVec2, UVec4, Vec4};
use xxhash_rust::xxh3::xxh3_64;

use super::{ShaderError, Tweak, shared};

/// Values for tweaks, by their keys. The others have their defaults.
pub type Tuning = BTreeMap<String, Vec4>;

/// Where the taps lie in the mapped buffer, after the settings. The tweaks follow them.
pub const TAPS_OFFSET: usize = 4096;
pub const MOST_TWEAKS: usize = 240;

shared! {
    /// Where `lib/debug.glsl` writes. A capacity or a size of zero means nowhere.
    pub struct Taps { pub pixel: IVec2, pub printed: UVec2, pub capacity: u32, pub scratch_slot: u32, pub scratch_size: UVec2 }
}

shared! {
    /// The first of a buffer holds the count in `site`.
    pub struct Printed { pub site: u32, kind: u32, components: u32, bits: UVec4 }
    const PRINTED_FLOAT: u32 = 0;
    const PRINTED_INT: u32 = 1;
    const PRINTED_UINT: u32 = 2;
}

#[derive(Default)]
pub struct Live {
    /// Each with whether its file still declares it. A slot is for life, since the last good pipeline
    /// of a broken shader goes on reading it.
    slots: Vec<(Tweak, bool)>,
    pub tuning: Tuning,
    /// The place and text of each `PRINT`.
    sites: HashMap<u32, String>,
    /// The files that write to scratch.
    pub scratching: BTreeSet<String>,
}

impl Live {
    /// Takes a shader's expanded text, and points its tweaks and prints at their places.
    pub fn rewrite(&mut self, text: &str) -> Result<String, ShaderError> {
        let (mut out, mut file, mut next) = (String::with_capacity(text.len()), "", 1_u32);
        for line in text.lines() {
            let number = next;
            next = next.saturating_add(1);
            let code = line.split("//").next().unwrap_or_default();
            if let Some((number, name)) = line.strip_prefix("#line ").and_then(|it| it.split_once(' ')) {
                (file, next) = (name.trim_matches('"'), number.parse().unwrap_or(0));
                if next == 1 {
                    self.slots.iter_mut().filter(|it| it.0.file == file).for_each(|it| it.1 = false);
                    self.scratching.remove(file);
                }
            }
            let is_statement = !code.trim_start().starts_with('#');
            if is_statement && code.contains("SCRATCH(") {
                self.scratching.insert(file.into());
            }
            if let Some(tweak) = Tweak::parse(file, line) {
                let fail = |message| ShaderError {
                    file: file.into(),
                    line: number,
                    message,
                    source_line: line.into(),
                };
                out += &tweak.and_then(|tweak| self.declare(tweak)).map_err(fail)?;
            } else if is_statement && (code.contains("PRINT(") || code.contains("PRINT_IF(")) {
                // The text counts too, since the last good shader goes on printing after a bad edit.
                let label = format!("{file}:{number}: {}", code.trim().trim_end_matches(';'));
                let site = xxh3_64(label.as_bytes()) as u32;
                self.sites.insert(site, label);
                let code = code.replace("PRINT(", "PRINT_IF(thread_pixel() == taps.pixel, ");
                out += &code.replace("PRINT_IF(", &format!("print_if({site}u, "));
            } else {
                out += line;
            }
            out.push('\n');
        }
        Ok(out)
    }

    fn declare(&mut self, tweak: Tweak) -> Result<String, String> {
        let known = self.slots.iter().position(|it| it.0.file == tweak.file && it.0.name == tweak.name);
        let slot = known.unwrap_or(self.slots.len());
        if self.slots.get(slot).is_some_and(|it| it.1) {
            return Err(format!("this file has another tweak called {}", tweak.name));
        }
        if slot == MOST_TWEAKS {
            return Err(format!("there is room for {MOST_TWEAKS} tweaks until Sconce is started again"));
        }
        let line = tweak.live(slot);
        self.slots.splice(slot..known.map_or(slot, |slot| slot + 1), [(tweak, true)]);
        Ok(line)
    }

    /// By file, then in the order in which they first appeared.
    pub fn tweaks(&self) -> Vec<Tweak> {
        let mut tweaks: Vec<_> = self.slots.iter().filter(|it| it.1).map(|it| it.0.clone()).collect();
        tweaks.sort_by(|a, b| a.file.cmp(&b.file));
        tweaks
    }

    /// Slot by slot.
    pub fn values(&self) -> Vec<Vec4> {
        self.slots.iter().map(|(tweak, _)| *self.tuning.get(&tweak.key()).unwrap_or(&tweak.default)).collect()
    }

    pub fn describe(&self, printed: &Printed) -> String {
        let number = |bits: u32| match printed.kind {
            PRINTED_FLOAT => format!("{:?}", f32::from_bits(bits)),
            PRINTED_INT => bits.cast_signed().to_string(),
            _ => bits.to_string(),
        };
        let numbers: Vec<_> =
            printed.bits.to_array().into_iter().take(printed.components as usize).map(number).collect();
        format!("{} = {}", self.sites.get(&printed.site).map_or("PRINT", String::as_str), numbers.join(", "))
    }
}
