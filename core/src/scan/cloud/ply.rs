//! Reads the vertices of a PLY file one at a time.

use std::io::{BufRead, ErrorKind, Read};

use glam::{DVec3, Vec3};

use crate::error::check_range;

const MAX_HEADER_BYTES: u64 = 1 << 20;
const MAX_LINE_BYTES: u64 = 1 << 14;
const MAX_POINTS: u64 = 500_000_000;
const PLAIN_GREY: f32 = 170.0;
/// The constant spherical harmonic, by which a Gaussian splat's `f_dc` gives its colour.
const HARMONIC: f64 = 0.282_094_8;

pub struct Point {
    pub position: DVec3,
    /// Zero if the file has none.
    pub normal: Vec3,
    /// In sRGB, from 0 to 255.
    pub colour: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

/// A type of number, with its size in bytes.
#[derive(Clone, Copy)]
enum Kind {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

/// One of the file's tables, such as its vertices or its faces.
struct Element {
    name: String,
    count: u64,
    columns: Vec<(String, Kind)>,
    has_list: bool,
}

pub struct Points<R> {
    pub count: usize,
    done: usize,
    reader: R,
    encoding: Encoding,
    kinds: Vec<Kind>,
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    /// Its columns, and the factor and the offset that take them to bytes.
    colour: Option<([usize; 3], f64, f64)>,
    bytes: Vec<u8>,
    row: Vec<f64>,
}

impl Kind {
    fn named(name: &str) -> Result<Self, String> {
        Ok(match name {
            "char" | "int8" => Self::Signed(1),
            "uchar" | "uint8" => Self::Unsigned(1),
            "short" | "int16" => Self::Signed(2),
            "ushort" | "uint16" => Self::Unsigned(2),
            "int" | "int32" => Self::Signed(4),
            "uint" | "uint32" => Self::Unsigned(4),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return Err(format!("its header has the unknown type {name:?}")),
        })
    }

    fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size
    }

    fn decode(self, bytes: &[u8], encoding: Encoding) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match encoding {
            Encoding::BigEndian => bytes.iter().fold(0, append),
            _ => bytes.iter().rfold(0, append),
        };
        match self {
            Self::Float(4) => f32::from_bits(bits as u32).into(),
            Self::Float(_) => f64::from_bits(bits),
            Self::Unsigned(_) => bits as f64,
            Self::Signed(size) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
        }
    }
}

impl Element {
    fn find(&self, names: [&str; 3]) -> Option<[usize; 3]> {
        let [a, b, c] = names.map(|name| self.columns.iter().position(|column| column.0 == name));
        Some([a?, b?, c?])
    }

    fn colour(&self) -> Option<([usize; 3], f64, f64)> {
        let spellings = [
            ["red", "green", "blue"],
            ["r", "g", "b"],
            ["diffuse_red", "diffuse_green", "diffuse_blue"],
        ];
        let Some(columns) = spellings.into_iter().find_map(|names| self.find(names)) else {
            return Some((self.find(["f_dc_0", "f_dc_1", "f_dc_2"])?, 255.0 * HARMONIC, 127.5));
        };
        let factor = match self.columns[columns[0]].1 {
            Kind::Float(_) => 255.0,
            Kind::Unsigned(2) => 1.0 / 257.0,
            _ => 1.0,
        };
        Some((columns, factor, 0.0))
    }

    fn kinds(&self) -> Vec<Kind> {
        self.columns.iter().map(|column| column.1).collect()
    }
}

impl<R: BufRead> Points<R> {
    /// Reads the header, and passes over any table before the vertices.
    pub fn open(mut reader: R) -> Result<Self, String> {
        let (encoding, elements) = header(&mut reader)?;
        let place = elements.iter().position(|element| element.name == "vertex");
        let place = place.ok_or("it has no element called vertex")?;
        let vertices = &elements[place];
        let rows = elements[..=place].iter().fold(0, |sum, each| each.count.saturating_add(sum));
        check_range("the number of points", rows, 0..=MAX_POINTS)
            .map_err(|cause| cause.to_string())?;
        if elements[..=place].iter().any(|element| element.has_list) {
            return Err(
                "it has a list in or before its vertices: save it as a plain point cloud".into()
            );
        }
        let mut points = Self {
            count: vertices.count as usize,
            done: 0,
            reader,
            encoding,
            kinds: Vec::new(),
            position: vertices.find(["x", "y", "z"]).ok_or("its vertices lack x, y or z")?,
            normal: vertices
                .find(["nx", "ny", "nz"])
                .or(vertices.find(["normal_x", "normal_y", "normal_z"])),
            colour: vertices.colour(),
            bytes: Vec::new(),
            row: Vec::new(),
        };
        for earlier in elements[..place].iter().filter(|element| !element.columns.is_empty()) {
            points.kinds = earlier.kinds();
            (0..earlier.count).try_for_each(|_| points.read_row())?;
        }
        points.kinds = vertices.kinds();
        Ok(points)
    }

