//! Pictures for materials, kept as the files they came in.

use std::io::Cursor;
use std::sync::Arc;

use image_webp::WebPDecoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::InvalidValue;

/// What graphics cards take.
const MAX_SIDE: u32 = 16_384;
const MAX_SQUARE_SIDE: u64 = 8192;

/// An sRGB picture, as its file holds it. UV (0, 0) is its top left corner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Its name.
    pub name: String,
    /// How it is encoded.
    pub format: TextureFormat,
    /// The file.
    pub bytes: Arc<[u8]>,
}

/// How a texture is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureFormat {
    /// PNG.
    Png,
    /// JPEG.
    Jpeg,
    /// WebP.
    WebP,
}

impl TextureFormat {
    /// The usual extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::WebP => "webp",
        }
    }

    pub(super) fn mime_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::WebP => "image/webp",
        }
    }

    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            _ => None,
        }
    }
}

impl Texture {
    /// Takes a PNG, JPEG or WebP file, whatever its name says, of at most 16,384 pixels a side and
    /// 8,192² in all. Only its header is read.
    pub fn new(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Result<Self, InvalidValue> {
        let name = name.into();
        let bytes = bytes.into();
        let Some(format) = TextureFormat::of(&bytes) else {
            return Err(InvalidValue::new(
                "a texture",
                format!("{name:?}"),
                "a PNG, JPEG or WebP file",
            ));
        };
        let texture = Self { name, format, bytes };
        texture.size()?;
        Ok(texture)
    }

    /// The width and height in pixels, if the header is sound and within the limits.
    pub fn size(&self) -> Result<[u32; 2], InvalidValue> {
        let refusal = |fault: String, allowed: &str| {
            InvalidValue::new("a texture", format!("{:?} ({fault})", self.name), allowed)
        };
        let (width, height) = self
            .read_header()
            .map_err(|cause| refusal(cause.to_string().trim().into(), "an undamaged picture"))?;
        let pixels = u64::from(width) * u64::from(height);
        if width.max(height) > MAX_SIDE || !(1..=MAX_SQUARE_SIDE.pow(2)).contains(&pixels) {
            return Err(refusal(
                format!("{width} × {height}"),
                &format!(
                    "at most {MAX_SIDE} pixels a side and {MAX_SQUARE_SIDE} × {MAX_SQUARE_SIDE} in all"
                ),
            ));
        }
        Ok([width, height])
    }

    fn read_header(&self) -> Result<(u32, u32), Box<dyn std::error::Error>> {
        let file = Cursor::new(&self.bytes[..]);
        Ok(match self.format {
            TextureFormat::Png => {
                let mut decoder = png::Decoder::new(file);
                let size = decoder.read_header_info()?.size();
                // Other damage is found when the pixels are decoded.
                if let Ok(reader) = decoder.read_info() {
                    Self::check_palette(reader.info())?;
                }
                size
            }
            TextureFormat::WebP => WebPDecoder::new(file)?.dimensions(),
            TextureFormat::Jpeg => {
                let mut decoder = self.jpeg_decoder();
                decoder.decode_headers()?;
                let info = decoder.info().ok_or("it has no frame")?;
                (info.width.into(), info.height.into())
            }
        })
    }

    /// The `png` crate panics when it expands a palette that is not up to 256 whole colours.
    pub(crate) fn check_palette(info: &png::Info) -> Result<(), String> {
        match info.palette.as_ref().map_or(0, |palette| palette.len()) {
            bytes if bytes.is_multiple_of(3) && bytes <= 3 * 256 => Ok(()),
            bytes => Err(format!("a palette of {bytes} bytes is not up to 256 whole colours")),
        }
    }

    /// Decodes every pixel and keeps none. Call [`size`](Self::size) first.
    pub(crate) fn check_pixels(&self) -> Result<(), Box<dyn std::error::Error>> {
        if self.format != TextureFormat::Png {
            return self.decode().map(drop);
        }
        let mut reader = png::Decoder::new(Cursor::new(&self.bytes[..])).read_info()?;
        while reader.next_row()?.is_some() {}
        Ok(())
    }

    /// Rows of grey, grey and alpha, RGB or RGBA bytes. Call [`size`](Self::size) first.
    pub(super) fn decode(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let file = Cursor::new(&self.bytes[..]);
        Ok(match self.format {
            TextureFormat::Png => {
                let mut decoder = png::Decoder::new(file);
                decoder.set_transformations(png::Transformations::normalize_to_color8());
                let mut reader = decoder.read_info()?;
                let mut pixels = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
                reader.next_frame(&mut pixels)?;
                pixels
            }
            TextureFormat::WebP => {
                let mut decoder = WebPDecoder::new(file)?;
                let mut pixels = vec![0; decoder.output_buffer_size().ok_or("it is too large")?];
                decoder.read_image(&mut pixels)?;
                pixels
            }
            TextureFormat::Jpeg => self.jpeg_decoder().decode()?,
        })
    }

    fn jpeg_decoder(&self) -> JpegDecoder<ZCursor<&[u8]>> {
        let any = usize::from(u16::MAX);
        let options = DecoderOptions::default().set_max_width(any).set_max_height(any);
        JpegDecoder::new_with_options(
            ZCursor::new(&self.bytes[..]),
            options.jpeg_set_out_colorspace(ColorSpace::RGB),
        )
    }
}
