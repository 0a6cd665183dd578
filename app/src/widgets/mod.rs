//! The editor's look, and the small widgets that its panels share.

pub mod fonts;
mod icon;
mod list_row;
pub mod number;
pub mod theme;
pub mod value;

use egui::collapsing_header::CollapsingState;
use egui::{Align, Align2, Id, Key, Label, Layout, Rect, Response, RichText, Sense, TextEdit};
use egui::{Ui, UiBuilder, WidgetInfo, WidgetText, WidgetType, vec2};

pub use icon::Icon;
pub use list_row::ListRow;
use theme::ROW;

/// A titled group that folds away.
pub fn section(ui: &mut Ui, title: &str, open: bool, body: impl FnOnce(&mut Ui)) {
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(title), open);
    let (rect, header) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    header.widget_info(|| WidgetInfo::labeled(WidgetType::CollapsingHeader, true, title));
    if header.clicked() {
        state.toggle(ui);
    }
    ui.painter().rect_filled(
        rect,
        theme::RADIUS,
        if header.hovered() { theme::HOVERED } else { theme::RAISED },
    );
    let arrow = if state.is_open() { Icon::Opened } else { Icon::Closed };
    arrow.paint(ui, rect.left_center() + vec2(11.0, 0.0), theme::WEAK);
    ui.painter().text(
        rect.left_center() + vec2(22.0, 0.0),
        Align2::LEFT_CENTER,
        title,
        fonts::strong(),
        theme::TEXT,
    );
    state.show_body_unindented(ui, |ui| {
        ui.push_id(title, body);
        ui.add_space(4.0);
    });
}

/// Lays out `contents` left to right in a rectangle, without moving the cursor.
pub fn within<R>(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    contents(&mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center))))
}

/// A caption with its field. Returns the caption, and the slot on the right that is kept for a reset button.
pub fn field(
    ui: &mut Ui,
    caption: impl Into<WidgetText>,
    contents: impl FnOnce(&mut Ui, Id),
) -> (Response, Rect) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (left, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.38).clamp(64.0, 150.0));
    let (middle, right) = rest.split_left_right_at_x(rect.right() - ROW);
    let caption = within(ui, left.shrink2(vec2(4.0, 0.0)), |ui| {
        ui.visuals_mut().override_text_color = Some(theme::WEAK);
        ui.add(Label::new(caption).truncate())
    });
    within(ui, middle, |ui| contents(ui, caption.id));
    (caption, right)
}

/// A caption with a value that cannot be changed.
pub fn fact(ui: &mut Ui, caption: &str, value: impl Into<WidgetText>) {
    field(ui, caption, |ui, _| _ = ui.add(Label::new(value).truncate()));
}

/// What an empty panel says.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    ui.vertical_centered(|ui| ui.add(Label::new(RichText::new(text).color(theme::WEAK)).wrap()));
}

pub fn search(ui: &mut Ui, text: &mut String, hint: &'static str, width: f32) -> Response {
    let field = TextEdit::singleline(text).prefix(Icon::Search.image(theme::WEAK)).hint_text(hint);
    let response = ui.add_sized([width, ROW], field.vertical_align(Align::Center));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, hint));
    response
}

/// Whether `text` holds `query`, which must be in lower case.
pub fn matches(text: &str, query: &str) -> bool {
    match text.is_ascii() && !query.is_empty() {
        true => text.as_bytes().windows(query.len()).any(|run| run.eq_ignore_ascii_case(query.as_bytes())),
        false => text.to_lowercase().contains(query),
    }
}

/// A text field that yields its text once, when editing ends with a change.
pub fn text_field(ui: &mut Ui, text: &str, hint: &'static str) -> (Response, Option<String>) {
    let id = ui.next_auto_id().with("typed");
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.into());
    let field = TextEdit::singleline(&mut typed)
        .hint_text(RichText::new(hint).color(theme::FAINT))
        .vertical_align(Align::Center);
    let response = ui.add_sized([ui.available_width(), ROW], field);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let done = response.lost_focus() && typed != text && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, done.then(|| typed.trim().into()))
}

/// Lays out `contents` from the right end of a rectangle.
pub fn from_right<R>(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center)));
    ui.spacing_mut().item_spacing.x = 2.0;
    contents(&mut ui)
}

/// Gives a text field the keyboard, with its text ready to be typed over.
pub fn focus_and_select_all(field: &Response, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&field.ctx, field.id);
}
