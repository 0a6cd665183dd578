//! A constant that a comment makes adjustable: `const float GAIN = 0.5; // @tweak 0..2`.

use std::ops::Range;

use glam::Vec4;

const KINDS: [(&str, usize); 7] =
    [("float", 1), ("int", 1), ("uint", 1), ("bool", 1), ("vec2", 2), ("vec3", 3), ("vec4", 4)];
const USAGE: &str = "a tweak looks like `const float GAIN = 0.5; // @tweak 0..2`";

#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    /// Relative to the shader folder.
    pub file: String,
    pub name: String,
    /// Its GLSL type.
    pub kind: &'static str,
    pub components: usize,
    /// What the source says. Integers and switches are floats too.
    pub default: Vec4,
    pub range: [f32; 2],
    pub is_color: bool,
    /// Where its value is written in its line.
    value_at: Range<usize>,
}

fn number(text: &str) -> Result<f32, String> {
    let parsed: Option<f32> = match text.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        text => text.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok(),
    };
    parsed
        .filter(|it| it.is_finite())
        .ok_or_else(|| format!("'{}' is not a plain number; {USAGE}", text.trim()))
}

impl Tweak {
    /// `None` if the line declares none.
    pub fn parse(file: &str, line: &str) -> Option<Result<Self, String>> {
        let (code, comment) = line.split_once("//")?;
        let options = comment.trim_start().strip_prefix("@tweak")?;
        (!code.trim().is_empty()).then(|| Self::declared(file, code, options))
    }

    fn declared(file: &str, code: &str, options: &str) -> Result<Self, String> {
        let (head, value) =
            code.trim_end().strip_suffix(';').and_then(|it| it.split_once('=')).ok_or(USAGE)?;
        let ["const", kind, name] =
            head.trim_start_matches('\u{feff}').split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(USAGE.into());
        };
        let (kind, components) = KINDS.into_iter().find(|it| it.0 == kind).ok_or_else(|| {
            format!("a tweak is a float, int, uint, bool, vec2, vec3 or vec4, and not a {kind}")
        })?;
        let start = head.len() + 1 + value.len() - value.trim_start().len();
        let value = value.trim();
        let listed =
            value.strip_prefix(kind).and_then(|it| it.trim_start().strip_prefix('(')?.strip_suffix(')'));
        let default = Self::value_of(listed.unwrap_or(value), components)?;

        let is_color = options.split_whitespace().any(|word| word == "color" || word == "colour");
        if is_color && components < 3 {
            return Err("a colour is a vec3 or a vec4".into());
        }
        let options: String = options.split_whitespace().filter(|word| !word.starts_with("colo")).collect();
        let reach = (default.abs().max_element() * 2.0).clamp(1.0, f32::MAX);
        let range = match options.split_once("..") {
            Some((least, most)) => [number(least)?, number(most)?],
            None if options.is_empty() => [if default.min_element() < 0.0 { -reach } else { 0.0 }, reach],
            None => return Err(format!("'{options}' is neither a range nor 'color'; {USAGE}")),
        };
        if range[0] >= range[1] || (kind == "uint" && range[0] < 0.0) {
            return Err(format!("{}..{} is no range for a {kind}", range[0], range[1]));
        }
        let (file, name, value_at) = (file.into(), name.into(), start..start + value.len());
        Ok(Self { file, name, kind, components, default, range, is_color, value_at })
    }

    /// Reads one number for all components, or one for each, with commas between them.
    pub fn value_of(text: &str, components: usize) -> Result<Vec4, String> {
        let numbers: Vec<f32> = text.split(',').map(number).collect::<Result<_, _>>()?;
        if numbers.len() != 1 && numbers.len() != components {
            return Err(format!("there are {} numbers for {components} components", numbers.len()));
        }
        Ok(std::array::from_fn(|at| if at < components { numbers[at % numbers.len()] } else { 0.0 }).into())
    }

    /// What a request calls it.
    pub fn key(&self) -> String {
        format!("{}:{}", self.file, self.name)
    }

    /// The declaration that takes its value from a slot of the mapped buffer.
    pub(super) fn live(&self, slot: usize) -> String {
        format!("{0} {1} = {0}(shader_tweaks[{slot}]);", self.kind, self.name)
    }

    fn literal(&self, value: Vec4) -> String {
        let floats: Vec<_> = value.to_array()[..self.components].iter().map(|it| format!("{it:?}")).collect();
        match self.kind {
            "float" => floats.concat(),
            "int" => (value.x as i32).to_string(),
            "uint" => format!("{}u", value.x as u32),
            "bool" => (value.x != 0.0).to_string(),
            vector => format!("{vector}({})", floats.join(", ")),
        }
    }

    /// Its file's text with another default, and nothing else changed. `None` if it is not declared there.
    pub fn written_into(&self, source: &str, value: Vec4) -> Option<String> {
        let mut start = 0;
        source.split_inclusive('\n').find_map(|line| {
            start += line.len();
            let found = Self::parse(&self.file, line)?.ok().filter(|it| it.name == self.name)?;
            let [from, to] = [found.value_at.start, found.value_at.end].map(|at| start - line.len() + at);
            Some([&source[..from], &found.literal(value), &source[to..]].concat())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Tweak, String> {
        Tweak::parse("a.comp", line).unwrap()
    }

    #[test]
    fn every_kind_is_read_and_written_back_in_place() {
        let value = Vec4::new(3.0, 0.25, 1e-7, 0.0);
        for (kind, before, options, after) in [
            ("float", ".5f", " -1 .. 4", "3.0"),
            ("int", "-2", "", "3"),
            ("uint", "7u", " 0..8", "3u"),
            ("bool", "false", "", "true"),
            ("vec2", "vec2(1)", " 0..1e3", "vec2(3.0, 0.25)"),
            ("vec3", "vec3 (1, 0.5, 0)", " color", "vec3(3.0, 0.25, 1e-7)"),
        ] {
            let line = |value| format!("\tconst {kind}  X =  {value} ; //@tweak{options}\r\n");
            let source = |value| format!("\u{feff}// é\r\n// {}{}void main() {{}}", line("0"), line(value));
            assert_eq!(
                parse(&line(before)).unwrap().written_into(&source(before), value),
                Some(source(after))
            );
        }
        let tweak = parse("const vec3 A = vec3(-2); // @tweak").unwrap();
        assert_eq!((tweak.default, tweak.range), (Vec4::new(-2.0, -2.0, -2.0, 0.0), [-4.0, 4.0]));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, cause) in [
            ("const float A = PI; // @tweak", "'PI' is not"),
            ("float A = 1.0; // @tweak", "looks like"),
            ("const mat3 A = mat3(1); // @tweak", "not a mat3"),
            ("const vec3 A = vec3(1, 2); // @tweak", "2 numbers"),
            ("const float A = 1.0; // @tweak 2..1", "no range"),
            ("const float A = 1.0; // @tweak 0-1", "neither"),
        ] {
            assert!(parse(line).unwrap_err().contains(cause), "{line}");
        }
    }
}
