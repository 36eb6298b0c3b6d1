using System;
using System.Collections.Generic;
using System.Linq;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    // These know a tile before its objects exist. They are the main thread's, and find nothing unless it is streaming.
    public sealed partial class GroundworkWorld
    {
        /// <summary>Gaps in the heightmap, and no road in the first view that loaded. Each is logged as a warning.</summary>
        public IReadOnlyList<Problem> Problems => world?.GetProblems() ?? Array.Empty<Problem>();

        /// <summary>The lanes and footways of the loaded tiles, for any thread. The one map follows the tiles, the origin and each restart.</summary>
        public StreetMap StreetMap => streetMap.Value;

        /// <summary>Whether every collider that may reach over a point exists, so that the ground there is final. Hold a body until then.</summary>
        public bool IsSolidAt(Vector3 point) => world != null && world.IsSolidAt(Axes.ToCorePoint(point));

        /// <summary>The lot whose building covers a point.</summary>
        public Lot? LotAt(Vector3 point) => world?.LotAt(Axes.ToCorePoint(point)) is (int index, GwLot lot)
            ? new Lot(index, lot, world.LotInfoAt(Axes.ToCorePoint(point)), Axes.ToUnity)
            : null;

        /// <summary>The lots of a loaded tile. Any other tile is refused.</summary>
        public Lot[] GetLots(Vector2Int tile) => FromPlan(tile, plan =>
        {
            LotInfo[] infos = plan.LotInfos();
            return plan.Lots().Select((lot, index) => new Lot(index, lot, infos[index], FromRecipe));
        });

        /// <summary>The streets of a loaded tile, which end near its rim. Any other tile is refused.</summary>
        public Street[] GetStreets(Vector2Int tile) => FromPlan(tile, plan => plan.Streets().Select(street => new Street(street, FromRecipe)));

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

        private T[] FromPlan<T>(Vector2Int tile, Func<Plan, IEnumerable<T>> read)
        {
            using Plan plan = world?.GetTilePlan(tile.x, Axes.MirrorRow(tile.y));
            return plan != null ? read(plan).ToArray() : Array.Empty<T>();
        }

        private Vector3 FromRecipe(GwVec3 point) => Axes.ToUnity(point.X - origin.X, point.Y, point.Z - origin.Z);
    }
}
