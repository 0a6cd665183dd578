//! A neutral dark theme, so that nothing around the picture tints the eye.

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{Color32, Context, FontId, Margin, Shadow, Stroke, TextStyle, Theme, vec2};

pub const WINDOW: Color32 = Color32::from_gray(26);
pub const SUNKEN: Color32 = Color32::from_gray(30);
pub const PANEL: Color32 = Color32::from_gray(41);
pub const RAISED: Color32 = Color32::from_gray(51);
pub const CONTROL: Color32 = Color32::from_gray(63);
pub const HOVERED: Color32 = Color32::from_gray(75);
pub const FAINT: Color32 = Color32::from_gray(112);
pub const WEAK: Color32 = Color32::from_gray(156);
pub const TEXT: Color32 = Color32::from_gray(214);
pub const BRIGHT: Color32 = Color32::from_gray(250);
pub const SELECTED: Color32 = Color32::from_rgb(58, 86, 126);
pub const FILLED: Color32 = Color32::from_rgb(56, 72, 96);
/// Lights, and what is selected in the viewport.
pub const ACCENT: Color32 = Color32::from_rgb(244, 172, 76);
pub const EDITED: Color32 = Color32::from_rgb(140, 182, 244);
pub const WARNING: Color32 = Color32::from_rgb(238, 196, 96);
pub const ERROR: Color32 = Color32::from_rgb(244, 124, 112);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(236, 92, 96), Color32::from_rgb(136, 200, 76), Color32::from_rgb(84, 148, 244)];

/// The height of a line of controls.
pub const ROW: f32 = 22.0;
pub const RADIUS: u8 = 4;

pub fn install(context: &Context) {
    egui_extras::install_image_loaders(context);
    super::fonts::install(context);
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Body, FontId::proportional(12.5)),
            (TextStyle::Button, FontId::proportional(12.5)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
            (TextStyle::Heading, FontId { size: 15.0, ..super::fonts::strong() }),
        ]
        .into();
        // Every frame of an animation would be a frame of the whole window.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;

        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(6.0, 4.0);
        spacing.button_padding = vec2(8.0, 3.0);
        spacing.interact_size = vec2(24.0, ROW);
        spacing.window_margin = Margin::same(16);
        spacing.menu_margin = Margin::same(6);
        (spacing.icon_width, spacing.icon_width_inner) = (15.0, 9.0);
        (spacing.tooltip_width, spacing.combo_height) = (340.0, 560.0);
        spacing.scroll = ScrollStyle {
            bar_width: 8.0,
            floating_width: 3.0,
            dormant_handle_opacity: 0.4,
            ..ScrollStyle::floating()
        };

        let visuals = &mut style.visuals;
        let look = |fill, text| WidgetVisuals {
            bg_fill: fill,
            weak_bg_fill: fill,
            bg_stroke: Stroke::NONE,
            corner_radius: RADIUS.into(),
            fg_stroke: Stroke::new(1.3, text),
            expansion: 0.0,
        };
        visuals.widgets.noninteractive =
            WidgetVisuals { bg_stroke: Stroke::new(1.0, CONTROL), ..look(PANEL, TEXT) };
        visuals.widgets.inactive = look(CONTROL, TEXT);
        visuals.widgets.hovered = look(HOVERED, BRIGHT);
        visuals.widgets.active = look(SELECTED, BRIGHT);
        visuals.widgets.open = look(HOVERED, BRIGHT);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (SELECTED, Stroke::new(1.0, BRIGHT));
        (visuals.panel_fill, visuals.window_fill) = (WINDOW, PANEL);
        (visuals.extreme_bg_color, visuals.faint_bg_color) = (SUNKEN, RAISED);
        (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
        visuals.weak_text_color = Some(WEAK);
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = (8.into(), 6.into());
        visuals.popup_shadow =
            Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(130) };
        visuals.window_shadow = visuals.popup_shadow;
        visuals.text_cursor.blink = false;
        visuals.disabled_alpha = 0.45;
    });
}

pub fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    (dock.dock_area_padding, dock.main_surface_border_stroke) = (None, Stroke::NONE);
    (dock.separator.width, dock.separator.extra) = (3.0, 60.0);
    (dock.separator.color_idle, dock.separator.color_hovered) = (WINDOW, HOVERED);
    dock.separator.color_dragged = SELECTED;
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color, dock.tab_bar.height) = (SUNKEN, SUNKEN, 26.0);
    (dock.tab_bar.corner_radius, dock.tab_bar.show_scroll_bar_on_overflow) = (0.into(), false);
    dock.overlay.selection_color = SELECTED.gamma_multiply(0.6);
    let tab = |bg_fill, text_color| egui_dock::TabInteractionStyle {
        outline_color: bg_fill,
        corner_radius: egui::CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 },
        bg_fill,
        text_color,
    };
    let tabs = &mut dock.tab;
    for style in
        [&mut tabs.active, &mut tabs.focused, &mut tabs.active_with_kb_focus, &mut tabs.focused_with_kb_focus]
    {
        *style = tab(PANEL, BRIGHT);
    }
    (tabs.inactive, tabs.hovered, tabs.inactive_with_kb_focus) =
        (tab(SUNKEN, WEAK), tab(SUNKEN, BRIGHT), tab(RAISED, TEXT));
    (tabs.tab_body.bg_fill, tabs.tab_body.stroke) = (PANEL, Stroke::NONE);
    (tabs.tab_body.inner_margin, tabs.tab_body.corner_radius) = (Margin::same(8), 0.into());
    dock
}

pub fn of_level(level: log::Level) -> Color32 {
    match level {
        log::Level::Error => ERROR,
        log::Level::Warn => WARNING,
        _ => TEXT,
    }
}
