namespace Groundwork.Native
{
    /// <summary>What a heightmap file may not say of itself, and which part to read. Null leaves it to the file.</summary>
    public sealed class HeightmapOptions
    {
        /// <summary>The distance between two samples. It overrides the file's, whose samples are then not resampled.</summary>
        public double? CellSize { get; set; }

        /// <summary>Samples in a row of a bare file that is not square.</summary>
        public int? Width { get; set; }

        /// <summary>The heights of black and of white, or in a file of floats, of 0 and of 1.</summary>
        public (double Low, double High)? HeightRange { get; set; }

        /// <summary>The metres in one unit of height, such as 0.3048 for feet.</summary>
        public double? HeightUnit { get; set; }

        /// <summary>The byte order of a bare file.</summary>
        public bool? BigEndian { get; set; }

        /// <summary>How a bare file stores a sample, by the name that a recipe uses, such as "rgb8".</summary>
        public string PixelFormat { get; set; }

        /// <summary>The stored value that marks a gap.</summary>
        public double? NoData { get; set; }

        /// <summary>The EPSG code of the file's coordinates.</summary>
        public int? Epsg { get; set; }

        /// <summary>The size of the part to read, in metres on the ground.</summary>
        public (double Width, double Depth)? WindowSize { get; set; }

        /// <summary>The middle of that part, in the file's own coordinates.</summary>
        public (double East, double North)? WindowCentre { get; set; }

        /// <summary>The middle of that part in degrees, in place of <see cref="WindowCentre"/>.</summary>
        public (double Latitude, double Longitude)? WindowLatLon { get; set; }

        internal unsafe GwHeightmapOptions ToNative(byte* pixelFormat) => new()
        {
            StructSize = (uint)sizeof(GwHeightmapOptions),
            Width = checked((uint)(Width ?? 0)),
            CellSize = CellSize ?? double.NaN,
            HeightRangeLow = HeightRange?.Low ?? double.NaN,
            HeightRangeHigh = HeightRange?.High ?? double.NaN,
            HeightUnit = HeightUnit ?? double.NaN,
            NoData = NoData ?? double.NaN,
            BigEndian = BigEndian switch { null => -1, true => 1, false => 0 },
            PixelFormat = pixelFormat,
            Epsg = checked((uint)(Epsg ?? 0)),
            WindowWidth = WindowSize?.Width ?? double.NaN,
            WindowDepth = WindowSize?.Depth ?? double.NaN,
            WindowEast = WindowCentre?.East ?? double.NaN,
            WindowNorth = WindowCentre?.North ?? double.NaN,
            WindowLatitude = WindowLatLon?.Latitude ?? double.NaN,
            WindowLongitude = WindowLatLon?.Longitude ?? double.NaN,
        };
    }
}
