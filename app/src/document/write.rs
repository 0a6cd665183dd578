//! Writes a document by changing only what differs in the text that it was read from.

use std::collections::HashMap;
use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::{Document, Entry, Id, Key, Kind, Mark, Type, Value, paths, read};

/// `text` is what `saved` was read from or written as; paths are written relative to `folder`.
pub fn write(
    text: &str,
    saved: &Document,
    document: &Document,
    folder: &Path,
) -> Result<String, toml_edit::TomlError> {
    let mut file: DocumentMut = text.parse()?;
    if !file.contains_key("format") {
        file["format"] = toml_edit::value(read::FORMAT);
    }
    for kind in Kind::ALL {
        let tables: HashMap<Id, usize> =
            saved.of_kind(kind).enumerate().map(|(at, (id, _))| (id, at)).collect();
        let entries = document.of_kind(kind).map(|(id, entry)| (tables.get(&id).copied(), entry));
        write_kind(file.as_table_mut(), kind, entries.collect(), folder);
    }
    let written = if text.starts_with('\u{feff}') { format!("\u{feff}{file}") } else { file.to_string() };
    Ok(if text.contains("\r\n") { written.replace("\r\n", "\n").replace('\n', "\r\n") } else { written })
}

/// Each entry comes with the index of the table that held it before, if any did.
fn write_kind(parent: &mut Table, kind: Kind, entries: Vec<(Option<usize>, &Entry)>, folder: &Path) {
    let word = kind.word();
    if kind.is_single() {
        let entry = entries.first().map_or_else(|| Entry::new(kind), |(_, entry)| (*entry).clone());
        if !entry.says_nothing() || parent.contains_key(word) {
            let item = parent.entry(word).or_insert_with(toml_edit::table);
            item.as_table_like_mut().into_iter().for_each(|table| write_values(table, &entry, folder));
        }
        return;
    }
    let held = parent.get_mut(word).map(std::mem::take).and_then(|item| item.into_array_of_tables().ok());
    let mut old: Vec<Option<Table>> = held.into_iter().flatten().map(Some).collect();
    let mut tables = ArrayOfTables::new();
    for (at, entry) in entries {
        let mut table = at.and_then(|at| old.get_mut(at)?.take()).unwrap_or_default();
        write_values(&mut table, entry, folder);
        for &kind in kind.children() {
            let children = entry.children.iter().filter(|child| child.kind == kind);
            write_kind(
                &mut table,
                kind,
                children.enumerate().map(|(at, child)| (Some(at), child)).collect(),
                folder,
            );
        }
        tables.push(table);
    }
    if tables.is_empty() {
        parent.remove(word);
    } else {
        parent[word] = Item::ArrayOfTables(tables);
    }
}

fn write_values(table: &mut dyn TableLike, entry: &Entry, folder: &Path) {
    for &key in entry.kind.keys() {
        write_value(table, key.word, key, entry.values.get(key), folder);
    }
}

fn write_value(table: &mut dyn TableLike, word: &str, key: Key, value: Option<&Value>, folder: &Path) {
    if let Some((group, rest)) = word.split_once('.').filter(|_| !table.contains_key(word)) {
        if value.is_some() && !table.contains_key(group) {
            let mut dotted = Table::new();
            dotted.set_dotted(true);
            table.insert(group, Item::Table(dotted));
        }
        if let Some(inner) = table.get_mut(group).and_then(Item::as_table_like_mut) {
            write_value(inner, rest, key, value, folder);
        }
        return;
    }
    match (table.get_mut(word), value) {
        (None, None) => {}
        (None, Some(value)) => drop(table.insert(word, Item::Value(to_toml(key, value, folder)))),
        (Some(_), None) => remove(table, word),
        (Some(item), Some(value)) if read::value(key, item, folder).as_ref() == Some(value) => {}
        (Some(item), Some(value)) => {
            let mut new = to_toml(key, value, folder);
            *new.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = Item::Value(new);
        }
    }
}

/// Removes a key, and hands the comment lines above it to the key below.
fn remove(table: &mut dyn TableLike, word: &str) {
    let prefix =
        |decor: &toml_edit::Decor| decor.prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
    let above = table.key(word).map(|key| prefix(key.leaf_decor())).unwrap_or_default();
    let next = table.iter().skip_while(|(name, _)| *name != word).nth(1).map(|(name, _)| name.to_owned());
    table.remove(word);
    if let Some(mut key) = next.filter(|_| above.contains('#')).and_then(|next| table.key_mut(&next)) {
        let joined = above.trim_end_matches([' ', '\t']).to_owned() + &prefix(key.leaf_decor());
        key.leaf_decor_mut().set_prefix(joined);
    }
}

fn number(number: f64) -> toml_edit::Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

fn numbers(numbers: &[f64]) -> toml_edit::Value {
    numbers.iter().copied().map(number).collect::<Array>().into()
}

fn to_toml(key: Key, value: &Value, folder: &Path) -> toml_edit::Value {
    match value {
        Value::Switch(on) => (*on).into(),
        Value::Number(it) => number(*it),
        Value::Pair(it) => numbers(&it.to_array()),
        Value::Vector(it) if key.holds == Type::Scale && it.min_element() == it.max_element() => number(it.x),
        Value::Vector(it) => numbers(&it.to_array()),
        Value::Text(text) => text.into(),
        Value::Names(names) => names.iter().collect::<Array>().into(),
        Value::Path(path) => paths::relative(path, folder).into(),
        Value::Mark(mark) => mark_to_toml(mark),
    }
}

fn mark_to_toml(mark: &Mark) -> toml_edit::Value {
    let fields = [
        ("name", Some(mark.name.as_str().into())),
        ("repeated", mark.repeated.then(|| true.into())),
        ("under", mark.under.as_ref().map(Into::into)),
        ("shape", mark.shape.map(|shape| format!("{shape:08x}").into())),
        ("at", mark.at.map(|at| numbers(&at.to_array()))),
        ("index", mark.index.map(|index| i64::from(index).into())),
    ];
    let table: InlineTable = fields.into_iter().filter_map(|(word, value)| Some((word, value?))).collect();
    if table.len() == 1 { mark.name.as_str().into() } else { table.into() }
}