    pub fn next_point(&mut self) -> Result<Point, String> {
        self.read_row()?;
        self.done += 1;
        let pick = |columns: [usize; 3]| DVec3::from(columns.map(|column| self.row[column]));
        let colour = self
            .colour
            .map(|(columns, factor, offset)| (pick(columns) * factor + offset).as_vec3());
        let colour = colour.filter(|colour| colour.is_finite()).unwrap_or(Vec3::splat(PLAIN_GREY));
        Ok(Point {
            position: pick(self.position),
            normal: self.normal.map_or(Vec3::ZERO, |columns| pick(columns).as_vec3()),
            colour: colour.clamp(Vec3::ZERO, Vec3::splat(255.0)),
        })
    }

    fn read_row(&mut self) -> Result<(), String> {
        self.row.clear();
        if self.encoding == Encoding::Ascii { self.read_line() } else { self.read_bytes() }
    }

    fn read_bytes(&mut self) -> Result<(), String> {
        self.bytes.resize(self.kinds.iter().map(|kind| kind.size()).sum(), 0);
        self.reader.read_exact(&mut self.bytes).map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof => self.cut_off(),
            _ => cause.to_string(),
        })?;
        let mut rest = &self.bytes[..];
        for kind in &self.kinds {
            let own;
            (own, rest) = rest.split_at(kind.size());
            self.row.push(kind.decode(own, self.encoding));
        }
        Ok(())
    }

    fn read_line(&mut self) -> Result<(), String> {
        self.bytes.clear();
        while self.bytes.trim_ascii().is_empty() {
            self.bytes.clear();
            let mut line = self.reader.by_ref().take(MAX_LINE_BYTES);
            if line.read_until(b'\n', &mut self.bytes).map_err(|cause| cause.to_string())? == 0 {
                return Err(self.cut_off());
            }
        }
        let line = String::from_utf8_lossy(&self.bytes);
        self.row.extend(line.split_ascii_whitespace().map_while(|word| word.parse::<f64>().ok()));
        match self.row.len() == self.kinds.len() {
            true => Ok(()),
            false if !line.ends_with('\n') => Err(self.cut_off()),
            false => {
                let found = String::from_iter(line.trim().chars().take(60));
                Err(format!(
                    "point {} must be {} numbers, but is {found:?}",
                    self.done + 1,
                    self.kinds.len()
                ))
            }
        }
    }

    fn cut_off(&self) -> String {
        format!("it is cut off: it ends after {} of its {} points", self.done, self.count)
    }
}

fn header(reader: &mut impl BufRead) -> Result<(Encoding, Vec<Element>), String> {
    let mut lines = reader.take(MAX_HEADER_BYTES).split(b'\n');
    let first = lines.next().transpose().map_err(|cause| cause.to_string())?.unwrap_or_default();
    if encoding_rs::UTF_8.decode(&first).0.trim() != "ply" {
        return Err(
            "it is not a PLY file, which starts with the line \"ply\" in plain ASCII".into()
        );
    }
    let mut encoding = None;
    let mut elements = Vec::<Element>::new();
    for line in lines {
        let line = line.map_err(|cause| cause.to_string())?;
        let line = String::from_utf8_lossy(&line);
        let unknown = || {
            format!(
                "its header is cut off or damaged at {:?}",
                String::from_iter(line.chars().take(60))
            )
        };
        match Vec::from_iter(line.split_ascii_whitespace())[..] {
            ["end_header"] => return Ok((encoding.ok_or("its header has no format")?, elements)),
            [] | ["comment" | "obj_info", ..] => {}
            ["format", "ascii", _] => encoding = Some(Encoding::Ascii),
            ["format", "binary_little_endian", _] => encoding = Some(Encoding::LittleEndian),
            ["format", "binary_big_endian", _] => encoding = Some(Encoding::BigEndian),
            ["element", name, count] => {
                let count = count.parse().map_err(|_| unknown())?;
                elements.push(Element {
                    name: name.into(),
                    count,
                    columns: Vec::new(),
                    has_list: false,
                });
            }
            ["property", "list", ..] => elements.last_mut().ok_or_else(unknown)?.has_list = true,
            ["property", kind, name] => {
                elements
                    .last_mut()
                    .ok_or_else(unknown)?
                    .columns
                    .push((name.into(), Kind::named(kind)?));
            }
            _ => return Err(unknown()),
        }
    }
    Err(format!("it is cut off in its header, or that is longer than {MAX_HEADER_BYTES} bytes"))
}
