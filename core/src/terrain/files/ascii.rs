//! The ESRI ASCII grid: lines of a key and a value, then the samples, northernmost row first.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{BufReader, Bytes, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use glam::{DAffine2, DVec2};

use super::raster::{Metadata, Placement, Raster, Region};
use super::{FileError, Input, malformed};
use crate::Seekable;
use crate::terrain::Heightfield;

/// A file's text, whatever its byte order mark says that it is in.
type Utf8 = DecodeReaderBytes<Box<dyn Seekable>, Vec<u8>>;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "cellsize",
    "dx",
    "dy",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "nodata_value",
];

/// The format gives this value its meaning when the header names no other.
const DEFAULT_NO_DATA: f64 = -9999.0;

/// No number is longer. The least f64 is often written out in full.
const MAX_WORD_BYTES: usize = 1024;

/// DOS ended a text file with this.
const END_OF_FILE: u8 = 0x1a;

/// The words of a file, read one at a time, since it may be far larger than the window.
struct Words {
    bytes: Bytes<BufReader<Utf8>>,
    /// The current word. It is empty at the end of the file.
    word: Vec<u8>,
    /// The line that it is on, and the line that reading has reached.
    line: usize,
    next_line: usize,
}

impl Words {
    fn new(file: Box<dyn Seekable>) -> Result<Self, FileError> {
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        let mut words =
            Self { bytes: BufReader::new(text).bytes(), word: Vec::new(), line: 1, next_line: 1 };
        words.advance().map(|()| words)
    }

    fn advance(&mut self) -> Result<(), FileError> {
        self.word.clear();
        for byte in &mut self.bytes {
            let byte = byte.map_err(malformed)?;
            if byte.is_ascii_whitespace() || byte == END_OF_FILE {
                self.next_line += usize::from(byte == b'\n');
                if !self.word.is_empty() {
                    break;
                }
            } else if self.word.len() == MAX_WORD_BYTES {
                return Err(self.fault("is not a number"));
            } else {
                self.line = self.next_line;
                self.word.push(byte);
            }
        }
        Ok(())
    }

    /// ArcGIS writes the decimal comma of its user's locale, and never groups thousands.
    fn number(&self) -> Result<f64, FileError> {
        let word = String::from_utf8_lossy(&self.word);
        let number = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
        number.map_err(|_| self.fault("is not a number"))
    }

    fn fault(&self, fault: &str) -> FileError {
        let word = String::from_utf8_lossy(&self.word);
        malformed(format!("line {}: \"{word:.40}\" {fault}", self.line))
    }
}

pub fn open(input: Input) -> Result<Raster, FileError> {
    let mut words = Words::new(input.file)?;
    if words.word.is_empty() {
        return Err(malformed("the file is empty"));
    }
    let header = read_header(&mut words)?;
    let count = |key: &str| {
        let whole = header.get(key).filter(|value| value.fract() == 0.0);
        whole
            .map(|&value| value as usize)
            .ok_or_else(|| malformed(format!("the header has no whole number for {key}")))
    };
    let columns = count("ncols")?;
    let rows = count("nrows")?;
    let metadata = Metadata {
        no_data: Some(*header.get("nodata_value").unwrap_or(&DEFAULT_NO_DATA)),
        placement: placement(&header, rows),
        ..Metadata::default()
    };
    let read = move |region: &Region| read_samples(words, [columns, rows], region);
    Ok(Raster { columns, rows, metadata, read: Box::new(read) })
}

fn read_header(words: &mut Words) -> Result<BTreeMap<&'static str, f64>, FileError> {
    let mut header = BTreeMap::new();
    while words.word.first().is_some_and(u8::is_ascii_alphabetic) && words.number().is_err() {
        let key = KEYS.into_iter().find(|key| words.word.eq_ignore_ascii_case(key.as_bytes()));
        let key = key.ok_or_else(|| words.fault("is not a key of an ESRI ASCII grid"))?;
        if header.contains_key(key) {
            return Err(words.fault("is in the header twice"));
        }
        words.advance()?;
        header.insert(key, words.number()?);
        words.advance()?;
    }
    Ok(header)
}

