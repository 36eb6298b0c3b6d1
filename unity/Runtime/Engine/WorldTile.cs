using System;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>The objects of one square of a <see cref="GroundworkWorld"/>.</summary>
    public sealed class WorldTile
    {
        // Its place in the world, whatever the origin.
        private readonly GwPoint corner;

        internal WorldTile(GwTile tile, ModelObjects objects, GwPoint origin)
        {
            (Coordinates, IsSolid, Objects) = (Axes.TileToUnity(tile), tile.Detail == GwDetail.Near, objects);
            corner = new GwPoint { X = tile.Position.X + origin.X, Z = tile.Position.Z + origin.Z };
            Native = tile;
            Root.name = FormattableString.Invariant($"Tile {Coordinates.x}, {Coordinates.y}");
            Place(origin);
        }

        /// <summary>With the origin unshifted, it reaches from these times the tile size to the next, in x and z.</summary>
        public Vector2Int Coordinates { get; }

        /// <summary>A near tile has all its detail, and colliders. A far one is coarse and has none. To release a body, ask <see cref="GroundworkWorld.IsSolidAt"/>.</summary>
        public bool IsSolid { get; }

        /// <summary>What you put under it moves with the origin, and is destroyed with the tile.</summary>
        public Transform Root => Objects.Root;

        internal ModelObjects Objects { get; }

        internal GwTile Native { get; }

        internal void Place(GwPoint origin)
        {
            if (Root != null)
            {
                Root.position = Axes.ToUnity(corner.X - origin.X, 0, corner.Z - origin.Z);
            }
        }
    }
}
