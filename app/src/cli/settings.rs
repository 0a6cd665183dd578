//! `sconce settings`: every setting and view, as text, as JSON, or as the manual's page.

use anyhow::Result;
use sconce_renderer::settings::{Kind, Setting, Value, View};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// Prints JSON
    #[arg(long)]
    json: bool,
    /// Prints the manual's page
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub fn run(args: Args) -> Result<()> {
    super::print(match args {
        Args { json: true, .. } => format!("{:#}", as_json()),
        Args { markdown: true, .. } => as_markdown(),
        _ => as_text(),
    })
}

fn as_text() -> String {
    let settings = Setting::all()
        .iter()
        .map(|it| format!("{} = {}\n    {}\n    It is {}.", it.key, it.default, it.help, it.kind));
    let views = View::ALL.iter().map(|view| format!("    {:<18} {}", view.word(), view.help()));
    settings.chain(["\nViews, for --view:".into()]).chain(views).collect::<Vec<_>>().join("\n")
}

fn as_json() -> serde_json::Value {
    let setting = |setting: &Setting| {
        let default = match &setting.default {
            Value::Switch(on) => json!(on),
            Value::Integer(whole) => json!(whole),
            Value::Number(number) => json!(number),
            Value::Color(color) => json!(color),
            Value::Text(text) => json!(text),
        };
        let (kind, limit, values) = match setting.kind {
            Kind::Switch => ("switch", "values", json!([true, false])),
            Kind::Integer { min, max } => ("integer", "range", json!([min, max])),
            Kind::Number { min, max } => ("number", "range", json!([min, max])),
            Kind::Color { min, max } => ("color", "range", json!([min, max])),
            Kind::Choice(words) => ("choice", "values", json!(words)),
            Kind::File => ("file", "values", json!(null)),
        };
        json!({ "key": setting.key, "type": kind, "default": default, limit: values, "help": setting.help })
    };
    let view = |view: &View| json!({ "name": view.word(), "help": view.help() });
    json!({
        "settings": Setting::all().iter().map(setting).collect::<Vec<_>>(),
        "views": View::ALL.iter().map(view).collect::<Vec<_>>(),
    })
}

fn as_markdown() -> String {
    let cell = |text: &str| text.replace('|', "\\|");
    let setting = |it: &Setting| {
        let default =
            Some(it.default.to_string()).filter(|text| !text.is_empty()).map(|text| format!("`{text}`"));
        format!("| `{}` | {} | {} | {} |\n", it.key, default.unwrap_or_default(), it.kind, cell(it.help))
    };
    let views: Vec<String> =
        View::ALL.iter().map(|view| format!("| `{}` | {} |", view.word(), cell(view.help()))).collect();
    format!(
        "# Settings\n\n\
         Change a setting in the Tweaks panel, with `--set KEY=VALUE`, or under `[settings]` in a scene file.\n\
         This page is generated: `cargo run -- settings --markdown > docs/settings.md`.\n\n\
         | Key | Default | Values | Meaning |\n|---|---|---|---|\n{}\n\
         ## Views\n\n\
         Choose one in the viewport's toolbar, or with `--view NAME`.\n\n\
         | View | Shows |\n|---|---|\n{}",
        Setting::all().iter().map(setting).collect::<String>(),
        views.join("\n"),
    )
}
