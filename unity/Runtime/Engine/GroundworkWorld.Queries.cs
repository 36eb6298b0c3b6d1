using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    // These know a tile before its objects exist. They are the main thread's, and find nothing unless it is streaming.
    public sealed partial class GroundworkWorld
    {
        /// <summary>Gaps in the heightmap, and no road in the first view that loaded. Each is logged as a warning.</summary>
        public IReadOnlyList<Problem> Problems => world?.GetProblems() ?? Array.Empty<Problem>();

        /// <summary>Whether every collider that may reach over a point exists, so that the ground there is final. Hold a body until then.</summary>
        public bool IsSolidAt(Vector3 point) => world != null && world.IsSolidAt(Axes.ToCorePoint(point));

        /// <summary>The lot whose building covers a point.</summary>
        public Lot? LotAt(Vector3 point) => world?.LotAt(Axes.ToCorePoint(point)) is (int index, GwLot lot) ? new Lot(index, lot) : null;

        /// <summary>The height of the carved terrain.</summary>
        public float? HeightAt(float x, float z) => (float?)world?.HeightAt(Axes.ToCore(x, z));

        /// <summary>The coordinates of the loaded tile under a point.</summary>
        public Vector2Int? TileAt(Vector3 point) => world?.TileAt(Axes.ToCorePoint(point)) is GwTile tile ? Axes.TileToUnity(tile) : null;

        /// <summary>The nearest point on the middle line of a loaded road.</summary>
        public Vector3? NearestRoadPoint(Vector3 point) =>
            world?.NearestRoadPoint(Axes.ToCorePoint(point)) is GwVec3 found ? Axes.ToUnity(found) : null;

        /// <summary>The way along loaded roads. It is empty if none joins the two places.</summary>
        public Vector3[] Route(Vector3 from, Vector3 to) =>
            Array.ConvertAll(world?.Route(Axes.ToCorePoint(from), Axes.ToCorePoint(to)) ?? Array.Empty<GwVec3>(), Axes.ToUnity);

        /// <summary>Whether a route gets as near to a point as the world's roads do. If not, it stops short where the loaded tiles end.</summary>
        public bool RouteReaches(Vector3 point) => world != null && world.RouteReaches(Axes.ToCorePoint(point));

        /// <summary>Drops a tile, or forgets that it failed. It is made again if it is still wanted.</summary>
        public void Evict(Vector2Int coordinates) => world?.Evict(coordinates.x, Axes.MirrorRow(coordinates.y));

        /// <summary>A tile whose objects are being made is counted as waiting as well as loaded.</summary>
        public GwWorldStats Stats() => world?.Stats() ?? default;
    }
}
