//! The GLSL that precedes a shader's source: its types, constants, parameters and tweaks.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use super::Literal;

/// Words that make natural field names but that GLSL keeps. They get a trailing underscore.
const RESERVED: &[&str] =
    &["filter", "input", "output", "sample", "half", "smooth", "flat", "active", "common"];

#[derive(Default)]
pub struct Header {
    pub text: String,
    declared: HashSet<String>,
    /// For each struct, its fields' names, GLSL types and offsets in Rust.
    pub fields: HashMap<String, Vec<(String, String, usize)>>,
}

impl Header {
    /// Adds the text unless that name is declared already. Returns the name.
    pub fn once(&mut self, name: &str, text: impl FnOnce() -> String) -> String {
        if self.declared.insert(name.into()) {
            self.text += &text();
            self.text.push('\n');
        }
        name.into()
    }

    pub fn constant<T: Literal>(&mut self, name: &str, value: T) {
        let kind = T::declare(self);
        self.once(name, || format!("const {kind} {name} = {};", value.literal()));
    }

    /// Declares `RASTER_PATH_MESH` for the word `mesh` of the type `RasterPath`.
    pub fn choice(&mut self, name: &str, words: &[&str]) -> String {
        let mut prefix = String::new();
        for (index, letter) in name.char_indices() {
            if index > 0 && letter.is_uppercase() {
                prefix.push('_');
            }
            prefix.push(letter);
        }
        for (index, word) in (0_u32..).zip(words) {
            self.constant(&format!("{prefix}_{word}").replace('-', "_").to_uppercase(), index);
        }
        "uint".into()
    }

    /// Takes each field's name, GLSL type and offset in Rust.
    pub fn structure(&mut self, name: &str, fields: &[(&str, String, usize)]) -> String {
        let fields: Vec<_> = fields.iter().filter(|(_, kind, _)| !kind.is_empty()).collect();
        if fields.is_empty() {
            return String::new();
        }
        self.fields.insert(name.into(), fields.iter().map(|it| (it.0.into(), it.1.clone(), it.2)).collect());
        self.once(name, || {
            let mut text = format!("struct {name} {{");
            for (field, kind, _) in fields {
                let _ = write!(text, " {kind} {field}{};", if RESERVED.contains(field) { "_" } else { "" });
            }
            text + " };"
        })
    }

    /// Declares an address with a count, for use with `AT`. `access` is `Read` or `Write`.
    pub fn slice(&mut self, access: &str, element: &str, element_bytes: usize) -> String {
        let name = format!("{access}_{}", element.replace('[', "_").replace(']', ""));
        let align = 1 << element_bytes.trailing_zeros().min(4);
        let qualifier = if access == "Read" { "readonly restrict " } else { "" };
        self.once(&name, || {
            format!(
                "layout(buffer_reference, scalar, buffer_reference_align = {align}) \
                 {qualifier}buffer {name}_Elements {{ {element} v[]; }};\n\
                 struct {name} {{ uvec2 address; uint count; }};\n\
                 {name}_Elements elements({name} slice) {{ return {name}_Elements(slice.address); }}"
            )
        })
    }
}
