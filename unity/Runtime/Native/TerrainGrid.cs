using System;
using System.Linq;

namespace Groundwork.Native
{
    /// <summary>
    /// A heightfield as Unity's terrain wants it: a square of 2^n + 1 samples from 0 to 1, with z
    /// mirrored. Unlike the rest of this layer, it is in Unity's axes. Any thread may make one.
    /// </summary>
    public sealed class TerrainGrid
    {
        private const int FewestCells = 32;
        private const int MostCells = 4096;

        /// <summary>Resamples a field. One that <paramref name="hasRoads"/> is kept beneath its own surface, and so beneath them.</summary>
        public TerrainGrid(Heightfield field, bool hasRoads = false)
        {
            GwHeightfieldInfo info = field.Info();
            Resolution = Math.Max(CellsFor((int)info.Columns - 1), CellsFor((int)info.Rows - 1)) + 1;

            float[] heights = hasRoads ? field.ResampleBeneath(Resolution, Resolution) : field.Resample(Resolution, Resolution);
            double lowest = Math.Min(info.MinY, heights.Min());
            // A level field still needs a height to divide by.
            double relief = Math.Max(info.MaxY - lowest, 1);
            Corner = new GwVec3 { X = info.Area.MinX, Y = lowest, Z = -info.Area.MaxZ };
            Size = new GwVec3 { X = info.Area.MaxX - info.Area.MinX, Y = relief, Z = info.Area.MaxZ - info.Area.MinZ };
            Levels = new float[Resolution, Resolution];
            for (int z = 0; z < Resolution; z++)
            {
                int row = (Resolution - 1 - z) * Resolution;
                for (int x = 0; x < Resolution; x++)
                {
                    Levels[z, x] = (float)((heights[row + x] - lowest) / relief);
                }
            }
        }

        /// <summary>The least corner.</summary>
        public GwVec3 Corner { get; }

        /// <summary>From the least corner to the greatest.</summary>
        public GwVec3 Size { get; }

        /// <summary>Samples along each side.</summary>
        public int Resolution { get; }

        /// <summary>By [z, x], as shares of the size's y.</summary>
        public float[,] Levels { get; }

        /// <summary>A grid that misses the field's samples cuts its creases, so it is made twice as fine.</summary>
        private static int CellsFor(int given)
        {
            int cells = FewestCells;
            while (cells < MostCells && cells != given && cells < 2 * given)
            {
                cells *= 2;
            }
            return cells;
        }
    }
}
