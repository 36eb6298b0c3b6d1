//! The options of the commands that read a heightmap.

use groundwork_core::terrain::{PixelFormat, ReadOptions, Window};

use crate::input::numbers;

/// What a heightmap file may not say of itself, and which part of it to read.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("window_middle").requires("window_size"))]
pub struct HeightmapOptions {
    /// Metres between samples, in place of what the file says
    #[arg(long, value_name = "M")]
    cell_size: Option<f64>,
    /// Samples in a row of a bare file that is not square
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The heights of black and of white in the input, or in a file of floats, of 0 and of 1
    #[arg(long, value_name = "LOW,HIGH", value_parser = numbers::<2>, allow_hyphen_values = true)]
    height_range: Option<[f64; 2]>,
    /// The metres in one unit of height, such as 0.3048 for feet
    #[arg(long, value_name = "M", conflicts_with = "height_range")]
    height_unit: Option<f64>,
    /// The byte order of a bare file; --big-endian=false insists on little-endian
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    big_endian: Option<bool>,
    /// How a bare file stores a sample: grey8, grey_alpha8, rgb8, rgba8, grey16, grey_alpha16, rgb16,
    /// rgba16, signed16 or float32
    #[arg(long, value_name = "NAME")]
    pixel_format: Option<PixelFormat>,
    /// The stored value that marks a gap
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    no_data: Option<f64>,
    /// The EPSG code of the file's coordinates, such as 4326 for longitude and latitude
    #[arg(long, value_name = "CODE")]
    epsg: Option<u16>,
    /// Read only a window of this width and depth, in metres; one number makes a square
    #[arg(long, value_name = "M[,M]", value_parser = sides, requires = "window_middle")]
    window_size: Option<[f64; 2]>,
    /// The window's middle in the file's own coordinates, east first
    #[arg(long, value_name = "X,Y", group = "window_middle", value_parser = numbers::<2>, allow_hyphen_values = true)]
    window_centre: Option<[f64; 2]>,
    /// The window's middle in degrees north and east
    #[arg(long, value_name = "LAT,LON", group = "window_middle", value_parser = numbers::<2>, allow_hyphen_values = true)]
    window_lat_lon: Option<[f64; 2]>,
}

fn sides(text: &str) -> Result<[f64; 2], String> {
    numbers::<1>(text).map(|[side]| [side; 2]).or_else(|_| numbers::<2>(text))
}

impl HeightmapOptions {
    /// Writes those that were given over a recipe's.
    pub fn over(&self, mut options: ReadOptions) -> ReadOptions {
        options.cell_size = self.cell_size.or(options.cell_size);
        options.width = self.width.or(options.width);
        if self.height_range.is_some() || self.height_unit.is_some() {
            options.height_range = self.height_range;
            options.height_unit = self.height_unit;
        }
        options.big_endian = self.big_endian.or(options.big_endian);
        options.pixel_format = self.pixel_format.or(options.pixel_format);
        options.no_data = self.no_data.or(options.no_data);
        options.epsg = self.epsg.or(options.epsg);
        let window =
            |size| Window { centre: self.window_centre, lat_lon: self.window_lat_lon, size };
        options.window = self.window_size.map(window).or(options.window);
        options
    }
}

/// Where a message ends by naming a recipe's options, names the command's instead.
pub fn with_flags(message: &str) -> String {
    let Some((cause, options)) = message.rsplit_once(": pass ") else { return message.into() };
    let flag = |option| match option {
        "window" => "--window-size, with --window-centre or --window-lat-lon".into(),
        _ => format!("--{}", str::replace(option, ['_', '.'], "-")),
    };
    format!("{cause}: pass {}", Vec::from_iter(options.split(" or ").map(flag)).join(" or "))
}
