//! One line of a list: an icon and a name, on a background that shows selection.

use egui::{Color32, Rect, Response, Sense, TextStyle, Ui, Vec2, WidgetInfo, WidgetText, WidgetType, vec2};

use super::Icon;
use super::theme::{self, ROW};

pub struct ListRow<'a> {
    pub icon: Icon,
    pub tint: Color32,
    pub name: &'a str,
    pub selected: bool,
    pub dim: bool,
    /// The room kept on the left and on the right for other widgets.
    pub margins: (f32, f32),
}

impl<'a> ListRow<'a> {
    pub fn new(icon: Icon, name: &'a str, selected: bool) -> Self {
        Self { icon, tint: theme::WEAK, name, selected, dim: false, margins: (2.0, 0.0) }
    }

    /// Also returns where the name is.
    pub fn show(&self, ui: &mut Ui, sense: Sense) -> (Response, Rect) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), sense);
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::SelectableLabel, true, self.selected, self.name)
        });
        if self.selected || response.contains_pointer() {
            ui.painter().rect_filled(
                rect,
                theme::RADIUS,
                if self.selected { theme::SELECTED } else { theme::RAISED },
            );
        }
        let left = rect.left() + self.margins.0;
        let dimmed = if self.selected { theme::WEAK } else { theme::FAINT };
        self.icon.paint(
            ui,
            egui::pos2(left + 10.0, rect.center().y),
            if self.dim { dimmed } else { self.tint },
        );
        let room = Rect::from_x_y_ranges(
            left + 23.0..=(rect.right() - self.margins.1).max(left + 24.0),
            rect.y_range(),
        );
        let color = match self {
            Self { dim: true, .. } => dimmed,
            Self { selected: true, .. } => theme::BRIGHT,
            _ => theme::TEXT,
        };
        let text = WidgetText::from(self.name);
        let galley = text.into_galley(ui, Some(egui::TextWrapMode::Truncate), room.width(), TextStyle::Body);
        let response = if galley.elided { response.on_hover_text(self.name) } else { response };
        ui.painter().galley(room.left_center() - Vec2::Y * galley.size().y * 0.5, galley, color);
        (response, room)
    }
}
