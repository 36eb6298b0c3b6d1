//! What a path inside a bundle may look like.

/// Whether it is relative, with no scheme, backslash, or empty, `.` or `..` segment.
pub(super) fn is_safe(path: &str) -> bool {
    let is_scheme = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|each| each.is_ascii_alphanumeric() || "+.-".contains(each))
    };
    !path.trim().is_empty()
        && !path.contains(['\\', '\0'])
        && !path.split_once(':').is_some_and(|(name, _)| is_scheme(name))
        && path.split('/').all(|segment| !["", ".", ".."].contains(&segment))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether it ends in one of these extensions, in either case.
pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    file_name(path).rsplit_once('.').is_some_and(|(stem, found)| {
        !stem.is_empty() && extensions.iter().any(|known| found.eq_ignore_ascii_case(known))
    })
}

/// Whether a file or folder of this name is one that a system or a tool keeps for itself.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}
