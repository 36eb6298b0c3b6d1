//! `groundwork bundle publish`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use groundwork_core::bundle::{Archive, BundleError, Settings};
use serde_json::{Value, json};

use super::Verdict;
use crate::output::printable;
use crate::vrata::{self, Failure, Server, Token};
use crate::{output, progress};

/// Validate a bundle, upload it to a Vrata server, and show it in a room
#[derive(clap::Args)]
#[command(after_help = "The admin token is read from the environment variable VRATA_ADMIN_TOKEN.")]
pub struct Arguments {
    /// A folder, its scene.json, or a .zip file
    path: PathBuf,
    /// The server's address. Plain http:// is allowed only for this machine
    #[arg(long)]
    url: String,
    /// The version's name [default: the one that has these bytes, or else the next of v1, v2 and so on]
    #[arg(long, value_name = "V")]
    version: Option<String>,
    /// Show the bundle in this room, and print the room's link
    #[arg(long, value_name = "ID")]
    room: Option<String>,
    /// Give up once the server has been silent for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// Trust only the authorities in this PEM file, for a server with a private certificate
    #[arg(long, value_name = "FILE")]
    ca_certificate: Option<PathBuf>,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let token = Token::from_environment();
    let mut record = json!({ "formatVersion": 1, "ok": true, "issues": [] });
    let outcome = publish(arguments, &token, &mut record).map_err(Failure::from_any);
    if let Err(failure) = &outcome {
        record["ok"] = false.into();
        record["error"] = json!({ "code": failure.code, "message": failure.message });
        if !failure.issues.is_empty() {
            record["issues"] = failure.issues.clone().into();
        }
    }
    // All that is printed passes here, since a server may repeat the token in its answer.
    token.hide_in(&mut record);
    if arguments.json {
        output::print(format_args!("{record:#}"))?;
    } else {
        describe(&record)?;
    }
    match outcome {
        Ok(()) => Ok(Verdict::Sound),
        Err(failure) => {
            output::note(printable(format_args!(
                "error: {}",
                vrata::text(&record["error"]["message"])
            )));
            Ok(if failure.is_about_the_bundle() { Verdict::Faulty } else { Verdict::Failed })
        }
    }
}

/// Fills in the record as far as it gets.
fn publish(arguments: &Arguments, token: &Token, record: &mut Value) -> Result<()> {
    let patience = Duration::from_secs(arguments.timeout);
    let server = Server::new(&arguments.url, token, patience, arguments.ca_certificate.as_deref())?;
    arguments.version.as_deref().map(vrata::check_version).transpose()?;
    ensure!(
        arguments.room.as_deref().is_none_or(|room| !room.trim_matches(['.', ' ']).is_empty()),
        "--room names no room"
    );

    let archive =
        progress::showing("Packing", |job| Archive::of(&arguments.path, &Settings::default(), job));
    if let Err(BundleError::Refused(report)) = &archive {
        Err(Failure::invalid_bundle(report))?;
    }
    let archive = archive?;
    record["issues"] = json!(archive.report.issues);
    record["bundleId"] = json!(archive.scene_id);
    record["checksum"] = json!(vrata::checksum_of(&archive));
    record["sizeBytes"] = archive.zip.len().into();

    let stored = vrata::store(&server, &archive, arguments.version.as_deref())?;
    record["version"] = json!(stored.version);
    record["uploaded"] = stored.is_new.into();
    record["publicUrl"] = stored.record["publicUrl"].clone();
    record["serverIssues"] =
        json!(stored.record["validation"]["issues"].as_array().unwrap_or(&Vec::new()));
    if let Some(room) = &arguments.room {
        record["roomLink"] =
            server.bind(room, &archive.scene_id, &stored.version)?["roomLink"].take();
    }
    Ok(())
}

fn describe(record: &Value) -> Result<()> {
    let field = |name: &str| vrata::text(&record[name]);
    for issue in
        ["issues", "serverIssues"].iter().filter_map(|list| record[list].as_array()).flatten()
    {
        let [severity, path, message, code] =
            ["severity", "path", "message", "code"].map(|key| vrata::text(&issue[key]));
        output::note(printable(format_args!("{severity}: {path}: {message} [{code}]")));
    }
    let mut lines = Vec::new();
    if let Some(is_new) = record["uploaded"].as_bool() {
        let verb = if is_new { "Published" } else { "Already published:" };
        lines.push(format!(
            "{verb} {} {}, {}",
            field("bundleId"),
            field("version"),
            field("checksum")
        ));
    }
    lines.extend(
        ["publicUrl", "roomLink"].map(field).into_iter().filter(|address| !address.is_empty()),
    );
    lines.into_iter().try_for_each(|line| output::print(printable(line)))
}
