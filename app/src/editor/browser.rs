//! A file chooser, for desktops that offer none.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Frame, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, WidgetType};

use super::dialogs::{Outcome, buttons, heading};
use crate::document::paths;
use crate::widgets::{self, Icon, ListRow, theme};
use crate::workbench::{Choosing, Purpose};

#[derive(Default)]
pub struct Browser {
    /// The folder that was listed, and what is in it, each with whether it is a folder.
    listed: Option<(PathBuf, Vec<(bool, String)>)>,
}

/// With `~` for the home folder, and without the quotes that file managers copy a path in.
pub fn typed_path(typed: &str) -> PathBuf {
    let typed = Path::new(typed.trim().trim_matches('"'));
    let in_home = typed.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    paths::absolute(in_home.as_deref().unwrap_or(typed))
}

fn list(folder: &Path, purpose: Purpose) -> Vec<(bool, String)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let named = paths
        .filter(|path| path.is_dir() || purpose.takes(path))
        .filter_map(|path| Some((path.is_dir(), path.file_name()?.to_str()?.to_owned())));
    let mut entries: Vec<(bool, String)> = named.filter(|(_, name)| !name.starts_with('.')).collect();
    entries.sort_by_cached_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
    folder.parent().map(|_| (true, "..".into())).into_iter().chain(entries).collect()
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, choosing: &mut Choosing) -> Outcome {
        heading(ui, choosing.title);
        let field = ui.add_sized(
            [ui.available_width(), theme::ROW],
            TextEdit::singleline(&mut choosing.typed).vertical_align(egui::Align::Center),
        );
        field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Path"));
        if self.listed.is_none()
            || ui.is_sizing_pass()
            || ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus()
        {
            widgets::focus_and_select_all(&field, &choosing.typed);
        }
        let path = typed_path(&choosing.typed);
        let (folder, name) = match path.file_name() {
            Some(name) if !path.is_dir() => (crate::files::folder_of(&path), name.to_string_lossy()),
            _ => (path.as_path(), "".into()),
        };
        self.listed.take_if(|(listed, _)| listed != folder);
        let (_, entries) = self.listed.get_or_insert_with(|| (folder.into(), list(folder, choosing.purpose)));

        let mut double_clicked = false;
        Frame::new().fill(theme::SUNKEN).corner_radius(theme::RADIUS).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let scroll = ScrollArea::vertical()
                .id_salt(folder)
                .auto_shrink(false)
                .min_scrolled_height(240.0)
                .max_height(240.0);
            scroll.show_rows(ui, theme::ROW, entries.len(), |ui, shown| {
                for (is_folder, entry) in &entries[shown] {
                    let icon = if *is_folder {
                        Icon::Folder
                    } else if Purpose::Image.takes(entry.as_ref()) {
                        Icon::Image
                    } else {
                        Icon::Model
                    };
                    let (row, _) = ListRow::new(icon, entry, *entry == name).show(ui, Sense::click());
                    if row.clicked() {
                        let chosen = paths::absolute(&folder.join(entry)).display().to_string();
                        let kept = if choosing.is_output { &name[..] } else { "" };
                        choosing.typed = if *is_folder {
                            format!("{}{MAIN_SEPARATOR}{kept}", chosen.trim_end_matches(MAIN_SEPARATOR))
                        } else {
                            chosen
                        };
                    }
                    double_clicked |= row.double_clicked() && *entry == name;
                }
            });
        });
        match buttons(ui, &[if choosing.is_output { "Save" } else { "Choose" }]) {
            _ if double_clicked => Outcome::Chosen(0),
            Outcome::Chosen(_) if name.is_empty() => Outcome::Stay,
            outcome => outcome,
        }
    }
}
