//! The icons in `icons/`. They are white, and tinted as they are drawn.

use egui::{Button, Color32, Image, ImageSource, Rect, Response, Ui, Vec2, WidgetInfo, WidgetType};

use super::theme;

macro_rules! icons {
    ($($name:ident = $file:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Icon { $($name,)+ }

        impl Icon {
            fn file(self) -> (&'static str, &'static [u8]) {
                match self {$(
                    Self::$name => (
                        concat!("bytes://", $file, ".svg"),
                        include_bytes!(concat!("../../../icons/", $file, ".svg")),
                    ),
                )+}
            }
        }
    };
}

icons! {
    Model = "model", Group = "group", Mesh = "mesh", Part = "part", Piece = "piece", Sun = "sun",
    Point = "point", Spot = "spot", Sphere = "sphere", Tube = "tube", Line = "line", Rect = "rect",
    Camera = "camera", Material = "material", Image = "image", Look = "look", Shown = "shown",
    Hidden = "hidden", Locked = "locked", Unlocked = "unlocked", Select = "select", Move = "move",
    Rotate = "rotate", Scale = "scale", Highlight = "highlight", Aim = "aim", Snap = "snap",
    Local = "local", Grid = "grid", Section = "section", Frame = "frame", Add = "add",
    Delete = "delete", Copy = "copy", Reset = "reset", Search = "search", Closed = "closed",
    Opened = "opened", Close = "close", Warning = "warning", Check = "check", Wipe = "wipe",
    Meter = "meter", Store = "store", Sky = "sky", Folder = "folder",
    Focus = "focus", Sconce = "sconce", Step = "step", Pin = "pin", Play = "play", Pause = "pause", Loop = "loop",
}

impl Icon {
    pub const SIZE: Vec2 = Vec2::splat(16.0);

    pub fn of_light(kind: &str) -> Self {
        match kind {
            "sun" => Self::Sun,
            "spot" => Self::Spot,
            "sphere" => Self::Sphere,
            "tube" => Self::Tube,
            "line" => Self::Line,
            "rect" => Self::Rect,
            _ => Self::Point,
        }
    }

    pub fn svg(self) -> &'static [u8] {
        self.file().1
    }

    pub fn image(self, tint: Color32) -> Image<'static> {
        let (uri, bytes) = self.file();
        Image::new(ImageSource::Bytes { uri: uri.into(), bytes: bytes.into() })
            .fit_to_exact_size(Self::SIZE)
            .tint(tint)
    }

    pub fn paint(self, ui: &Ui, center: egui::Pos2, tint: Color32) {
        self.image(tint).paint_at(ui, Rect::from_center_size(center, Self::SIZE));
    }

    /// A square button that is lit while `on`. `label` is its name for screen readers and its tooltip.
    pub fn toggle(self, ui: &mut Ui, on: bool, label: &str) -> Response {
        self.toggle_with_hint(ui, on, label).on_hover_text(label)
    }

    /// Like [`Self::toggle`], for a caller with a tooltip of its own.
    pub fn toggle_with_hint(self, ui: &mut Ui, on: bool, label: &str) -> Response {
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, Vec2::splat(3.0));
        let button = Button::image(self.image(if on { theme::BRIGHT } else { theme::TEXT }));
        let response = ui.add(button.selected(on).frame_when_inactive(on));
        ui.spacing_mut().button_padding = padding;
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), on, label));
        response
    }

    pub fn button(self, ui: &mut Ui, label: &str) -> Response {
        self.toggle(ui, false, label)
    }

    /// A button with this icon before its text.
    pub fn with_text(self, text: &str) -> Button<'static> {
        Button::image_and_text(self.image(theme::TEXT), text.to_owned())
    }
}
