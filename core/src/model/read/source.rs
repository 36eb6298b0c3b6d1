//! Gets a model's bytes: the GLB container, the JSON text, and what URIs name.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::document::Document;
use super::{
    Budget, MAX_BYTES, MAX_JSON_OBJECTS, MAX_JSON_VALUES, ModelError, Result, malformed, require,
};
use crate::Files;
use crate::recipe::explain;

const SEPARATORS: [char; 2] = ['/', '\\'];
const CONTAINER: &str = "the GLB container";

pub(super) struct Source<'a> {
    path: &'a str,
    files: &'a dyn Files,
    bytes: Budget,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a str, files: &'a dyn Files) -> Self {
        Self {
            path,
            files,
            bytes: Budget::new("the size in bytes of the model and its files", MAX_BYTES),
        }
    }

    /// The JSON, and a GLB's binary chunk. The content tells the two forms apart, not the name.
    pub(super) fn model(&mut self) -> Result<(Value, Option<Vec<u8>>)> {
        let file = self.read(self.path)?;
        if !file.starts_with(b"glTF") {
            return Ok((parse(&file)?, None));
        }
        let (text, binary) = chunks(&file)?;
        Ok((parse(text)?, binary.map(<[u8]>::to_vec)))
    }

    pub(super) fn buffers(
        &mut self,
        document: &Document,
        mut binary: Option<Vec<u8>>,
    ) -> Result<Vec<Vec<u8>>> {
        let buffers = document.buffers.iter().enumerate().map(|(index, buffer)| {
            let place = format!("/buffers/{index}");
            // Its declared length is passed over, since each view is checked against the real one.
            match &buffer.uri {
                _ if buffer.extensions.meshopt.as_ref().is_some_and(|it| it.fallback) => {
                    Ok(Vec::new())
                }
                Some(uri) => self.fetch(uri, &place),
                None if index == 0 && binary.is_some() => Ok(binary.take().unwrap_or_default()),
                None => Ok(Vec::new()),
            }
        });
        buffers.collect()
    }

    pub(super) fn fetch(&mut self, uri: &str, place: &str) -> Result<Vec<u8>> {
        if !is_data(uri) {
            return self.read(&resolve(self.path, uri)?);
        }
        let (kind, data) =
            uri.split_once(',').ok_or_else(|| malformed(place, "the data URI has no comma"))?;
        let mut data: Vec<u8> = percent_decode_str(data).collect();
        if !kind.ends_with(";base64") {
            return Ok(data);
        }
        data.retain(|byte| !byte.is_ascii_whitespace());
        let end = data.iter().rposition(|&byte| byte != b'=').map_or(0, |last| last + 1);
        STANDARD_NO_PAD
            .decode(&data[..end])
            .map_err(|cause| malformed(place, format_args!("the data URI is not base64: {cause}")))
    }

    pub(super) fn copy(&mut self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.bytes.spend(bytes.len())?;
        Ok(bytes.to_vec())
    }

    fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        let bytes = self.files.read(path, self.bytes.limit - self.bytes.spent);
        let bytes = bytes.map_err(|cause| ModelError::Io { path: path.into(), cause })?;
        self.bytes.spend(bytes.len())?;
        Ok(bytes)
    }
}

pub(super) fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// The name of the file that a URI names, without its extension.
pub(super) fn stem(uri: &str) -> String {
    let path = percent_decode_str(uri).decode_utf8_lossy();
    let name = path.rsplit(SEPARATORS).next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).into()
}

/// The path of what `uri` names from `model`. Windows exporters write backslashes.
fn resolve(model: &str, uri: &str) -> Result<String> {
    let relative = percent_decode_str(uri).decode_utf8_lossy();
    if relative.starts_with(SEPARATORS) || relative.contains([':', '\0']) {
        return Err(ModelError::ForeignUri(uri.into()));
    }
    let mut parts: Vec<_> = model.split(SEPARATORS).filter(|&part| part != ".").collect();
    parts.pop();
    for part in relative.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." if parts
                .last()
                .is_some_and(|last| !["", ".."].contains(last) && !last.ends_with(':')) =>
            {
                parts.pop();
            }
            part => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

fn word(bytes: &[u8], at: usize) -> Result<usize> {
    let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
    Ok(u32::from_le_bytes(*word.ok_or_else(|| malformed(CONTAINER, "a header is cut short"))?)
        as usize)
}

fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let version = word(file, 4)?;
    let length = word(file, 8)?;
    require(version == 2, CONTAINER, format_args!("its version is {version}, but must be 2"))?;
    // What follows the declared length is padding.
    require(
        (12..=file.len()).contains(&length),
        CONTAINER,
        format_args!("it declares {length} bytes, but the file has {}", file.len()),
    )?;
    let mut rest = &file[12..length];
    let mut known = Vec::new();
    for position in 0.. {
        if rest.is_empty() {
            break;
        }
        let length = word(rest, 0)?;
        let _kind = word(rest, 4)?;
        let (data, after) = rest[8..]
            .split_at_checked(length)
            .ok_or_else(|| malformed(CONTAINER, "a chunk runs past the end"))?;
        match (position, &rest[4..8]) {
            (0, b"JSON") | (1, b"BIN\0") => known.push(data),
            (0, _) | (_, b"JSON" | b"BIN\0") => {
                return Err(malformed(CONTAINER, "its chunks must be JSON, then BIN"));
            }
            _ => {}
        }
        rest = after;
    }
    Ok((
        known.first().ok_or_else(|| malformed(CONTAINER, "it has no JSON chunk"))?,
        known.get(1).copied(),
    ))
}

fn parse(bytes: &[u8]) -> Result<Value> {
    // A byte-order mark chooses the encoding, and old exporters pad with zeros.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_end_matches(['\0', ' ']);
    require(!text.trim_start().is_empty(), "the file", "it is empty")?;
    let starts_as_json = text.trim_start().starts_with('{');
    require(starts_as_json, "the file", "it is neither GLB nor glTF, whose text starts with {")?;
    // A parsed value is far larger than its text, so they are counted first.
    let count = |wanted: &[u8]| text.bytes().filter(|byte| wanted.contains(byte)).count();
    Budget::new("the number of JSON objects", MAX_JSON_OBJECTS).spend(count(b"{"))?;
    Budget::new("the number of JSON values", MAX_JSON_VALUES).spend(count(b",["))?;
    let mut json =
        serde_json::from_str(text).map_err(|cause| malformed("the JSON", explain(&cause, text)))?;
    make_integers(&mut json);
    Ok(json)
}

/// glTF allows an integer to be written as `3.0`.
fn make_integers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(members) => members.values_mut().for_each(make_integers),
        Value::Number(number) => {
            if let Some(value) = number
                .as_f64()
                .filter(|&value| f64::from(value as u32).to_bits() == value.to_bits())
            {
                *number = (value as u32).into();
            }
        }
        _ => {}
    }
}