fn placement(header: &BTreeMap<&str, f64>, rows: usize) -> Option<Placement> {
    let pair = |x: &str, y: &str| Some(DVec2::new(*header.get(x)?, *header.get(y)?));
    let cell = pair("dx", "dy").or(pair("cellsize", "cellsize"))?;
    let of_corner = pair("xllcorner", "yllcorner").map(|corner| corner + cell / 2.0);
    // That is how Groundwork writes a grid that lies on no map.
    let of_centre = pair("xllcenter", "yllcenter").filter(|&centre| centre != DVec2::ZERO);
    let Some(south_west) = of_corner.or(of_centre) else { return Some(Placement::Spaced(cell)) };
    let north_west = south_west + DVec2::Y * cell.y * (rows as f64 - 1.0);
    let steps = DAffine2::from_scale(cell * DVec2::new(1.0, -1.0));
    Some(Placement::Mapped(DAffine2::from_translation(north_west) * steps))
}

/// Every sample is counted, since one too few would shift all that follow.
fn read_samples(
    mut words: Words,
    [columns, rows]: [usize; 2],
    region: &Region,
) -> Result<Vec<f32>, FileError> {
    let miscounted = |found: &dyn std::fmt::Display| {
        malformed(format!("the header promises {columns} × {rows} samples, but there are {found}"))
    };
    let mut samples = Vec::new();
    let mut commas = Commas::default();
    for row in 0..rows {
        for column in 0..columns {
            if words.word.is_empty() {
                return Err(miscounted(&(row * columns + column)));
            }
            if region.rows.contains(&row) && region.columns.contains(&column) {
                let sample = words.number()?;
                commas.note(&words, sample);
                samples.push(sample as f32);
            }
            words.advance()?;
        }
    }
    if !words.word.is_empty() {
        return Err(miscounted(&"more"));
    }
    commas.check().map(|()| samples)
}

/// What tells a decimal comma from one that groups thousands.
#[derive(Default)]
struct Commas {
    /// The line and the text of the first sample that has one.
    first: Option<(usize, String)>,
    /// One stands where it could not group thousands.
    is_decimal: bool,
    has_point: bool,
    has_hundreds: bool,
}

impl Commas {
    fn note(&mut self, words: &Words, sample: f64) {
        self.has_point |= words.word.contains(&b'.');
        if let Some(comma) = words.word.iter().position(|&byte| byte == b',') {
            let word = || String::from_utf8_lossy(&words.word).into_owned();
            self.first.get_or_insert_with(|| (words.line, word()));
            let decimals = words.word.len() - comma - 1;
            self.is_decimal |= decimals != 3 || !(1.0..100.0).contains(&sample.abs());
        } else {
            self.has_hundreds |= (100.0..999.0).contains(&sample.abs());
        }
    }

    fn check(self) -> Result<(), FileError> {
        let others = match (self.has_point, self.has_hundreds && !self.is_decimal) {
            (true, _) => Some("have a decimal point"),
            (_, true) => Some("are in the hundreds"),
            _ => None,
        };
        match self.first.zip(others) {
            Some(((line, word), others)) => Err(malformed(format!(
                "line {line}: \"{word:.40}\" has a comma, but other samples {others}: \
                 write the numbers without grouping thousands"
            ))),
            None => Ok(()),
        }
    }
}

pub fn encode(field: &Heightfield) -> String {
    let columns = field.columns;
    let rows = field.rows();
    let cell = field.cell_size;
    let mut text = format!(
        "ncols {columns}\nnrows {rows}\nxllcenter 0\nyllcenter 0\ncellsize {cell}\nNODATA_value -99999999\n"
    );
    for (index, y) in field.heights.iter().enumerate() {
        // Writing to a String cannot fail.
        _ = write!(text, "{y}{}", if (index + 1) % columns == 0 { '\n' } else { ' ' });
    }
    text
}
