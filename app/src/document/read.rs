//! Reads a scene file's text.

use std::ops::Range;
use std::path::Path;

use glam::{DQuat, DVec2, DVec3};
use sconce_assets::model::Transform;
use sconce_renderer::settings::nearest;
use toml_edit::{Item, TableLike};

use super::keys::{COPY_OF, NODE, PATH, ROTATION, SHOWROOM};
use super::{Document, Entry, Key, Kind, Mark, Record, Type, Value, paths};

pub const FORMAT: i64 = 1;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ReadError {
    pub line: usize,
    pub message: String,
}

struct Reader<'a> {
    text: &'a str,
    folder: &'a Path,
}

pub fn read(text: &str, folder: &Path) -> Result<Document, ReadError> {
    let reader = Reader { text, folder };
    let parsed =
        toml_edit::Document::parse(text).map_err(|error| reader.error(error.span(), error.message()))?;
    let root = parsed.as_table();
    let format = root.get("format");
    let span = format.and_then(Item::span);
    match format.map(Item::as_integer) {
        None if root.is_empty() => {
            return Err(reader.error(None, "the file is empty; a scene starts with format = 1"));
        }
        None | Some(Some(FORMAT)) => {}
        Some(Some(newer)) if newer > FORMAT => {
            let message = format!("format {newer} needs a newer Sconce; this one reads format {FORMAT}");
            return Err(reader.error(span, message));
        }
        Some(_) => return Err(reader.error(span, format!("format must be the number {FORMAT}"))),
    }
    let mut entries = Vec::new();
    for (word, item) in root.iter().filter(|(word, _)| *word != "format") {
        let span = root.key(word).and_then(|key| key.span());
        let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.word() == word) else {
            return Err(reader.unknown(span, word, Kind::ALL.map(Kind::word).into_iter().chain(["format"])));
        };
        entries.extend(reader.entries(kind, item, span)?);
    }
    Ok(entries.into_iter().collect())
}

impl Reader<'_> {
    fn error(&self, span: Option<Range<usize>>, message: impl Into<String>) -> ReadError {
        let before = self.text.bytes().take(span.map_or(0, |span| span.start));
        ReadError { line: before.filter(|&byte| byte == b'\n').count() + 1, message: message.into() }
    }

    fn unknown<'a>(
        &self,
        span: Option<Range<usize>>,
        word: &str,
        valid: impl Iterator<Item = &'a str>,
    ) -> ReadError {
        let word = shortened(word);
        let nearest = nearest(&word.to_lowercase(), valid).unwrap_or_default();
        self.error(span, format!("there is no key '{word}' here; the nearest is '{nearest}'"))
    }

    fn entries(&self, kind: Kind, item: &Item, span: Option<Range<usize>>) -> Result<Vec<Entry>, ReadError> {
        let tables: Option<Vec<(&dyn TableLike, _)>> = match item {
            _ if kind.is_single() => item.as_table_like().map(|table| vec![(table, span.clone())]),
            Item::ArrayOfTables(tables) => {
                Some(tables.iter().map(|table| (table as _, table.span())).collect())
            }
            _ => item.as_array().and_then(|array| {
                array.iter().map(|value| Some((value.as_inline_table()? as _, value.span()))).collect()
            }),
        };
        let word = kind.word();
        let header = if kind.is_single() { format!("[{word}]") } else { format!("[[{word}]]") };
        let tables =
            tables.ok_or_else(|| self.error(span, format!("'{word}' must be written as {header}")))?;
        let entry = |(table, span)| {
            let mut entry = Entry::new(kind);
            self.fill(&mut entry, table, "")?;
            let any = |keys: &[Key]| keys.iter().any(|key| entry.values.has(key));
            let fault = match kind {
                Kind::Model if !any(&[PATH, SHOWROOM, COPY_OF]) => "needs a path",
                Kind::Object if !any(&[NODE]) => "needs a node",
                _ if entry.values.iter().all(|(key, _)| entry.takes(key)) => return Ok(entry),
                _ if any(&[NODE]) => {
                    "changes a model's node, which is turned by rotation, not direction or roll"
                }
                _ => "is aimed by direction and roll, and takes no rotation or scale",
            };
            Err(self.error(span, format!("this {header} {fault}")))
        };
        tables.into_iter().map(entry).collect()
    }

    fn fill(&self, entry: &mut Entry, table: &dyn TableLike, prefix: &str) -> Result<(), ReadError> {
        let kind = entry.kind;
        for (name, item) in table.iter() {
            let span = table.key(name).and_then(|key| key.span());
            let word = format!("{prefix}{name}");
            if let Some(key) = kind.keys().iter().find(|key| key.word == word) {
                let value = value(key, item, self.folder).ok_or_else(|| self.invalid(span, key, item))?;
                entry.values.set(key, Some(value));
            } else if let Some(child) = kind.children().iter().find(|child| child.word() == word) {
                entry.children.extend(self.entries(*child, item, span)?);
            } else if let (Kind::Settings, Some(group)) = (kind, item.as_table_like()) {
                self.fill(entry, group, &format!("{word}."))?;
            } else {
                let words = kind.keys().iter().map(|key| key.word);
                return Err(self.unknown(
                    span,
                    &word,
                    words.chain(kind.children().iter().map(|it| it.word())),
                ));
            }
        }
        entry.children.retain(|child| !child.says_nothing());
        entry.children.sort_by_key(|child| child.kind);
        Ok(())
    }

    fn invalid(&self, span: Option<Range<usize>>, key: Key, item: &Item) -> ReadError {
        let hint = match (key.holds, item.as_str()) {
            (Type::Choice { words, .. }, Some(word)) => nearest(&shortened(word), words.iter().copied()),
            _ => None,
        };
        let hint = hint.map(|word| format!("; the nearest is '{word}'")).unwrap_or_default();
        self.error(span, format!("'{}' must be {}{hint}", key.word, key.holds))
    }
}

