//! Lists a folder on disk without following its links.

use std::path::Path;

use super::{Content, Entry, Failure, Listing, composed, too_many_entries, unreadable};
use crate::Job;
use crate::bundle::Settings;

pub(super) fn list(root: &Path, settings: &Settings, job: Job) -> Result<Listing, Failure> {
    let mut listing = Listing::new();
    let mut entries = 0;
    let mut pending = vec![(root.to_owned(), String::new())];
    while let Some((folder, prefix)) = pending.pop() {
        job.reached(0, 1)?;
        for entry in folder.read_dir().map_err(unreadable)? {
            entries += 1;
            if entries > settings.max_entries {
                return Err(too_many_entries(settings));
            }
            let entry = entry.map_err(unreadable)?;
            let metadata = entry.metadata().map_err(unreadable)?;
            let name = prefix.clone() + &composed(&entry.file_name().to_string_lossy());
            // Pipes and devices are left out, as reading one may never end.
            if metadata.is_symlink() {
                listing.insert(name, Entry { size: 0, content: Content::Link });
            } else if metadata.is_dir() {
                pending.push((entry.path(), name + "/"));
            } else if metadata.is_file() {
                listing.insert(
                    name,
                    Entry { size: metadata.len(), content: Content::Disk(entry.path()) },
                );
            }
        }
    }
    Ok(listing)
}
