//! The frame's buffers, as tables.

use std::ops::Range;

use egui::{Label, RichText, ScrollArea, Ui, WidgetInfo, WidgetType};
use egui_extras::{Column, TableBuilder};
use sconce_renderer::Rows;

use super::Panel;
use crate::widgets::number::{Number, bytes, count};
use crate::widgets::value::combo;
use crate::widgets::{self, theme};
use crate::workbench::Workbench;

/// The rows that are read at a time.
const PAGE: u32 = 256;

#[derive(Default)]
pub struct Buffers {
    name: String,
    first: f64,
    /// With the frame, the buffer and the rows that they are.
    read: ((u64, String, Range<u32>), Rows),
}

impl Panel for Buffers {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let tables = bench.display.renderer().tables();
        let Some(table) = tables.iter().find(|table| table.name == self.name).or(tables.first()) else {
            return widgets::hint(ui, "Nothing has been drawn yet.");
        };
        let last = f64::from(table.rows.saturating_sub(1));
        ui.horizontal(|ui| {
            let menu = combo("buffer", &table.name, 220.0).height(400.0).show_ui(ui, |ui| {
                tables
                    .iter()
                    .for_each(|it| _ = ui.selectable_value(&mut self.name, it.name.clone(), &it.name));
            });
            menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Buffer"));
            self.first = self.first.min(last);
            ui.weak("From row");
            let field = Number { whole: true, ..Number::slider(0.0..=last.max(1.0), "") }.show(
                ui,
                &mut self.first,
                90.0,
            );
            field.widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, "From row"));
            ui.weak(format!("of {}  •  {}", count(table.rows.into()), bytes(table.bytes)));
        });
        let first = self.first as u32;
        let wanted = (bench.display.frames(), table.name.clone(), first..first.saturating_add(PAGE));
        if self.read.0 != wanted {
            let rows = bench.display.renderer_mut().read_table(&wanted.1, wanted.2.clone());
            self.read = (wanted, rows.inspect_err(|error| log::error!("{error}")).unwrap_or_default());
        }
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| show(ui, &table.name, first, &self.read.1));
    }
}

fn show(ui: &mut Ui, name: &str, first: u32, Rows { columns, cells }: &Rows) {
    let mut table = TableBuilder::new(ui)
        .id_salt(name)
        .striped(true)
        .resizable(true)
        .min_scrolled_height(0.0)
        .column(Column::initial(60.0));
    for (at, column) in columns.iter().enumerate() {
        let longest = cells.iter().map(|row| row[at].len()).chain([column.name.len()]).max().unwrap_or(0);
        table = table.column(Column::initial((longest as f32 * 7.5 + 10.0).min(280.0)).clip(true));
    }
    let table = table.header(theme::ROW, |mut row| {
        row.col(|_| {});
        for column in columns {
            row.col(|ui| {
                _ = ui
                    .label(RichText::new(&column.name).font(widgets::fonts::strong()))
                    .on_hover_text(&column.kind)
            });
        }
    });
    table.body(|body| {
        body.rows(16.0, cells.len(), |mut row| {
            let at = row.index();
            row.col(|ui| _ = ui.weak((first as usize + at).to_string()));
            for cell in &cells[at] {
                row.col(|ui| _ = ui.add(Label::new(RichText::new(cell).monospace()).truncate()));
            }
        })
    });
}
