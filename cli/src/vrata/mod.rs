//! Publishing to a Vrata server. This is the only code in Groundwork that uses a network.

mod failure;
mod server;
mod token;

use groundwork_core::bundle::Archive;
use serde_json::Value;

pub use self::failure::Failure;
pub use self::server::Server;
pub use self::token::Token;

const MAX_VERSION_LENGTH: usize = 64;
/// How often the next free version is tried, if others take it first.
const ATTEMPTS: usize = 3;

/// A version on the server that has a bundle's bytes.
pub struct Stored {
    pub version: String,
    /// Whether this run put it there.
    pub is_new: bool,
    /// What the server says of it.
    pub record: Value,
}

/// A member's text, or nothing if it has none.
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

pub fn checksum_of(archive: &Archive) -> String {
    format!("sha256:{}", archive.checksum)
}

pub fn check_version(version: &str) -> Result<(), Failure> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    if (1..=MAX_VERSION_LENGTH).contains(&version.len()) && version.chars().all(is_allowed) {
        return Ok(());
    }
    let message = format!(
        "--version must be 1 to {MAX_VERSION_LENGTH} letters, digits, dots, dashes or underscores"
    );
    Err(Failure::new("invalid_scene_bundle_version", message))
}

/// Uploads a bundle, unless the server has its bytes already: under the version that is `wanted`, or
/// with none, under any. So it is safe to run again, whatever became of the last run.
pub fn store(server: &Server, archive: &Archive, wanted: Option<&str>) -> Result<Stored, Failure> {
    let checksum = checksum_of(archive);
    let has_our_bytes = |record: &Value| text(&record["checksum"]).eq_ignore_ascii_case(&checksum);
    let find_ours = |records: &[Value], version: Option<&str>, is_new: bool| {
        let mut named =
            records.iter().filter(|record| version.is_none_or(|name| record["version"] == name));
        let record = named.find(|record| has_our_bytes(record))?.clone();
        Some(Stored { version: record["version"].as_str()?.into(), is_new, record })
    };
    server::check_size(archive)?;
    let mut attempts = 0;
    loop {
        attempts += 1;
        let records = server.versions(&archive.scene_id)?;
        if let Some(stored) = find_ours(&records, wanted, false) {
            return Ok(stored);
        }
        let version = wanted.map_or_else(|| next_version(&records), String::from);
        if records.iter().any(|record| record["version"] == *version) {
            return Err(Failure::version_is_taken());
        }
        return match server.upload(archive, &version) {
            Ok(record) if has_our_bytes(&record) => Ok(Stored { version, is_new: true, record }),
            Ok(record) => {
                Err(Failure::wrong_checksum(&version, &checksum, &text(&record["checksum"])))
            }
            Err(failure) if failure.is_conflict() && attempts < ATTEMPTS => continue,
            Err(failure) if failure.may_have_arrived => {
                let records = server.versions(&archive.scene_id).unwrap_or_default();
                find_ours(&records, Some(&version), true)
                    .ok_or_else(|| failure.with_advice_to_repeat())
            }
            Err(failure) => Err(failure),
        };
    }
}

fn next_version(records: &[Value]) -> String {
    let number =
        |record: &Value| record["version"].as_str()?.strip_prefix('v')?.parse::<u64>().ok();
    format!("v{}", records.iter().filter_map(number).max().map_or(1, |last| u128::from(last) + 1))
}
