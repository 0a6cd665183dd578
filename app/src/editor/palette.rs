//! The command palette: anything that has a name, found by typing part of it.

use egui::{Key, Modifiers, Sense, Ui};
use sconce_renderer::settings::View;

use super::dialogs::Outcome;
use crate::actions::Action;
use crate::command::looks;
use crate::document::Kind;
use crate::panels;
use crate::widgets::{self, Icon, ListRow};
use crate::workbench::{Callback, Wish, Workbench};

const SHOWN: usize = 12;

#[derive(Default)]
pub struct Palette {
    query: String,
    cursor: usize,
}

struct Line {
    text: String,
    icon: Icon,
    shortcut: String,
    enabled: bool,
    run: Callback,
}

fn line(text: String, icon: Icon, run: impl FnOnce(&mut Workbench) + Send + 'static) -> Line {
    Line { text, icon, shortcut: String::new(), enabled: true, run: Box::new(run) }
}

/// The lines that hold every word of the query, the best first.
fn find(bench: &Workbench, query: &str) -> Vec<Line> {
    let (session, query) = (bench.session(), query.to_lowercase());
    let actions = Action::all().map(|(menu, action)| Line {
        shortcut: action.shortcut(&bench.context),
        enabled: (action.enabled)(bench),
        ..line(format!("{menu}: {}", action.label), action.icon.unwrap_or(Icon::Closed), action.run)
    });
    let panels = panels::ALL.iter().map(|it| {
        line(format!("Panel: {}", it.title), Icon::Closed, |bench| bench.wishes.push(Wish::Panel(it.title)))
    });
    let views = View::ALL
        .iter()
        .map(|view| line(format!("Show: {}", view.word()), Icon::Shown, |bench| bench.display.view = *view));
    let looks = session.document().of_kind(Kind::Look);
    let looks = looks.map(|(id, look)| {
        line(format!("Look: {}", look.name()), Icon::Look, move |bench| bench.emit(looks::switch(id)))
    });
    let cameras = session.tree().cameras(session.document()).into_iter();
    let cameras = cameras.map(|it| {
        line(format!("Camera: {}", session.item_name(it)), Icon::Camera, move |bench| bench.look_through(it))
    });
    let recent = bench.preferences.recent.iter().cloned();
    let recent = recent
        .map(|path| line(format!("Recent: {path}"), Icon::Folder, |bench| bench.open(vec![path.into()])));

    let all = actions.chain(panels).chain(views).chain(looks).chain(cameras).chain(recent);
    let mut found: Vec<Line> =
        all.filter(|line| query.split_whitespace().all(|word| widgets::matches(&line.text, word))).collect();
    let starts = |line: &Line| line.text.to_lowercase().contains(&format!(": {}", query.trim()));
    found.sort_by_key(|line| (!line.enabled, !starts(line)));
    found
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, bench: &Workbench, typed: &str) -> Outcome {
        self.query.push_str(typed);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter].map(pressed);
        let field = widgets::search(ui, &mut self.query, "Type a command", ui.available_width());
        if !field.has_focus() {
            field.request_focus();
            egui::text_edit::TextEditState::default().store(ui.ctx(), field.id);
        }
        let found = find(bench, &self.query);
        self.cursor = if field.changed() {
            0
        } else {
            (self.cursor + down).saturating_sub(up).min(found.len().saturating_sub(1))
        };
        let mut chosen = (enter > 0).then_some(self.cursor);

        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        for (at, line) in found.iter().enumerate().skip((self.cursor + 1).saturating_sub(SHOWN)).take(SHOWN) {
            let row = ListRow {
                dim: !line.enabled,
                margins: (2.0, 90.0),
                ..ListRow::new(line.icon, &line.text, at == self.cursor)
            };
            let (response, _) = row.show(ui, Sense::click());
            widgets::from_right(ui, response.rect.shrink2(egui::vec2(6.0, 0.0)), |ui| {
                ui.weak(&line.shortcut)
            });
            chosen = response.clicked().then_some(at).or(chosen);
        }
        if found.is_empty() {
            widgets::hint(ui, "Nothing matches.");
        }
        chosen
            .filter(|at| found.get(*at).is_some_and(|line| line.enabled))
            .map_or(Outcome::Stay, Outcome::Chosen)
    }

    pub fn run(&self, at: usize, bench: &mut Workbench) {
        find(bench, &self.query).into_iter().skip(at).take(1).for_each(|line| (line.run)(bench));
    }
}
