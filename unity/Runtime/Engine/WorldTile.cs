using System;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>The objects of one square of a <see cref="GroundworkWorld"/>.</summary>
    public sealed class WorldTile
    {
        internal WorldTile(GwTile tile, ModelObjects objects)
        {
            (Coordinates, IsSolid, Root) = (Axes.TileToUnity(tile), tile.Detail == GwDetail.Near, objects.Root);
            Root.name = FormattableString.Invariant($"Tile {Coordinates.x}, {Coordinates.y}");
        }

        /// <summary>With the origin unshifted, it reaches from these times the tile size to the next, in x and z.</summary>
        public Vector2Int Coordinates { get; }

        /// <summary>A near tile has all its detail, and colliders. A far one is coarse and has none. To release a body, ask <see cref="GroundworkWorld.IsSolidAt"/>.</summary>
        public bool IsSolid { get; }

        /// <summary>What you put under it moves with the origin, and is destroyed with the tile.</summary>
        public Transform Root { get; }
    }
}
