//! Looks: named copies of the lights, the environment, exposure and grading.

use sconce_renderer::settings::{ExposureMode, Settings};

use super::{Command, Draft};
use crate::document::keys::{DEFAULT_SUN, NAME};
use crate::document::{Document, Entry, Id, Key, Kind};

/// Where lighting that is in no look is kept when a look replaces it.
const UNSAVED: &str = "Unsaved lighting";

/// Whether a setting shapes the picture, rather than how it is computed.
pub fn holds_setting(key: Key) -> bool {
    let technical = [
        "aa",
        "culling",
        "debug",
        "lod",
        "raster",
        "rays",
        "reference",
        "shadows",
        "texture",
        "transparency",
    ];
    key.word.split_once('.').is_none_or(|(group, _)| !technical.contains(&group))
}

/// What a look saved now would hold.
fn capture(document: &Document) -> Vec<Entry> {
    let kinds = Kind::Look.children().iter();
    let mut entries: Vec<Entry> =
        kinds.flat_map(|kind| document.of_kind(*kind)).map(|(_, entry)| entry.clone()).collect();
    for entry in &mut entries {
        let kind = entry.kind;
        entry.values.retain(|key| key != DEFAULT_SUN && (kind != Kind::Settings || holds_setting(key)));
    }
    entries.retain(|entry| !entry.says_nothing());
    entries
}

/// The look that the document is showing unchanged, if any.
pub fn current(document: &Document) -> Option<Id> {
    let mut looks = document.of_kind(Kind::Look).peekable();
    looks.peek()?;
    let lighting = capture(document);
    looks.find(|(_, look)| look.children == lighting).map(|(id, _)| id)
}

/// How many stops the scene's fixed exposure lies above the first look's. Bookmarks follow this, so
/// that one made by day still shows something by night.
pub fn exposure_shift(document: &Document) -> f32 {
    let fixed =
        |settings: Settings| (settings.exposure.mode == ExposureMode::Manual).then_some(settings.exposure.ev);
    let first = document.of_kind(Kind::Look).next().map(|(_, look)| {
        Document::from_iter(look.children.iter().filter(|it| it.kind == Kind::Settings).cloned())
    });
    first.and_then(|first| Some(fixed(document.settings())? - fixed(first.settings())?)).unwrap_or(0.0)
}

/// Saves the lighting in a look, or in a new one. A metered exposure is fixed at `ev` first, since
/// the meter would otherwise hide how looks differ in brightness.
pub fn save(over: Option<Id>, ev: f32) -> Command {
    Command::new(if over.is_some() { "Update look" } else { "Save look" }, move |draft| {
        if draft.document().settings().exposure.mode == ExposureMode::Metered {
            super::fix_document_exposure(draft, ev);
        }
        let children = capture(draft.document());
        match over.and_then(|id| Some((id, draft.document().get(id)?.clone()))) {
            Some((id, look)) => draft.put(id, Some(Entry { children, ..look })),
            None => _ = draft.add_named(Entry { children, ..Entry::new(Kind::Look) }.with(NAME, "Look 1")),
        }
    })
}

/// Shows a look, and keeps what it replaces.
pub fn switch(look: Id) -> Command {
    Command::new("Switch look", move |draft| {
        let unsaved = current(draft.document()).is_none().then(|| capture(draft.document()));
        put_on(draft, look);
        if let Some(children) = unsaved {
            draft.add_named(Entry { children, ..Entry::new(Kind::Look) }.with(NAME, UNSAVED));
        }
    })
}

/// Shows a look, in a document that will not be saved.
pub fn show(look: Id) -> Command {
    Command::new("Show look", move |draft| put_on(draft, look))
}

fn put_on(draft: &mut Draft, look: Id) {
    let Some(look) = draft.document().get(look).cloned() else { return };
    let of_kind = |kind| look.children.iter().filter(move |child| child.kind == kind).cloned();
    // Lights keep their ids where they can, and so their selection and their comments.
    let old: Vec<Id> = draft.document().of_kind(Kind::Light).map(|(id, _)| id).collect();
    let mut lights = of_kind(Kind::Light);
    old.into_iter().for_each(|id| draft.put(id, lights.next()));
    lights.for_each(|light| _ = draft.add(light));

    let single = |kind| of_kind(kind).next().unwrap_or_else(|| Entry::new(kind));
    draft.put(Id::ENVIRONMENT, Some(single(Kind::Environment)));
    let mut values = draft.document().values(Id::SETTINGS).clone();
    values.retain(|key| !holds_setting(key));
    let values = values.under(&single(Kind::Settings).values);
    draft.put(Id::SETTINGS, Some(Entry { values, ..Entry::new(Kind::Settings) }));
}
