using System;

namespace Groundwork.Native
{
    /// <summary>A mesh, hull or heightmap that any number of shapes may place. It never changes.</summary>
    public sealed unsafe class Geometry : IDisposable
    {
        private readonly OwnedHandle handle;

        private Geometry(GwStatus status, ulong* made)
        {
            Status.Check(status);
            Id = *made;
            handle = new OwnedHandle(Id, Api.gw_geometry_destroy);
        }

        /// <summary>What a shape's Geometry is set to. It is valid until this is disposed or collected.</summary>
        public ulong Id { get; }

        /// <summary>Copies a mesh, with three numbers for each vertex and three for each triangle.</summary>
        public static Geometry Mesh(Span<float> positions, Span<int> indices)
        {
            ulong made;
            fixed (float* points = positions)
            fixed (int* corners = indices)
            {
                nuint vertices = (nuint)(positions.Length / 3);
                return new Geometry(Api.gw_geometry_create_mesh(points, vertices, (uint*)corners, (nuint)(indices.Length / 3), &made), &made);
            }
        }

        /// <summary>The convex hull of up to 4,096 points, with three numbers for each.</summary>
        public static Geometry Hull(Span<float> positions)
        {
            ulong made;
            fixed (float* points = positions)
            {
                return new Geometry(Api.gw_geometry_create_hull(points, (nuint)(positions.Length / 3), &made), &made);
            }
        }

        /// <summary>Copies heights by [row, column]. <paramref name="holes"/> is null, or has a flag for each cell.</summary>
        public static Geometry Heightmap(float[,] heights, GwDiagonal diagonal, bool[,] holes = null)
        {
            int rows = heights.GetLength(0);
            int columns = heights.GetLength(1);
            if (holes != null && (holes.GetLength(0) != rows - 1 || holes.GetLength(1) != columns - 1))
            {
                throw new ArgumentException("There must be one flag for each cell.", nameof(holes));
            }
            ulong made;
            fixed (float* levels = heights)
            fixed (bool* flags = holes)
            {
                return new Geometry(Api.gw_geometry_create_heightmap(levels, (nuint)columns, (nuint)rows, diagonal, (byte*)flags, &made), &made);
            }
        }

        /// <summary>Frees it. A ground keeps what it has read.</summary>
        public void Dispose() => handle.Dispose();
    }
}