/// Finding the nearest word takes time and memory in proportion to this one's length.
fn shortened(word: &str) -> String {
    word.chars().take(64).collect()
}

fn number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn numbers<const N: usize>(item: &Item) -> Option<[f64; N]> {
    item.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// `None` unless the item is a value that the property admits.
pub fn value(key: Key, item: &Item, folder: &Path) -> Option<Value> {
    let single = item.as_value().and_then(number);
    let vector = numbers(item).map(DVec3::from_array);
    let value: Value = match key.holds {
        Type::Switch(_) => item.as_bool()?.into(),
        Type::Number { .. } | Type::Whole { .. } => single?.into(),
        Type::Size(_) => DVec2::from_array(numbers(item)?).into(),
        Type::Position(_) | Type::Direction(_) | Type::Color { .. } => vector?.into(),
        Type::Scale => vector.or(single.map(DVec3::splat))?.into(),
        Type::Rotation => match vector {
            Some(degrees) => degrees.into(),
            None => {
                let rotation = DQuat::from_array(numbers(item)?);
                Record::of_transform(&Transform { rotation, ..Transform::IDENTITY }).value(ROTATION)
            }
        },
        Type::Text | Type::Reference => item.as_str()?.into(),
        Type::Choice { .. } => item.as_str()?.trim().to_lowercase().into(),
        Type::References => {
            let names = item.as_array()?.iter().map(|name| name.as_str().map(String::from));
            names.collect::<Option<Vec<_>>>()?.into()
        }
        Type::File => paths::resolve(item.as_str()?, folder).into(),
        Type::Mark => mark(item)?.into(),
    };
    key.holds.admits(&value).then_some(value)
}

fn mark(item: &Item) -> Option<Mark> {
    let mut mark = Mark::default();
    if let Some(name) = item.as_str() {
        return Some(Mark { name: name.into(), ..mark });
    }
    for (word, item) in item.as_table_like()?.iter() {
        match word {
            "name" => mark.name = item.as_str()?.into(),
            "repeated" => mark.repeated = item.as_bool()?,
            "under" => mark.under = Some(item.as_str()?.into()),
            "shape" => mark.shape = Some(u32::from_str_radix(item.as_str()?, 16).ok()?),
            "at" => mark.at = Some(numbers(item).map(DVec3::from_array).filter(|at| at.is_finite())?),
            "index" => mark.index = Some(item.as_integer()?.try_into().ok()?),
            _ => return None,
        }
    }
    Some(mark)
}
