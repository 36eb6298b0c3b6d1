using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Groundwork.Native
{
    /// <summary>Heights on a regular grid, in the core's space. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Heightfield : IDisposable
    {
        internal Heightfield(ulong id) => Handle = new OwnedHandle(id, Api.gw_heightfield_destroy);

        /// <summary>Takes rows of <paramref name="columns"/> heights, which follow one another along the core's +Z.</summary>
        public Heightfield(ReadOnlySpan<float> heights, int columns, double cellSize) : this(Create(heights, columns, cellSize))
        {
        }

        internal OwnedHandle Handle { get; }

        /// <summary>Reads a heightmap file. <paramref name="gaps"/> is how many samples had no data.</summary>
        public static Heightfield Read(string path, HeightmapOptions options, out int gaps)
        {
            Status.CheckVersion();
            options ??= new HeightmapOptions();
            using var text = new Utf8Strings(new[] { path, options.PixelFormat ?? "" });
            GwHeightmapOptions native = options.ToNative(options.PixelFormat != null ? text.Items[1] : null);
            nuint missing;
            ulong id;
            Status.Check(Api.gw_heightfield_read(text.Items[0], &native, &missing, &id));
            gaps = (int)missing;
            return new Heightfield(id);
        }

        /// <summary>Its size and place. It reads every sample.</summary>
        public GwHeightfieldInfo Info() => Handle.GetGrowing<GwHeightfieldInfo>(Api.gw_heightfield_info);

        /// <summary>The height at a point, or null off the field.</summary>
        public double? HeightAt(double x, double z)
        {
            using OwnedHandle.Lease lease = Handle.Borrow();
            double y;
            Status.Check(Api.gw_heightfield_height_at(lease.Id, x, z, &y));
            return double.IsNaN(y) ? null : y;
        }

        /// <summary>The samples, row by row.</summary>
        public float[] Heights() => Handle.List<float>(Api.gw_heightfield_heights);

        /// <summary>The heights, row by row, of another grid that spans the field from rim to rim.</summary>
        public float[] Resample(int columns, int rows) => Handle.List<float>((id, to, capacity, count) =>
            Api.gw_heightfield_resample(id, (nuint)columns, (nuint)rows, to, capacity, count));

        /// <summary>Likewise, but lowered beside creases, so that it is nowhere above the field and never comes through a road.</summary>
        public float[] ResampleBeneath(int columns, int rows) => Handle.List<float>((id, to, capacity, count) =>
            Api.gw_heightfield_resample_beneath(id, (nuint)columns, (nuint)rows, to, capacity, count));

        /// <summary>A copy that is moved by an offset. The caller owns it.</summary>
        public Heightfield Translated(GwVec3 offset) => new(Handle.Get<ulong>((id, copy) =>
        {
            GwVec3 by = offset;
            return Api.gw_heightfield_translated(id, &by, copy);
        }));

        /// <summary>The field as solid chunks. <paramref name="progress"/> runs on a working thread.</summary>
        public Model ToModel(Action<double> progress = null, CancellationToken cancel = default)
        {
            using OwnedHandle.Lease lease = Handle.Borrow();
            return new Model(LongWork.Run((report, user, made) => Api.gw_heightfield_to_model(lease.Id, report, user, made), progress, cancel));
        }

        /// <summary>Frees it. What it gave lives on.</summary>
        public void Dispose() => Handle.Dispose();

        private static ulong Create(ReadOnlySpan<float> heights, int columns, double cellSize)
        {
            Status.CheckVersion();
            ulong id;
            fixed (float* from = &MemoryMarshal.GetReference(heights))
            {
                Status.Check(Api.gw_heightfield_create(from, (nuint)heights.Length, (nuint)columns, cellSize, &id));
            }
            return id;
        }
    }
}
