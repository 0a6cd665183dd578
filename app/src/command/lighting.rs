//! Commands for lights, the environment, exposure and cameras.

use std::path::Path;

use glam::{DAffine3, DVec3};
use sconce_renderer::Camera;
use sconce_renderer::settings::{ExposureMode, Settings};

use super::{Command, Draft};
use crate::document::keys::*;
use crate::document::{Entry, Id, Kind, Record, paths, tidy};
use crate::stage::{Item, lights};

/// The transform of a light at `position` that shines along `direction`.
pub fn aimed(position: DVec3, direction: DVec3) -> DAffine3 {
    DAffine3::from_rotation_translation(Camera::looking_at(DVec3::ZERO, direction, 1.0).rotation, position)
}

/// Lights the scene with an image, or with nothing. The default sun goes, unless it was edited.
pub fn set_environment(image: Option<&Path>) -> Command {
    let path = image.map(paths::absolute);
    Command::new("Set environment", move |draft| {
        let suns = draft.document().entries().filter(|(_, entry)| **entry == lights::default_sun());
        suns.map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| draft.put(id, None));
        draft.write(Id::ENVIRONMENT, SKY, path.is_none().then(|| "none".into()));
        draft.write(Id::ENVIRONMENT, PATH, path.map(Into::into));
    })
}

pub fn change_settings(
    label: impl Into<String>,
    change: impl FnOnce(&mut Settings) + Send + 'static,
) -> Command {
    Command::new(label, |draft| edit_settings(draft, change))
}

fn edit_settings(draft: &mut Draft, change: impl FnOnce(&mut Settings)) {
    let mut scratch = crate::document::Document::from_iter(draft.document().get(Id::SETTINGS).cloned());
    let mut settings = scratch.settings();
    change(&mut settings);
    scratch.set_settings(&settings);
    draft.put(Id::SETTINGS, scratch.put(Id::SETTINGS, None));
}

/// Turns the meter off, and scales pictures by 2 to this power.
pub fn fix_exposure(settings: &mut Settings, ev: f32) {
    (settings.exposure.mode, settings.exposure.ev) = (ExposureMode::Manual, ev.clamp(-32.0, 32.0));
}

pub(super) fn fix_document_exposure(draft: &mut Draft, ev: f32) {
    edit_settings(draft, |settings| fix_exposure(settings, (ev * 100.0).round() / 100.0));
}

fn bookmark_values(draft: &Draft, camera: Camera, ev: f32) -> Record {
    let mut values =
        Record::of_aim(camera.position, camera.rotation, GAZE).under(&Record::of_lens(camera.lens));
    values.set(ROLL, Some(values.value(ROLL)).filter(|roll| *roll != 0.0.into()));
    let ev = (ev - super::looks::exposure_shift(draft.document())).clamp(-32.0, 32.0);
    values.set(EXPOSURE, Some(tidy(ev.into(), 100.0).into()));
    values
}

/// Keeps a view and its exposure as a new camera.
pub fn add_bookmark(camera: Camera, ev: f32) -> Command {
    Command::new("Add camera bookmark", move |draft| {
        draft.add_named(
            Entry { values: bookmark_values(draft, camera, ev), ..Entry::new(Kind::Camera) }
                .with(NAME, "View 1"),
        );
    })
}

pub fn update_bookmark(id: Id, camera: Camera, ev: f32) -> Command {
    Command::new("Update camera bookmark", move |draft| {
        [PARENT, ROLL, FOV, ORTHO_HEIGHT].into_iter().for_each(|key| draft.write(id, key, None));
        bookmark_values(draft, camera, ev)
            .iter()
            .for_each(|(key, value)| draft.write(id, key, Some(value.clone())));
    })
}

/// Makes lights pass objects by, or light them again.
pub fn exclude(lights: &[Item], objects: &[Item], excluded: bool) -> Command {
    let (lights, objects) = (lights.to_vec(), objects.to_vec());
    Command::new(if excluded { "Exclude from light" } else { "Include in light" }, move |draft| {
        let handles: Vec<String> = objects.iter().map(|object| draft.handle(*object)).collect();
        for light in lights {
            let mut names = draft.tree().edits(draft.document(), light).names(EXCLUDES).to_vec();
            names.retain(|name| !handles.contains(name));
            names.extend(handles.iter().filter(|_| excluded).cloned());
            draft.set(light, EXCLUDES, Some(names.into()));
        }
    })
}
