//! `parlens explain`.

use std::path::PathBuf;

use parlens_core::settings::read_catalog;
use parlens_core::{explain, rule_pages};

use crate::{Status, output};

pub fn run(name: &str, models: &[PathBuf]) -> Result<Status, String> {
    let catalog = read_catalog(models)?;
    let page = rule_pages::find(name).map(|rule| format!("{}\n\n{}", rule.name, rule_pages::page(rule)));
    match page.or_else(|rules| explain::function(name, &catalog).map_err(|functions| [rules, functions].concat())) {
        Ok(text) => output::write_styled(&text, None).map(|()| Status::Clean),
        Err(near) => {
            let advice = if near.is_empty() { String::new() } else { format!("; near matches: {}", near.join(", ")) };
            output::complain(format!("nothing is known about '{name}'{advice}"));
            Ok(Status::Found)
        }
    }
}
