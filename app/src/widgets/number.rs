//! A number that is dragged or typed, with its unit.

use std::ops::RangeInclusive;

use egui::{Color32, DragValue, Rect, Response, Ui, vec2};

use super::theme::{self, ROW};

/// Units of length that can be typed, in metres.
pub const LENGTHS: [(&str, f64); 6] =
    [("mm", 1e-3), ("cm", 1e-2), ("km", 1e3), ("in", 0.0254), ("ft", 0.3048), ("m", 1.0)];

/// To about four digits, with no trailing zeros.
pub fn short(number: f64) -> String {
    if number != 0.0 && !(1e-5..1e8).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    let decimals = (3.0 - number.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    let text = format!("{:.decimals$}", number + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// With its unit if there is room, and with fewer decimals if there is not even room without.
fn fitted(number: f64, suffix: &str, width: f32) -> String {
    let (text, room) = (short(number), (width / 8.2) as usize);
    match text.find('.') {
        _ if text.len() + suffix.chars().count() <= room => text + suffix,
        Some(point) if text.len() > room => {
            let cut = format!("{number:.0$}", room.saturating_sub(point + 1));
            if text.contains('e') || cut.parse() == Ok(0.0) { format!("{number:.0e}") } else { cut }
        }
        _ => text,
    }
}

/// With commas between the thousands.
pub fn count(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub fn bytes(bytes: u64) -> String {
    let step = (bytes.max(1).ilog2() / 10).min(3);
    format!(
        "{} {}",
        short(bytes as f64 / f64::from(1 << (10 * step))),
        ["B", "KiB", "MiB", "GiB"][step as usize]
    )
}

/// Reads what was typed into a field with this unit. A length may come in any of [`LENGTHS`], and a
/// comma is a decimal point except where it could as well part thousands.
pub fn parse(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    for (half, start) in [("am", 0.0), ("pm", 12.0)] {
        if let Some(time) = text.to_lowercase().strip_suffix(half).filter(|_| unit == "h") {
            return parse(time, unit)
                .filter(|hours| (1.0..13.0).contains(hours))
                .map(|hours| hours % 12.0 + start);
        }
    }
    if let Some((hours, minutes)) = text.split_once(':').filter(|_| unit == "h") {
        return Some(parse(hours, "")? + parse(minutes, "")? / 60.0);
    }
    let lengths = LENGTHS.into_iter().filter(|_| unit == "m");
    let mut units = lengths.chain([(unit, 1.0)]);
    let (digits, factor) =
        units.find_map(|(unit, factor)| Some((text.strip_suffix(unit)?, factor))).unwrap_or((&text, 1.0));
    let digits = digits.trim();
    if digits
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && whole.trim_start_matches('-') != "0")
    {
        return None;
    }
    digits
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .map(|number| number * factor)
        .filter(|number| number.is_finite())
}

pub struct Number<'a> {
    pub range: RangeInclusive<f64>,
    pub unit: &'a str,
    /// How much a point of dragging adds.
    pub speed: f64,
    /// The range that the bar behind the number spans, if it has one.
    pub bar: Option<RangeInclusive<f64>>,
    /// Marks its left edge.
    pub edge: Option<Color32>,
    /// The values being edited differ.
    pub mixed: bool,
    pub whole: bool,
    /// What 0 stands for, if it is no amount.
    pub zero: Option<&'static str>,
}

impl<'a> Number<'a> {
    /// A slider over the whole of a range.
    pub fn slider(range: RangeInclusive<f64>, unit: &'a str) -> Self {
        let speed = (range.end() - range.start()) / 250.0;
        Self {
            bar: Some(range.clone()),
            range,
            unit,
            speed,
            edge: None,
            mixed: false,
            whole: false,
            zero: None,
        }
    }

    pub fn show(self, ui: &mut Ui, value: &mut f64, width: f32) -> Response {
        let rect = Rect::from_min_size(ui.next_widget_position() - vec2(0.0, ROW * 0.5), vec2(width, ROW));
        let ground = ui.painter().add(egui::Shape::Noop);
        let shown = *value;
        let Self { unit, mixed, zero, .. } = self;
        let suffix = &if unit.is_empty() || unit == "°" { unit.into() } else { format!(" {unit}") };
        let entered = &std::cell::Cell::new(false);
        let editing = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        // The field heeds Escape, but takes up the abandoned text in the next frame all the same.
        let abandoned_id = ui.next_auto_id().with("abandoned");
        let abandoned = ui.data_mut(|data| data.remove_temp(abandoned_id)).unwrap_or(false);
        let field = DragValue::new(value)
            .range(self.range)
            .clamp_existing_to_range(false)
            .speed(self.speed)
            .max_decimals_opt(self.whole.then_some(0))
            .update_while_editing(false)
            .custom_formatter(move |number, _| match number {
                _ if mixed && number == shown => "—".into(),
                _ if unit == "h" => format!(
                    "{}:{:02}",
                    (number * 60.0).round() as u32 / 60,
                    (number * 60.0).round() as u32 % 60
                ),
                _ if editing => number.to_string(),
                _ => zero.filter(|_| number == 0.0).map_or_else(|| fitted(number, suffix, width), Into::into),
            })
            // Text that was left as it stood must not round the value.
            .custom_parser(move |text| {
                parse(text, unit)
                    .filter(|_| !abandoned && text != fitted(shown, suffix, width))
                    .inspect(|_| entered.set(true))
            });

        let style = ui.style().clone();
        let widgets = &mut ui.visuals_mut().widgets;
        for look in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            look.weak_bg_fill = Color32::TRANSPARENT;
        }
        ui.spacing_mut().button_padding.x = 1.0;
        ui.spacing_mut().interact_size.x = width;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        let mut response = ui.add(field);
        ui.set_style(style);
        if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            ui.data_mut(|data| data.insert_temp(abandoned_id, true));
        }
        *value = if self.whole { value.round() } else { *value };
        // The field also calls each letter that is typed a change, which must not be acted on.
        response.flags.set(egui::response::Flags::CHANGED, *value != shown || (mixed && entered.get()));

        let rect = if response.rect.width() <= width + 1.0 { response.rect } else { rect };
        let fill = if response.hovered() || response.dragged() { theme::RAISED } else { theme::SUNKEN };
        let mut shapes = vec![egui::Shape::rect_filled(rect, theme::RADIUS, fill)];
        if let Some(bar) = self.bar.filter(|_| !mixed) {
            let x = |value: f64| {
                rect.left() + rect.width() * egui::remap_clamp(value, bar.clone(), 0.0..=1.0) as f32
            };
            // A bar grows from zero if that is its middle, where a tick then marks it.
            let is_centred = *bar.start() == -bar.end();
            let span =
                egui::Rangef::new(if is_centred { x(0.0) } else { rect.left() }, x(*value)).as_positive();
            let tick = |y: f32| egui::Shape::vline(x(0.0), y..=y + 3.0, (1.0, theme::HOVERED));
            shapes.extend([rect.top(), rect.bottom() - 3.0].map(tick).into_iter().filter(|_| is_centred));
            shapes.push(egui::Shape::rect_filled(
                Rect::from_x_y_ranges(span, rect.y_range()),
                theme::RADIUS,
                theme::FILLED,
            ));
        }
        let edge = Rect::from_min_size(rect.min + vec2(0.0, 4.0), vec2(2.0, rect.height() - 8.0));
        shapes.extend(self.edge.map(|color| egui::Shape::rect_filled(edge, 1, color)));
        ui.painter().set(ground, shapes);
        response
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_numbers_take_units_and_commas() {
        assert_eq!(parse("250 mm", "m"), Some(0.25));
        assert_eq!(parse("10in", "m"), Some(0.254));
        assert_eq!(parse(" −1,5 ", "m"), Some(-1.5));
        assert_eq!(parse("0,125", ""), Some(0.125));
        assert_eq!(parse("45°", "°"), Some(45.0));
        assert_eq!(parse("18:45", "h"), Some(18.75));
        assert_eq!(["6pm", "12:30 AM", "18 pm"].map(|time| parse(time, "h")), [Some(18.0), Some(0.5), None]);
        assert_eq!(parse("1,500", "cd"), None);
        assert_eq!(parse("3 mm", "cd"), None);
        assert_eq!(parse("inf", ""), None);
    }

    #[test]
    fn numbers_are_shown_briefly() {
        assert_eq!(
            [0.0, 1.5, 120.0, 1234.56, -0.000123456, 3e9].map(short),
            ["0", "1.5", "120", "1235", "-0.000123", "3.00e9"]
        );
        assert_eq!([-5.6e-17, 0.0001, 0.12345].map(|it| fitted(it, " m", 42.0)), ["-6e-17", "1e-4", "0.123"]);
        assert_eq!(count(1234567), "1,234,567");
    }
}
