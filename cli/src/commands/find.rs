//! `groundwork bundle find`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use groundwork_core::Job;
use groundwork_core::bundle::{Findings, Found, Search};
use serde_json::{Value, json};

use super::Verdict;
use crate::output::{self, counted, printable};

/// Search a folder of bundles by the words in their names, notes and credits
#[derive(clap::Args)]
pub struct Arguments {
    /// The library: a folder with bundles in it, or in folders below it
    folder: PathBuf,
    /// What to look for. Bundles with more of the words come first
    #[arg(value_name = "WORD", required = true)]
    words: Vec<String>,
    /// Keep only bundles that have credits, each under one of these SPDX ids
    #[arg(long, value_name = "ID,...", value_delimiter = ',')]
    license: Vec<String>,
    /// Print the matches as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let search = Search::new(&arguments.words, &arguments.license)?;
    let Findings { found, skipped, .. } = search.run(&arguments.folder, Job::default())?;
    for (path, cause) in &skipped {
        output::note(printable(format_args!(
            "warning: {} was passed over: {cause}",
            path.display()
        )));
    }
    if arguments.json {
        let matches = Vec::from_iter(found.iter().map(to_json));
        output::print(format_args!("{:#}", json!({ "version": 1, "matches": matches })))?;
    } else {
        found.iter().flat_map(lines).try_for_each(|line| output::print(printable(line)))?;
        output::print(format_args!("{} found", counted(found.len() as u64, "bundle")))?;
    }
    Ok(Verdict::Sound)
}

fn licences(found: &Found) -> Vec<&str> {
    let each_once =
        BTreeSet::from_iter(found.manifest.attributions.iter().map(|credit| &*credit.license));
    Vec::from_iter(each_once)
}

/// In a zip, the path goes on inside it.
fn preview(found: &Found) -> Option<String> {
    Some(found.path.join(found.manifest.preview.as_ref()?).display().to_string())
}

fn lines(found: &Found) -> Vec<String> {
    let licences = Some(licences(found).join(", ")).filter(|all| !all.is_empty());
    let mut lines = vec![
        format!("{}: {}", found.path.display(), found.manifest.label),
        format!("  source    {}", found.manifest.source),
        format!("  licences  {}", licences.as_deref().unwrap_or("none stated")),
        format!("  size      {}", counted(found.bytes, "byte")),
        format!("  preview   {}", preview(found).as_deref().unwrap_or("none")),
    ];
    let credits = found.manifest.attributions.iter();
    lines.extend(
        credits.map(|it| format!("  credit    {} by {}, {}", it.title, it.author, it.source)),
    );
    lines
}

fn to_json(found: &Found) -> Value {
    json!({
        "path": found.path.display().to_string(),
        "sceneId": found.manifest.scene_id,
        "label": found.manifest.label,
        "source": found.manifest.source,
        "licenses": licences(found),
        "attributions": found.manifest.attributions,
        "bundleBytes": found.bytes,
        "preview": preview(found),
        "score": found.score,
    })
}
